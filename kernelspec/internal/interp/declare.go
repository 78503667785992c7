package interp

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/gpnb/gpnotes/kernelspec/internal/lower"
	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

// declare checks declarations together, and returns the init functions among them.
func (c *checker) declare(decls []ast.Decl) (inits []*types.Func) {
	for _, d := range decls {
		if f, ok := d.(*ast.FuncDecl); ok && f.Body == nil {
			c.fail(f.Name.Pos(), "missing function body")
		}
	}
	decls = c.withoutRepeatedTypes(decls)
	late := c.lateMethods(decls)
	if len(late) > 0 {
		decls = c.declareTypesFirst(decls, late)
	}
	// go/types takes a method only together with its type, unless it is called _.
	defines := map[*ast.FuncDecl]lower.Define{}
	for _, d := range late {
		name := d.Name.Name
		d.Name.Name = "_"
		defer func() { d.Name.Name = name }()
		defines[d] = c.attach(d, name)
	}
	if len(decls) > 0 {
		c.must(unit{decls: decls})
		c.noteDefinitions(decls)
	}
	for _, d := range decls {
		f, ok := d.(*ast.FuncDecl)
		if !ok {
			for _, name := range definedBy(d) {
				if v, ok := c.cell.Info.Defs[name].(*types.Var); ok {
					c.addVariable(v)
				}
			}
			continue
		}
		define, ok := defines[f]
		if !ok {
			define = c.define(f)
		}
		if c.then(define); f.Recv == nil && f.Name.Name == "init" {
			inits = append(inits, define.Func)
		}
	}
	return inits
}

// bindAll binds the names of declarations, and then calls their init functions.
func (c *checker) bindAll(decls []ast.Decl, inits []*types.Func) {
	var objects []types.Object
	for _, d := range decls {
		for _, name := range definedBy(d) {
			objects = append(objects, c.cell.Info.Defs[name])
		}
	}
	c.bind(objects...)
	for _, f := range inits {
		c.then(lower.Call{Func: f})
	}
}

func (c *checker) define(d *ast.FuncDecl) lower.Define {
	define := lower.Define{Func: c.cell.Info.Defs[d.Name].(*types.Func), Syntax: d}
	if old, ok := c.current(d.Name.Name).(*types.Func); ok && d.Recv == nil && types.Identical(old.Type(), define.Func.Type()) {
		define.Replaces = old
	}
	return define
}

// lateMethods returns the methods among decls whose types were declared before.
func (c *checker) lateMethods(decls []ast.Decl) (late []*ast.FuncDecl) {
	own := map[string]bool{"": true}
	for _, d := range decls {
		for _, name := range definedBy(d) {
			own[name.Name] = true
		}
	}
	for _, d := range decls {
		if !own[receiverName(d)] {
			late = append(late, d.(*ast.FuncDecl))
		}
	}
	return late
}

// declareTypesFirst declares those of decls that the signatures of late methods
// need, and returns the rest.
func (c *checker) declareTypesFirst(decls []ast.Decl, late []*ast.FuncDecl) []ast.Decl {
	outer := c.pending
	c.pending = nil
	wanted := map[string]bool{}
	for i, d := range decls {
		if f, _ := d.(*ast.FuncDecl); slices.Contains(late, f) {
			for name := range mentionedIn(f.Type) {
				wanted[name] = true
			}
		} else {
			c.pending = append(c.pending, newDeclaration(d, i))
		}
	}
	first := c.needed(nil, wanted)
	c.flush(first)
	c.pending = outer
	return slices.DeleteFunc(slices.Clone(decls), func(d ast.Decl) bool {
		return slices.ContainsFunc(first, func(done *declaration) bool { return done.Decl == d })
	})
}

// attach adds a method to a type that was declared before, or replaces one.
func (c *checker) attach(d *ast.FuncDecl, name string) lower.Define {
	c.must(unit{decls: []ast.Decl{d}, signatures: true})
	t := c.cell.Info.Defs[d.Name].Type().(*types.Signature)
	method, receiver := types.NewFunc(d.Name.Pos(), c.pkg, name, t), types.Unalias(t.Recv().Type())
	if p, ok := receiver.(*types.Pointer); ok {
		receiver = types.Unalias(p.Elem())
	}
	named := receiver.(*types.Named).Origin()
	found, path, _ := types.LookupFieldOrMethod(named, true, c.pkg, name)
	old, isMethod := found.(*types.Func)
	switch {
	case name == "_":
		return lower.Define{Func: method, Syntax: d}
	case len(path) != 1 || found == nil:
		c.keep(named)
		named.AddMethod(method)
	case !isMethod:
		c.fail(d.Name.Pos(), fmt.Sprintf("field and method with the same name %s", name))
	case sameMethod(old.Signature(), t):
		return lower.Define{Func: old, Syntax: d, Replaces: old}
	default:
		c.keep(old)
		*old, method = *method, old // a type cannot give up a method
	}
	if named.TypeParams() != nil {
		c.refreshInstances(named)
	}
	c.cell.Changed = append(c.cell.Changed, named)
	return lower.Define{Func: method, Syntax: d}
}

// refreshInstances makes the instances of a generic type that are in use see its
// methods as they now are.
func (c *checker) refreshInstances(generic *types.Named) {
	for _, names := range []map[string]types.Object{c.names, c.declared} {
		for _, object := range names {
			if object == nil {
				continue
			}
			for t := range rtype.Mentioned(object.Type()) {
				if t != generic && t.Origin() == generic {
					c.keep(t)
					reflect.ValueOf(t).Elem().Set(reflect.ValueOf(rtype.Reinstantiate(t)).Elem())
				}
			}
		}
	}
}

// keep arranges for what p points to to be restored if the cell is refused.
func (c *checker) keep(p any) {
	v := reflect.ValueOf(p).Elem()
	saved := reflect.New(v.Type()).Elem()
	saved.Set(v)
	c.undo = append(c.undo, func() { v.Set(saved) })
}

// sameMethod reports whether two methods of one type have the same signature.
func sameMethod(a, b *types.Signature) bool {
	if a.RecvTypeParams().Len() == 0 {
		return types.Identical(a, b) && types.Identical(a.Recv().Type(), b.Recv().Type())
	}
	// Each has type parameters of its own. Give both those of a.
	var params []types.Type
	for p := range a.RecvTypeParams().TypeParams() {
		params = append(params, p)
	}
	return types.Identical(lower.Substitute(b, b.RecvTypeParams(), params), a) &&
		types.Identical(lower.Substitute(b.Recv().Type(), b.RecvTypeParams(), params), a.Recv().Type())
}
