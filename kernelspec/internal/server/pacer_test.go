package server

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestPacerKeepsBelowJupytersLimits(t *testing.T) {
	const window, messages, bytes = 3 * time.Second, 3000, 3_000_000 // jupyter_server's defaults
	for _, size := range []int{0, 900, 200_000} {
		synctest.Test(t, func(t *testing.T) {
			var p pacer
			var times []time.Time
			for range min(3*messages, 3*bytes/max(size, 1)) {
				p.wait()
				p.record(size)
				for times = append(times, time.Now()); time.Since(times[0]) > window; {
					times = times[1:]
				}
				if len(times) > messages || len(times)*size > bytes {
					t.Fatalf("%d messages of %d bytes within %v", len(times), size, window)
				}
			}
		})
	}
}

func TestAnInterruptEndsTheWait(t *testing.T) {
	var p pacer
	if p.record(paceBytes); p.hasRoom() {
		t.Fatal("there is room in a full window")
	}
	if p.hurry(); !p.hasRoom() {
		t.Error("the cell still has to wait")
	}
}
