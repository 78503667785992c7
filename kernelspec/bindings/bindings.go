// Package bindings gives the interpreter the compiled packages that cells can
// import: their values, their types and their doc comments, with no need of a
// Go toolchain.
package bindings

import (
	_ "github.com/gpnb/gpnotes/kernelspec/bindings/gonum" // registers gonum and gonum/plot
	_ "github.com/gpnb/gpnotes/kernelspec/bindings/own"   // registers gpnb and its packages
	"github.com/gpnb/gpnotes/kernelspec/bindings/registry"
	_ "github.com/gpnb/gpnotes/kernelspec/bindings/std" // registers the standard library
)

// Paths returns the import paths that cells can use, sorted.
func Paths() []string { return registry.Paths() }

// Named returns the import paths of the packages called name, sorted.
func Named(name string) []string {
	var paths []string
	for _, path := range registry.Paths() {
		if p, _ := registry.Lookup(path); p.Name == name {
			paths = append(paths, path)
		}
	}
	return paths
}
