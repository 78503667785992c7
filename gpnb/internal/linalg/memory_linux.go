package linalg

import (
	"os"
	"syscall"
	"unsafe"
)

// allocate returns n zeros. It asks for large ones to lie in huge pages, which
// saves most of their page faults, and most misses in address translation when
// a kernel runs down a column.
func allocate(n int) []float64 {
	const hugePage = 2 << 20
	data := make([]float64, n)
	if 8*n >= 2*hugePage {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 8*n)
		toPage := -uintptr(unsafe.Pointer(&data[0])) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(bytes[toPage:], syscall.MADV_HUGEPAGE) // only advice
	}
	return data
}
