package memory

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// physical returns the bytes of the machine, or of the container if that has fewer.
func physical() float64 {
	total := float64(assumed)
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) == nil {
		total = float64(info.Totalram) * float64(info.Unit)
	}
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // absent, or "max", if there is no limit
	if limit, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
		return min(total, limit)
	}
	return total
}
