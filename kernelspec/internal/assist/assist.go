// Package assist answers Tab and Shift-Tab from the types of the cell being
// written and of those that have run. It runs no code of the user's.
package assist

import (
	"go/token"
	"go/types"
	"strings"
	"unicode"

	"github.com/gpnb/gpnotes/kernelspec/bindings"
)

// Notebook is what the cells that have run have left.
type Notebook struct {
	Package  *types.Package // with the imports in its scope
	Fset     *token.FileSet
	Value    func(variable string) (any, bool)
	Sources  []string // oldest first
	Commands []string // such as "%cd"
	Hidden   string   // a name that is the kernel's own
}

// Assistant keeps the packages that it has read. The zero value is ready for use.
type Assistant struct{ importer types.Importer }

// load prefers the notebook's own copy of a package, whose types its variables have.
func (a *Assistant) load(nb Notebook, path string) (*types.Package, error) {
	scope := nb.Package.Scope()
	for _, name := range scope.Names() {
		if imported, ok := scope.Lookup(name).(*types.PkgName); ok && imported.Imported().Path() == path {
			return imported.Imported(), nil
		}
	}
	if a.importer == nil {
		a.importer = bindings.Importer(token.NewFileSet())
	}
	return a.importer.Import(path)
}

// Qualifier names the packages other than the notebook's as a cell would.
func Qualifier(notebook *types.Package) types.Qualifier {
	return func(p *types.Package) string {
		if p.Path() == notebook.Path() {
			return ""
		}
		return p.Name()
	}
}

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// nameAround returns the extent of the name that the cursor touches, which may be empty.
func nameAround(code string, cursor int) (start, end int) {
	return len(strings.TrimRightFunc(code[:cursor], inName)), len(code) - len(strings.TrimLeftFunc(code[cursor:], inName))
}
