package interp

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"
)

// interrupt runs a cell, and presses the stop button once it has called started().
func (n *notebook) interrupt(code string) *Error {
	n.must("begun := make(chan bool, 1)\nfunc started() { select { case begun <- true: default: } }")
	begun, _ := n.Value("begun")
	ctx, stop := context.WithCancel(n.t.Context())
	go func() {
		<-begun.(chan bool)
		time.Sleep(5 * time.Millisecond)
		stop()
	}()
	_, err := n.runUntil(ctx, code)
	return err
}

// settle waits until no more goroutines run than before.
func settle(t *testing.T, before int) {
	for deadline := time.Now().Add(patience); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("cell code is still running")
		}
	}
}

func TestTheStopButtonEndsCellCode(t *testing.T) {
	for _, code := range []string{
		"for {}",
		"for i := 0; i < 1<<62; i++ {}",
		"{ again: goto again }",
		"for range func(yield func() bool) { for yield() {} } {}",
		"func f(n int) int { if n < 2 { return n }; return f(n-1) + f(n-2) }; f(90)",
		"time.Sleep(time.Hour)",
		"<-make(chan int)",
		"make(chan int) <- 1",
		"for range make(chan int) {}",
		"select {}",
		"for { func() { defer func() { recover() }(); for {} }() }",
		"func() { defer func() { for {} }(); for {} }()",
		"for range 4 { go func() { for {} }() }; select {}",
		"var wg sync.WaitGroup; wg.Go(func() { started(); for {} }); wg.Wait()",
		"type S int; func (S) String() string { for {} }; fmt.Println(S(0))",
		"type S int; func (S) HTML() string { for {} }; S(0)",
		"next, _ := iter.Pull(func(func(int) bool) { for {} }); next()",
	} {
		t.Run(code, func(t *testing.T) {
			n, before := newNotebook(t), runtime.NumGoroutine()
			n.must(`import ("fmt"; "iter"; "sync"; "time"); kept := 42`)
			if err := n.interrupt("started(); " + code); err == nil || err.Name != Interrupted {
				t.Fatal(traceback(err))
			}
			settle(t, before)
			n.want("kept", "42")
			if printed := n.printed(); printed != "" {
				t.Errorf("printed %q", printed)
			}
		})
	}
}

func TestDeferredCallsRunAfterTheStopButton(t *testing.T) {
	n, before := newNotebook(t), runtime.NumGoroutine()
	n.must("import \"sync\"\nvar mu sync.Mutex\nfunc work() {\nmu.Lock()\ndefer func() { mu.Unlock() }()\nstarted()\nfor {}\n}\nfunc started() {}")
	_ = n.interrupt("work()")
	settle(t, before)
	n.want("mu.TryLock()", "true")
}

func TestAnAbandonedCallDoesNotResumeItsCell(t *testing.T) {
	n, before := newNotebook(t), runtime.NumGoroutine()
	n.must("import \"sync\"\nvar wg sync.WaitGroup\nwg.Add(1)\nkept := 42")
	if err := n.interrupt("started()\nwg.Wait()\nkept = 0"); err == nil || !strings.Contains(traceback(err), "cell 3, line") {
		t.Fatal(traceback(err))
	}
	n.must("wg.Done()")
	settle(t, before)
	n.want("kept", "42")
}

func TestGoroutinesOutliveTheirCell(t *testing.T) {
	n, before := newNotebook(t), runtime.NumGoroutine()
	if _, err := n.run("c := make(chan int)\ngo func() { for { c <- 10 / <-c } }()\ngo func() { select {} }()\npanic(1)"); err == nil {
		t.Fatal("no failure")
	}
	_ = n.interrupt("started(); for {}")
	n.want("c <- 5\n<-c", "2")
	n.must("c <- 0")
	if err := <-n.background; !strings.Contains(traceback(err), "divide by zero\ncell 1, line 2") {
		t.Error(traceback(err))
	}
	n.Close()
	settle(t, before)
}

func TestCellsThatFillTheMemoryAreStopped(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400 << 20))
	for _, code := range []string{
		"var s []int; for { s = append(s, make([]int, 1<<16)...) }",
		"s := \"ab\"; for { s += s }",
		"var s [][]byte; for { s = append(s, make([]byte, 1<<20)); time.Sleep(time.Millisecond) }",
	} {
		n := newNotebook(t)
		if _, err := n.run("import \"time\"\nkept := 42\n{" + code + "}"); !strings.Contains(traceback(err), "out of memory") {
			t.Error(traceback(err))
		}
		n.want("kept", "42")
	}
}

func TestGoroutinesThatFillTheMemoryBetweenCellsAreStopped(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400 << 20))
	n := newNotebook(t)
	n.must("import \"time\"\nkept := 42\nbegin := make(chan bool)",
		"go func() { <-begin; var s [][]byte; for range 2000 { s = append(s, make([]byte, 1<<20)); time.Sleep(time.Millisecond) }; panic(len(s)) }()")
	begin, _ := n.Value("begin")
	close(begin.(chan bool))
	if err := <-n.background; !strings.Contains(traceback(err), "out of memory") {
		t.Error(traceback(err))
	}
	n.want("kept", "42")
}

func TestAnAbandonedLockDoesNotKeepItsMutex(t *testing.T) {
	n, before := newNotebook(t), runtime.NumGoroutine()
	n.must("import \"sync\"\nvar mu sync.Mutex\nmu.Lock()")
	_ = n.interrupt("started(); mu.Lock()")
	n.must("mu.Unlock()")
	settle(t, before)
	n.want("mu.TryLock()", "true")
}

func TestGoroutinesMayReadOneMapAndWriteTheirOwn(t *testing.T) {
	newNotebook(t).want(`import "sync"
shared, sums := map[int]int{0: 1, 1: 2}, make([]int, 100)
var wg sync.WaitGroup
for g := range sums {
	wg.Go(func() { own := map[int]int{}; for i := range 2000 { own[0] += shared[i%2] }; sums[g] = own[0] })
}
wg.Wait()
sums[0] + sums[99]`, "6000")
}

func TestDeepRecursionThatEndsIsAllowed(t *testing.T) {
	newNotebook(t).want("func sum(n int) int { if n == 0 { return 0 }; return n + sum(n-1) }\nsum(200_000)", "20000100000")
}

// BenchmarkLongSession reports how the last thousand of 10,000 cells compare with
// the first, and the memory that each cell leaves behind.
func BenchmarkLongSession(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		n, before := newNotebook(b), heap()
		var times [10]time.Duration
		for i := range 10_000 {
			start := time.Now()
			n.must(fmt.Sprintf([]string{
				"v%d := []float64{1, 2}", "func f(x int) int { return x + %d }\nf(1)", "big := make([]byte, 1<<16+%d)",
				"type T struct{ n int }\nfunc (t T) Get() int { return t.n }\nT{%d}.Get()",
			}[i%4], i))
			times[i/1000] += time.Since(start)
		}
		b.ReportMetric(float64(times[9])/float64(times[0]), "last/first")
		b.ReportMetric((heap()-before)/10_000, "B/cell")
	}
}
