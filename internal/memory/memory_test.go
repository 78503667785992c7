package memory

import (
	"runtime/debug"
	"testing"
)

func TestCheck(t *testing.T) {
	if Check(1e15) == nil {
		t.Error("eight petabytes were allowed")
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400e6))
	if err := Check(37e6); err != nil {
		t.Errorf("296 MB of 400 were refused: %v", err)
	}
	if err := Check(50e6); err == nil || err.Error() != "needs 0.4 GB of memory, and 0.3 GB can be used" {
		t.Errorf("400 MB of 400 gave %v", err)
	}
}
