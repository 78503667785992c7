package bindings

import (
	"errors"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gopherdata/gophernotes/imports"
	"gonum.org/v1/gonum/blas/blas64"
)

func mustImport(t *testing.T, im types.Importer, path string) *types.Package {
	t.Helper()
	pkg, err := im.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func TestEveryDeclaredFunctionAndVariableIsCompiledIn(t *testing.T) {
	im := Importer(token.NewFileSet())
	for _, path := range Paths() {
		scope := mustImport(t, im, path).Scope()
		for _, name := range scope.Names() {
			obj := scope.Lookup(name)
			if !obj.Exported() {
				continue
			}
			v := imports.Packages[path].Binds[name]
			switch obj := obj.(type) {
			case *types.Var:
				if !v.CanSet() {
					t.Errorf("%v cannot be assigned", obj)
				}
			case *types.Func:
				sig := obj.Signature()
				if sig.TypeParams() == nil && (!v.IsValid() || v.Type().NumIn() != sig.Params().Len()) {
					t.Errorf("%v is bound as %v", obj, v)
				}
			}
		}
	}
}

func TestPackagesShareTheirCommonTypes(t *testing.T) {
	im := Importer(token.NewFileSet())
	writer := mustImport(t, im, "fmt").Scope().Lookup("Fprint").(*types.Func).Signature().Params().At(0).Type()
	if !types.Identical(writer, mustImport(t, im, "io").Scope().Lookup("Writer").Type()) {
		t.Error("fmt's io.Writer is not io's")
	}
}

func TestConstantsFollowTheRunningSystem(t *testing.T) {
	os := mustImport(t, Importer(token.NewFileSet()), "os")
	const createOnMacOS = 0x200
	useCompiledConstants(os, map[string]reflect.Value{"O_CREATE": reflect.ValueOf(createOnMacOS)})
	if got, _ := constant.Int64Val(os.Scope().Lookup("O_CREATE").(*types.Const).Val()); got != createOnMacOS {
		t.Errorf("O_CREATE = %#x, want %#x", got, createOnMacOS)
	}
}

func TestUnboundImportGivesTheCommand(t *testing.T) {
	_, err := Importer(token.NewFileSet()).Import("example.com/x")
	if _, ok := errors.AsType[*NotBoundError](err); !ok || !strings.Contains(err.Error(), "gpnb install --with example.com/x") {
		t.Errorf("got %v", err)
	}
}

func TestTypeFindsWhatSignaturesMention(t *testing.T) {
	want := reflect.TypeFor[blas64.General]()
	if got, _ := Type(want.PkgPath(), "General"); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, name := range []typeName{{"encoding/binary", "littleEndian"}, {"iter", "Seq[string]"}, {"time", "Duration"}} {
		if _, ok := Type(name.path, name.name); !ok {
			t.Errorf("%v not found", name)
		}
	}
}

func TestDoc(t *testing.T) {
	for _, c := range []struct{ path, name, start string }{
		{"strings", "", "Package strings"},
		{"strings", "Repeat", "Repeat returns"},
		{"gonum.org/v1/gonum/mat", "Dense.Mul", "Mul takes"},
		{"sort", "Interface.Len", "Len is"},
		{"sync/atomic", "Pointer.Load", "Load atomically"},
	} {
		if got := Doc(c.path, c.name); !strings.HasPrefix(got, c.start) {
			t.Errorf("Doc(%q, %q) = %q", c.path, c.name, got)
		}
	}
}

func TestNamed(t *testing.T) {
	if got, want := Named("rand"), []string{"crypto/rand", "math/rand", "math/rand/v2"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
