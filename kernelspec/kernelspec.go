// Package kernelspec holds the files by which Jupyter knows the kernel.
package kernelspec

import (
	"embed"
	"runtime/debug"
)

// Module is the path of this module.
const Module = "github.com/gpnb/gpnotes"

// Files has kernel.json and the logos.
//
//go:embed kernel.json logo-*
var Files embed.FS

// Version returns the version of this module in the running binary, or
// "(devel)" for a build that has none.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == Module && module.Replace == nil && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
