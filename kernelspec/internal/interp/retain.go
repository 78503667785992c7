package interp

import (
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// definition is what a type was declared from.
type definition struct {
	text string
	uses []types.Object // the top-level names in it
}

func typeSpecs(decls []ast.Decl) (specs []*ast.TypeSpec) {
	for _, d := range decls {
		if isDecl(d, token.TYPE) {
			for _, spec := range d.(*ast.GenDecl).Specs {
				specs = append(specs, spec.(*ast.TypeSpec))
			}
		}
	}
	return specs
}

// wording returns a declaration without its comments and its line breaks.
func wording(spec *ast.TypeSpec) string {
	var text strings.Builder
	_ = printer.Fprint(&text, token.NewFileSet(), spec) // a builder takes any text
	return text.String()
}

// noteDefinitions records the types that decls, which have been checked, declare.
func (c *checker) noteDefinitions(decls []ast.Decl) {
	for _, spec := range typeSpecs(decls) {
		d := definition{text: wording(spec)}
		for n := range ast.Preorder(spec) {
			name, _ := n.(*ast.Ident)
			if used := c.cell.Info.Uses[name]; used != nil {
				if _, topLevel := c.pkg.Scope().LookupParent(name.Name, token.NoPos); used == topLevel {
					d.uses = append(d.uses, used)
				}
			}
		}
		c.definitions[c.cell.Info.Defs[spec.Name]] = d
	}
}

// withoutRepeatedTypes leaves out the types that decls declare exactly as before,
// with every method they have. Running a cell again to change a method then keeps
// the type, and with it the variables and functions of other cells.
func (c *checker) withoutRepeatedTypes(decls []ast.Decl) []ast.Decl {
	renewed, methods := map[string]bool{}, map[string]bool{}
	for _, d := range decls {
		if receiver := receiverName(d); receiver != "" {
			name := receiver + "." + d.(*ast.FuncDecl).Name.Name
			if methods[name] {
				return decls // for the checker to refuse
			}
			methods[name] = true
		}
		for _, name := range definedBy(d) {
			renewed[name.Name] = true
		}
	}
	specs := typeSpecs(decls)
	for _, spec := range specs {
		delete(renewed, spec.Name.Name)
	}
	if c.pasted || len(specs) == 0 || slices.ContainsFunc(specs, func(spec *ast.TypeSpec) bool { return !c.repeats(spec, renewed, methods) }) {
		return decls
	}
	for _, spec := range specs {
		c.cell.Info.Defs[spec.Name] = c.current(spec.Name.Name)
	}
	return slices.DeleteFunc(slices.Clone(decls), func(d ast.Decl) bool { return isDecl(d, token.TYPE) })
}

func (c *checker) repeats(spec *ast.TypeSpec, renewed, methods map[string]bool) bool {
	old := c.current(spec.Name.Name)
	before, known := c.definitions[old]
	if !known || before.text != wording(spec) {
		return false
	}
	if named, ok := old.Type().(*types.Named); ok {
		for m := range named.Methods() {
			if !methods[old.Name()+"."+m.Name()] {
				return false
			}
		}
	}
	return !slices.ContainsFunc(before.uses, func(used types.Object) bool {
		now := c.current(used.Name())
		if now == nil {
			now = types.Universe.Lookup(used.Name())
		}
		return renewed[used.Name()] || meaning(now) != meaning(used)
	})
}

// meaning is the same for two imports of one package.
func meaning(object types.Object) any {
	if name, ok := object.(*types.PkgName); ok {
		return name.Imported()
	}
	return object
}
