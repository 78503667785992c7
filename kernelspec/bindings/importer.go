package bindings

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/gpnb/gpnotes/kernelspec/bindings/registry"
	"github.com/gpnb/gpnotes/kernelspec/internal/specdir"
)

// NotBoundError reports the import of a package that is not compiled into this kernel.
type NotBoundError struct{ Path string }

// Error gives the command that adds the package.
func (e *NotBoundError) Error() string {
	return fmt.Sprintf("package %s is not built into this kernel; add it with: %s", e.Path, specdir.AddCommand(e.Path))
}

// Importer returns an importer of the bound packages, for one goroutine at a
// time. Packages from one importer share the types they have in common.
func Importer(fset *token.FileSet) types.Importer {
	return &importer{fset: fset, seen: map[string]*types.Package{}, whole: map[string]*types.Package{}}
}

type importer struct {
	fset  *token.FileSet
	seen  map[string]*types.Package // also those of which only some types are known
	whole map[string]*types.Package
}

func (im *importer) Import(path string) (*types.Package, error) {
	if pkg := im.whole[path]; pkg != nil {
		return pkg, nil
	}
	bound, ok := registry.Lookup(path)
	if !ok {
		return nil, &NotBoundError{path}
	}
	file, err := bound.Data.Open(registry.TypesFile(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pkg, err := gcexportdata.Read(file, im.fset, im.seen, path)
	if err != nil {
		return nil, err
	}
	useCompiledConstants(pkg, bound.Values)
	im.whole[path] = pkg
	return pkg, nil
}

// useCompiledConstants corrects the constants, such as os.O_CREATE, that differ
// between the system the export data was made for and the one we run on.
func useCompiledConstants(pkg *types.Package, values map[string]reflect.Value) {
	for name, v := range values {
		c, ok := pkg.Scope().Lookup(name).(*types.Const)
		if !ok {
			continue
		}
		var here constant.Value
		switch {
		case v.CanInt():
			here = constant.MakeInt64(v.Int())
		case v.CanUint():
			here = constant.MakeUint64(v.Uint())
		case v.Kind() == reflect.String:
			here = constant.MakeString(v.String())
		case v.Kind() == reflect.Bool:
			here = constant.MakeBool(v.Bool())
		default:
			continue
		}
		if constant.Compare(here, token.NEQ, c.Val()) {
			*c = *types.NewConst(c.Pos(), pkg, name, c.Type(), here) // a scope has no way to replace an object
		}
	}
}
