package machine

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/gpnb/gpnotes/internal/memory"
)

// The runtime ends the process when memory runs out, so cells are stopped short of that.

const (
	memoryInterval = 50 * time.Millisecond // between looks at the heap while a cell runs
	small          = 64 << 20              // bytes that are allocated without a look
	gigabyte       = 1e9
)

// CheckAllocation returns an error if n values of a size do not fit in memory.
func CheckAllocation(n int, size uintptr) error {
	if need := float64(n) * float64(size); need > small {
		return checkRoom(need)
	}
	return nil
}

func checkRoom(need float64) error {
	if need <= memory.Limit() && fits(need) {
		return nil
	}
	return fmt.Errorf("out of memory: this needs %.3g GB, and %.3g GB can be used", need/gigabyte, max(0, memory.Limit()-heapBytes())/gigabyte)
}

func checkHeap() error {
	if fits(0) {
		return nil
	}
	return fmt.Errorf("out of memory: the notebook holds more than the %.3g GB that can be used; set large variables to nil", memory.Limit()/gigabyte)
}

// watchIdle looks at the heap while no cell runs, for as long as goroutines that
// outlived their cells do, and stops them if it is full.
func (m *Machine) watchIdle() {
	var live []*Job
	for key := range m.jobs.Range {
		if job := key.(*Job); job != m.between && job.goroutines.Load() > 0 && !job.stopped.Load() {
			live = append(live, job)
		}
	}
	if len(live) == 0 || m.current.Load() != m.between {
		return
	}
	err := checkHeap()
	if err == nil {
		m.idleWatch.Reset(memoryInterval)
		return
	}
	for _, job := range live {
		job.mu.Lock()
		job.stop(&Failure{Cause: err})
		job.mu.Unlock()
	}
	m.background(&Failure{Cause: fmt.Errorf("the goroutines of earlier cells were stopped: %w", err)})
}

func fits(need float64) bool {
	if heapBytes()+need > memory.Limit() {
		runtime.GC()
	}
	return heapBytes()+need <= memory.Limit()
}

func heapBytes() float64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64())
}
