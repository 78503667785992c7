// Package memory refuses work that the machine cannot hold, which would
// otherwise end the whole program, and a notebook's variables with it.
package memory

import (
	"fmt"
	"runtime/debug"
	"sync"
)

var installed = sync.OnceValue(physical)

// Limit returns the bytes that one piece of work may take: three quarters of the
// machine's memory, or of GOMEMLIMIT.
func Limit() float64 { return 0.75 * min(installed(), float64(debug.SetMemoryLimit(-1))) }

// Check returns an error if that many float64 would take more than [Limit]. Its
// text continues a sentence whose subject is the work.
func Check(numbers float64) error {
	const gigabyte = 1e9
	need := 8 * numbers
	if need < 16e6 {
		return nil
	}
	if limit := Limit(); need > limit {
		return fmt.Errorf("needs %.3g GB of memory, and %.3g GB can be used", need/gigabyte, limit/gigabyte)
	}
	return nil
}

// assumed is the memory of a machine that does not tell.
const assumed = 16 << 30
