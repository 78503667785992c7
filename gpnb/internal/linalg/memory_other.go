//go:build !linux

package linalg

// allocate returns n zeros.
func allocate(n int) []float64 { return make([]float64, n) }
