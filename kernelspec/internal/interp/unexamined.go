package interp

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// write is an assignment to a variable.
type write struct {
	variable *types.Var
	node     ast.Node
	block    ast.Node      // the innermost one around it; nil at top level
	loop     ast.Node      // the outermost one around it, or nil
	call     *ast.CallExpr // whose error is assigned beside other results, or nil
}

// errorFlow is how one cell's variables are written and read.
type errorFlow struct {
	*checker
	writes    []write             // outside functions
	inner     []write             // inside them
	locals    map[*types.Var]bool // declared in the body of a function
	targets   map[*ast.Ident]bool
	reads     map[*types.Var][]token.Pos
	functions map[*types.Var]bool // read by a function, so at any time
	shares    map[*types.Var]*types.Var
}

// findUnexamined marks the calls, outside functions, whose error stops the cell: it
// is dropped, or assigned beside other results and not read before its next
// assignment or the cell's end. Inside functions it marks those whose error goes to
// a local variable that is never read, which the compiler would have refused.
func (c *checker) findUnexamined(statements []ast.Stmt, items []ast.Node) {
	f := errorFlow{
		checker: c, targets: map[*ast.Ident]bool{}, reads: map[*types.Var][]token.Pos{},
		functions: map[*types.Var]bool{}, locals: map[*types.Var]bool{}, shares: map[*types.Var]*types.Var{},
	}
	for _, v := range c.cell.Variables {
		f.shares[v.New] = v.Shares
	}
	c.cell.Unexamined = map[*ast.CallExpr]bool{}
	for _, s := range statements {
		ast.PreorderStack(s, nil, f.visit)
	}
	for _, item := range items {
		if _, ok := item.(*ast.FuncDecl); ok {
			ast.PreorderStack(item, nil, f.visit)
		}
	}
	for i, w := range f.writes {
		if w.call != nil && !f.isRead(w, f.writes[i+1:]) {
			c.cell.Unexamined[w.call] = true
		}
	}
	for _, w := range f.inner {
		if w.call != nil && f.locals[w.variable] && !f.functions[w.variable] {
			c.cell.Unexamined[w.call] = true
		}
	}
}

// variable returns the first of the variables that share the memory of name.
func (f *errorFlow) variable(name *ast.Ident) *types.Var {
	v, _ := f.cell.Info.ObjectOf(name).(*types.Var)
	for f.shares[v] != nil {
		v = f.shares[v]
	}
	return v
}

func (f *errorFlow) visit(n ast.Node, stack []ast.Node) bool {
	inFunction := slices.ContainsFunc(stack, func(outer ast.Node) bool {
		_, literal := outer.(*ast.FuncLit)
		_, declared := outer.(*ast.FuncDecl)
		return literal || declared
	})
	if name, ok := n.(*ast.Ident); ok && !f.targets[name] {
		v := f.variable(name)
		if inFunction {
			f.functions[v] = true
		} else {
			f.reads[v] = append(f.reads[v], name.Pos())
		}
	}
	switch n := n.(type) {
	case *ast.Ident:
		if v, ok := f.cell.Info.Defs[n].(*types.Var); ok && inFunction && v.Kind() == types.LocalVar {
			f.locals[v] = true
		}
	case *ast.ExprStmt:
		if !inFunction && f.returnsError(n.X) {
			f.cell.Unexamined[ast.Unparen(n.X).(*ast.CallExpr)] = true
		}
	case *ast.AssignStmt:
		f.assigned(n, stack, inFunction, n.Lhs, n.Rhs)
	case *ast.ValueSpec:
		left := make([]ast.Expr, len(n.Names))
		for i, name := range n.Names {
			left[i] = name
		}
		f.assigned(n, stack, inFunction, left, n.Values)
	}
	return true
}

func (f *errorFlow) assigned(n ast.Node, stack []ast.Node, inFunction bool, left, right []ast.Expr) {
	w := write{node: n}
	for _, outer := range stack {
		switch outer.(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
			w.block = outer
		case *ast.ForStmt, *ast.RangeStmt:
			if w.loop == nil {
				w.loop = outer
			}
		}
	}
	for i, e := range left {
		name, ok := e.(*ast.Ident)
		if !ok || name.Name == "_" {
			continue
		}
		if i > 0 && i == len(left)-1 && len(right) == 1 && f.returnsError(right[0]) {
			w.call = ast.Unparen(right[0]).(*ast.CallExpr)
		}
		w.variable, f.targets[name] = f.variable(name), true
		if inFunction {
			f.inner = append(f.inner, w)
		} else {
			f.writes = append(f.writes, w)
		}
	}
}

// isRead reports whether any path may read what w assigns.
func (f *errorFlow) isRead(w write, later []write) bool {
	next := slices.IndexFunc(later, func(other write) bool {
		return other.variable == w.variable && (other.block == nil || within(w.node.Pos(), other.block))
	})
	return f.functions[w.variable] || slices.ContainsFunc(f.reads[w.variable], func(read token.Pos) bool {
		if next >= 0 && read >= later[next].node.End() {
			return false
		}
		nextRound := w.loop != nil && within(read, w.loop) && (next < 0 || !within(later[next].node.Pos(), w.loop))
		return read >= w.node.End() || nextRound
	})
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }
