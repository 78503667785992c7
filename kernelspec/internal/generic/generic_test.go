package generic

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"testing"

	"github.com/gpnb/gpnotes/kernelspec/bindings"
)

func TestEveryBoundGenericFunctionHasAnAdapter(t *testing.T) {
	fset := token.NewFileSet()
	importer := bindings.Importer(fset)
	for _, path := range bindings.Paths() {
		bound, err := importer.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		adapter := types.NewPackage("none", "none")
		if source, ok := Source(path); ok {
			file, err := parser.ParseFile(fset, path, source, 0)
			if err != nil {
				t.Fatal(err)
			}
			if adapter, err = (&types.Config{Importer: importer}).Check("adapter", fset, []*ast.File{file}, nil); err != nil {
				t.Fatal(err)
			}
		}
		for _, name := range bound.Scope().Names() {
			want, ok := bound.Scope().Lookup(name).(*types.Func)
			if !ok || !want.Exported() || want.Signature().TypeParams() == nil {
				continue
			}
			if want.FullName() == "runtime.AddCleanup" {
				continue // plain Go cannot write it, so cells that call it are refused
			}
			if got := adapter.Scope().Lookup(name); got == nil || !sameShape(got.(*types.Func), want) {
				t.Errorf("%v is served by %v", want, got)
			}
		}
	}
}

// sameShape reports whether f, given g's type parameters, has g's signature.
func sameShape(f, g *types.Func) bool {
	var params []types.Type
	for p := range g.Signature().TypeParams().TypeParams() {
		params = append(params, p)
	}
	a, err := types.Instantiate(nil, f.Type(), params, true)
	b, _ := types.Instantiate(nil, g.Type(), params, false)
	return err == nil && types.Identical(a, b)
}

func TestCompiledInstancesAreFoundBySignature(t *testing.T) {
	greatest, ok := Compiled("slices", "Max", reflect.TypeFor[func([]float64) float64]())
	if !ok || greatest.Interface().(func([]float64) float64)([]float64{1, 3, 2}) != 3 {
		t.Error("slices.Max of float64 is not compiled in")
	}
	if _, ok := Compiled("slices", "Max", reflect.TypeFor[func([]int8) int8]()); ok {
		t.Error("found an instance that is not there")
	}
}
