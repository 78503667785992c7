package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func withThreads(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, threads := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(threads)
		t.Run(fmt.Sprint(threads, " threads"), test)
	}
}

func TestNestedLoopsVisitEachElementOnce(t *testing.T) {
	withThreads(t, func(t *testing.T) {
		var callers sync.WaitGroup
		for _, cost := range []int{1, Heavy, Heavy} {
			callers.Go(func() {
				var visits [40][103]int
				For(len(visits), cost, func(i int) {
					Blocks(len(visits[i]), 10, cost/10, func(lo, hi int) {
						for j := lo; j < hi; j++ {
							visits[i][j]++
						}
					})
				})
				for i, row := range visits {
					for j, n := range row {
						if n != 1 {
							t.Errorf("element (%d, %d) was visited %d times", i, j, n)
						}
					}
				}
			})
		}
		callers.Wait()
	})
}

func TestHeavyLoopsUseAnotherThread(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for board.helpers.Load() > 0 { // those of other tests
		time.Sleep(patience)
	}
	meet := make(chan int)
	For(2, Heavy, func(i int) {
		select {
		case meet <- i:
		case <-meet:
		case <-time.After(time.Minute):
			t.Error("the two calls never ran at once")
		}
	})
}

func TestPanicReachesTheCallerAfterAllCallsEnd(t *testing.T) {
	withThreads(t, func(t *testing.T) {
		for culprit := range 20 {
			var running atomic.Int64
			func() {
				defer func() {
					if p := recover(); p != culprit || running.Load() != 0 {
						t.Errorf("recovered %v with %d calls running, want %d and none", p, running.Load(), culprit)
					}
				}()
				For(20, Heavy, func(i int) {
					running.Add(1)
					defer running.Add(-1)
					For(3, Heavy, func(j int) {
						if runtime.Gosched(); i == culprit && j == 1 {
							panic(i)
						}
					})
				})
			}()
		}
	})
}

func TestTryReturnsTheLowestError(t *testing.T) {
	withThreads(t, func(t *testing.T) {
		for range 50 {
			err := Try(t.Context(), 100, Heavy, func(i int) error {
				if runtime.Gosched(); i >= 37 {
					return fmt.Errorf("call %d", i)
				}
				return nil
			})
			if err == nil || err.Error() != "call 37" {
				t.Fatalf("got %v", err)
			}
		}
	})
}

func TestTryStopsWithItsContext(t *testing.T) {
	withThreads(t, func(t *testing.T) {
		ctx, cancel := context.WithCancelCause(t.Context())
		cause := errors.New("stop")
		var calls atomic.Int64
		err := Try(ctx, 1000, Heavy, func(int) error {
			calls.Add(1)
			cancel(cause)
			return nil
		})
		if !errors.Is(err, cause) || calls.Load() > int64(Threads()) {
			t.Errorf("got %v after %d calls", err, calls.Load())
		}
	})
}
