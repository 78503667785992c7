package parallel

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a goroutine with nothing to do keeps its processor. Waking
// a sleeping thread takes about as long, and a factorisation is many short loops in a row.
const patience = 100 * time.Microsecond

// board is where helpers find work.
var board struct {
	sync.Mutex
	open    []*loop      // the oldest, and so the outermost, first
	posted  atomic.Int64 // how many loops have ever been opened
	helpers atomic.Int64 // less the callers asleep, whose processors are free
	idle    atomic.Int64 // the helpers that are looking for work
}

type loop struct {
	n        int64
	body     func(int)
	next     atomic.Int64
	left     atomic.Int64  // calls not yet finished
	done     chan struct{} // closed when none is left
	panicked atomic.Pointer[any]
}

// share runs a loop, starting helpers for it until wanted are at hand or no processor is free.
func share(n, wanted int, body func(int)) {
	l := &loop{n: int64(n), body: body, done: make(chan struct{})}
	l.left.Store(l.n)
	spare := int64(Threads() - 1)

	board.Lock()
	board.open = append(board.open, l)
	board.posted.Add(1)
	for range min(int64(wanted)-board.idle.Load(), spare-board.helpers.Load()) {
		board.helpers.Add(1)
		go help(spare)
	}
	board.Unlock()

	defer l.finish()
	l.work()
}

// finish waits for the helpers' calls, and raises the first panic again.
func (l *loop) finish() {
	board.Lock()
	board.open = slices.DeleteFunc(board.open, func(other *loop) bool { return other == l })
	board.Unlock()
	if !soon(func() bool { return l.left.Load() == 0 }) {
		board.helpers.Add(-1)
		<-l.done
		board.helpers.Add(1)
	}
	if p := l.panicked.Load(); p != nil {
		panic(*p)
	}
}

// work makes calls until all have been started.
func (l *loop) work() {
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		l.call(int(i))
	}
}

func (l *loop) call(i int) {
	returned := false
	defer func() {
		finished := int64(1)
		if !returned { // give up the calls not yet started
			if p := recover(); p != nil {
				l.panicked.CompareAndSwap(nil, &p)
			}
			finished += max(0, l.n-l.next.Swap(l.n))
		}
		if l.left.Add(-finished) == 0 {
			close(l.done)
		}
	}()
	l.body(i)
	returned = true
}

// help works on open loops until there are none for a while, or more than spare helpers.
func help(spare int64) {
	defer board.helpers.Add(-1)
	for board.helpers.Load() <= spare {
		seen := board.posted.Load()
		if l := unfinished(); l != nil {
			l.work()
			continue
		}
		board.idle.Add(1)
		more := soon(func() bool { return board.posted.Load() != seen })
		board.idle.Add(-1)
		if !more {
			return
		}
	}
}

// unfinished returns the oldest loop with calls to start, or nil.
func unfinished() *loop {
	board.Lock()
	defer board.Unlock()
	for _, l := range board.open {
		if l.next.Load() < l.n {
			return l
		}
	}
	return nil
}

// soon reports whether ready becomes true before patience runs out.
func soon(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}
