// Package interp holds one notebook's state, and checks and runs its cells.
package interp

import (
	"context"
	"go/token"
	"go/types"

	"github.com/gpnb/gpnotes/gpnb"
)

// Host is what the interpreter needs from the kernel around it.
type Host struct {
	// Display shows what a cell passes to Display. Any goroutine may call it.
	Display func(gpnb.Bundle)
	// Background reports the failure of a goroutine that outlived its cell.
	Background func(*Error)
	// Commands are functions that cells can call without declaring them.
	// An error stops the cell, wherever the call stands.
	Commands map[string]func(string) error
}

// Cell is source code to run.
type Cell struct {
	Number int // the execution count, by which errors name the cell
	Code   string
}

// Interp is one notebook's state. Cells run one at a time; the other methods may
// be called meanwhile.
type Interp struct {
	host Host
}

// New returns an interpreter in which nothing is declared.
func New(host Host) *Interp { return &Interp{host: host} }

// Run checks and runs a cell, until it ends or ctx does. It returns the value of
// the cell's last expression, or a bundle with nil Data if there is none to show.
func (in *Interp) Run(ctx context.Context, cell Cell) (gpnb.Bundle, *Error) {
	const message = "cells cannot run yet"
	return gpnb.Bundle{}, &Error{Name: Unsupported, Message: message, Traceback: []string{message}}
}

// Package returns a snapshot of everything that cells can name, with imports as
// [types.PkgName] in its scope, and the file set of its positions.
func (in *Interp) Package() (*types.Package, *token.FileSet) {
	return types.NewPackage("main", "main"), token.NewFileSet()
}

// Value returns the value of a top-level variable.
func (in *Interp) Value(name string) (any, bool) { return nil, false }

// Close stops every goroutine that cells have started.
func (in *Interp) Close() {}
