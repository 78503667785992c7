// Package generic serves the generic functions of the standard library to
// cells. Export data has no function bodies, so an instance is either compiled
// in, for the common element types, or interpreted from an adapter: a package
// below this one that has the same functions in plain Go.
package generic

import (
	"embed"
	"path"
)

//go:embed cmp/cmp.go errors/errors.go iter/iter.go maps/maps.go rand/rand.go reflect/reflect.go slices/slices.go sync/sync.go
var adapters embed.FS

// Source returns the adapter for the standard package at stdPath. It declares
// nothing but functions, and imports only packages that cells can import.
func Source(stdPath string) (string, bool) {
	name := stdPath
	if stdPath == "math/rand/v2" {
		name = "rand"
	}
	source, err := adapters.ReadFile(path.Join(name, name+".go"))
	return string(source), err == nil
}
