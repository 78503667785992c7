package generate

import (
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec/bindings/registry"
)

// bindSource returns a file of the package called into that registers pkg.
func bindSource(into string, pkg *types.Package) []byte {
	var values, typs strings.Builder
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		if !obj.Exported() {
			continue
		}
		if expr := valueExpr(obj); expr != "" {
			fmt.Fprintf(&values, "%q: %s,\n", name, expr)
		} else if isRuntimeType(obj) {
			fmt.Fprintf(&typs, "%q: reflect.TypeOf((*p.%s)(nil)).Elem(),\n", name, name) // TypeFor would compile an instance for each
		}
	}
	alias := "p"
	if values.Len()+typs.Len() == 0 {
		alias = "_"
	}
	return fmt.Appendf(nil, `%spackage %s

import (
	"reflect"

	%q

	%s %q
)

func init() {
	registry.Register(registry.Package{
		Path: %[5]q,
		Name: %q,
		Data: data,
		Values: map[string]reflect.Value{
			%s},
		Types: map[string]reflect.Type{
			%s},
	})
}
`, header, into, reflect.TypeFor[registry.Package]().PkgPath(), alias, pkg.Path(), pkg.Name(), &values, &typs)
}

// valueExpr returns the expression for obj's reflect.Value, or "" if it has none.
func valueExpr(obj types.Object) string {
	name := "p." + obj.Name()
	switch obj := obj.(type) {
	case *types.Var:
		return "reflect.ValueOf(&" + name + ").Elem()"
	case *types.Func:
		if obj.Signature().TypeParams() == nil {
			return "reflect.ValueOf(" + name + ")"
		}
	case *types.Const:
		basic, _ := obj.Type().(*types.Basic)
		switch {
		case basic == nil || basic.Info()&types.IsUntyped == 0 || basic.Info()&types.IsNumeric == 0:
			return "reflect.ValueOf(" + name + ")"
		case basic.Info()&types.IsInteger != 0:
			if _, fits := constant.Int64Val(obj.Val()); fits {
				return "reflect.ValueOf(int64(" + name + "))"
			}
		}
	}
	return ""
}

// isRuntimeType reports whether obj is a type that values can have:
// neither generic nor a constraint.
func isRuntimeType(obj types.Object) bool {
	if _, ok := obj.(*types.TypeName); !ok {
		return false
	}
	if t, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok && t.TypeParams().Len() > 0 {
		return false
	}
	constraint, ok := obj.Type().Underlying().(*types.Interface)
	return !ok || constraint.IsMethodSet()
}
