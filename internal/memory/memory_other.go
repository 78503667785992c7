//go:build !linux && !darwin

package memory

func physical() float64 { return assumed }
