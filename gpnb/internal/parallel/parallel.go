// Package parallel runs loops on the idle processors.
//
// A loop is cut into the same pieces whatever the number of threads, so a caller
// that gives each piece its own output, and combines the outputs in order, gets
// the same bits every time. Loops may nest: an inner loop takes only the
// processors that the outer ones leave idle. A panic in a piece is raised again,
// with the same value, in the goroutine that started the loop.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Heavy is the cost of a piece that is always worth a thread, such as a whole fit.
const Heavy = 1 << 30

// threshold is the least cost that repays one more thread.
const threshold = 2 << 20

// Worthwhile reports whether [For] would share such a loop among threads. A hot
// path can ask first, and spare itself the allocation of a closure.
func Worthwhile(n, cost int) bool { return n > 1 && float64(n)*float64(cost) >= threshold }

// Threads returns the most goroutines that work on one loop.
func Threads() int { return runtime.GOMAXPROCS(0) }

// For calls body(i) for each i in [0, n), starting them in ascending order, and
// waits for them all. cost is a rough count of the floating-point operations in
// one call, an exp counting as 30; cheap loops stay on the caller's thread.
func For(n, cost int, body func(i int)) {
	if !Worthwhile(n, cost) || Threads() == 1 {
		for i := range n {
			body(i)
		}
		return
	}
	share(n, int(min(float64(n-1), float64(n)*float64(cost)/threshold)), body)
}

// Blocks cuts [0, n) into runs of the given size, the last perhaps shorter, and
// calls body on each as [For] does. cost is that of one element.
func Blocks(n, size, cost int, body func(lo, hi int)) {
	For((n+size-1)/size, min(size, n)*cost, func(i int) { body(i*size, min(n, (i+1)*size)) })
}

// Try is [For] for work that can fail or be stopped. It starts no call after one
// has failed or ctx has ended, and returns the error of the lowest i.
func Try(ctx context.Context, n, cost int, body func(i int) error) error {
	var (
		mu       sync.Mutex
		first    error
		failedAt atomic.Int64
	)
	failedAt.Store(int64(n))
	For(n, cost, func(i int) {
		if int64(i) > failedAt.Load() {
			return
		}
		err := context.Cause(ctx)
		if err == nil {
			err = body(i)
		}
		if err == nil {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if int64(i) < failedAt.Load() {
			failedAt.Store(int64(i))
			first = err
		}
	})
	return first
}
