// Package own registers gpnb and its packages.
package own

//go:generate go run ../../internal/bindgen github.com/gpnb/gpnotes/gpnb/... github.com/gpnb/gpnotes/kernelspec/display
