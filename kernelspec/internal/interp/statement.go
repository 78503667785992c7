package interp

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gpnb/gpnotes/kernelspec/internal/lower"
)

// inFunction returns the unit "func _(params) { s }".
func inFunction(s ast.Stmt, params ...*ast.Field) unit {
	return unit{decls: []ast.Decl{&ast.FuncDecl{
		Name: ast.NewIdent("_"),
		Type: &ast.FuncType{Func: s.Pos(), Params: &ast.FieldList{List: params}},
		Body: &ast.BlockStmt{Lbrace: s.Pos(), List: []ast.Stmt{s}, Rbrace: s.End()},
	}}}
}

// statement checks a top-level statement. What it declares outlives it.
func (c *checker) statement(s ast.Stmt, last bool) {
	if e, ok := s.(*ast.ExprStmt); ok && last {
		c.result(e)
		return
	}
	names, ok := c.asInFunction(s)
	if !ok {
		c.must(inFunction(s))
	}
	var objects []types.Object
	for _, name := range append(names, definedBy(s)...) {
		if v, ok := c.cell.Info.Defs[name].(*types.Var); ok {
			c.addVariable(v)
			objects = append(objects, v)
		}
	}
	c.then(lower.Run{Stmt: s})
	if objects != nil {
		c.bind(objects...)
	}
}

// asInFunction tries "a, b := ..." the way Go reads it when the cell has declared
// some of the names already: those keep their types, and are assigned to. They
// are made parameters, which are returned. If that is not valid Go, the statement
// declares all its names again.
func (c *checker) asInFunction(s ast.Stmt) (params []*ast.Ident, ok bool) {
	if _, short := s.(*ast.AssignStmt); !short {
		return nil, false
	}
	var fields []*ast.Field
	var aliases []types.Object
	for _, name := range definedBy(s) {
		if v, ok := c.declared[name.Name].(*types.Var); ok {
			alias, param := "type of "+name.Name, &ast.Ident{NamePos: v.Pos(), Name: name.Name}
			aliases = append(aliases, types.NewTypeName(token.NoPos, c.pkg, alias, v.Type()))
			fields, params = append(fields, &ast.Field{Names: []*ast.Ident{param}, Type: ast.NewIdent(alias)}), append(params, param)
		}
	}
	u := inFunction(s, fields...)
	if u.extra = aliases; params == nil || len(params) == len(definedBy(s)) || c.try(u) != nil {
		return nil, false
	}
	return params, true
}

// result checks the cell's last expression, whose values are shown.
func (c *checker) result(s *ast.ExprStmt) {
	n := 1
	if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
		u := inFunction(s)
		u.result = s.X
		c.must(u)
		n = c.valuesToShow(call)
	} else {
		c.must(inFunction(&ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: s.Pos(), Name: "_"}}, Tok: token.ASSIGN, Rhs: []ast.Expr{s.X}}))
	}
	if n == 0 {
		c.then(lower.Run{Stmt: s})
		return
	}
	c.then(lower.Show{Expr: s.X, N: n, Receive: func(values []any) { c.shown.Store(new(c.render(values))) }})
}

// results returns the types of a call's results.
func (c *checker) results(call *ast.CallExpr) (list []types.Type) {
	tuple, ok := c.cell.Info.TypeOf(call).(*types.Tuple)
	if !ok {
		return []types.Type{c.cell.Info.TypeOf(call)}
	}
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}

// returnsError reports whether e is a call of a function whose last result is an error.
func (c *checker) returnsError(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !c.cell.Info.Types[call.Fun].IsValue() {
		return false
	}
	results := c.results(call)
	return len(results) > 0 && types.Identical(results[len(results)-1], errorType)
}

// writers begin the names of the functions that return a count of bytes written.
var writers = []string{"Print", "Fprint", "Write", "Copy"}

// valuesToShow leaves out a call's error, and the count that printing returns.
func (c *checker) valuesToShow(call *ast.CallExpr) int {
	results := c.results(call)
	if !c.returnsError(call) {
		return len(results)
	}
	var name string
	if f := typeutil.Callee(c.cell.Info, call); f != nil && f.Pkg() != c.pkg {
		name = f.Name()
	}
	count := len(results) == 2 && (results[0] == types.Typ[types.Int] || results[0] == types.Typ[types.Int64])
	if count && slices.ContainsFunc(writers, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return 0
	}
	return len(results) - 1
}
