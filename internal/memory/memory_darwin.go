package memory

import "golang.org/x/sys/unix"

// physical returns the bytes of the machine.
func physical() float64 {
	if total, err := unix.SysctlUint64("hw.memsize"); err == nil {
		return float64(total)
	}
	return assumed
}
