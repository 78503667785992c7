package interp

import (
	"go/ast"
	"go/token"
	"maps"
)

// definedBy returns the names that a declaration or a statement adds to its scope.
func definedBy(n ast.Node) (names []*ast.Ident) {
	add := func(list ...ast.Expr) {
		for _, e := range list {
			if name, ok := e.(*ast.Ident); ok {
				names = append(names, name)
			}
		}
	}
	switch n := n.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil && n.Name.Name != "init" {
			add(n.Name)
		}
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			names = append(names, definedBy(spec)...)
		}
	case *ast.TypeSpec:
		add(n.Name)
	case *ast.ValueSpec:
		return n.Names
	case *ast.DeclStmt:
		return definedBy(n.Decl)
	case *ast.LabeledStmt:
		return definedBy(n.Stmt)
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			add(n.Lhs...)
		}
	}
	return names
}

// mentionedIn returns every name in n. One that follows a dot keeps the dot.
func mentionedIn(n ast.Node) map[string]bool {
	names := map[string]bool{}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names[n.Name] = true
		case *ast.SelectorExpr:
			names["."+n.Sel.Name] = true
			ast.Inspect(n.X, visit)
			return false
		}
		return true
	}
	ast.Inspect(n, visit)
	return names
}

// freeIn returns the names that d mentions and declares nowhere within itself.
func freeIn(d *declaration) map[string]bool {
	free := maps.Clone(d.mentions)
	for n := range ast.Preorder(d.Decl) {
		names := definedBy(n)
		switch n := n.(type) {
		case *ast.Field:
			names = n.Names
		case *ast.RangeStmt:
			names = definedBy(&ast.AssignStmt{Lhs: []ast.Expr{n.Key, n.Value}, Tok: n.Tok})
		}
		for _, name := range names {
			delete(free, name.Name)
		}
	}
	return free
}

// receiverName returns the name of the type of which d declares a method, or "".
func receiverName(d ast.Decl) string {
	if f, ok := d.(*ast.FuncDecl); ok && f.Recv.NumFields() > 0 {
		for n := range ast.Preorder(f.Recv.List[0].Type) {
			if name, ok := n.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}
