package lower

import (
	"go/ast"
	"go/token"
	"go/types"
)

// findEscaping marks the variables in root that cannot live in a frame: those
// whose address is taken, and those that a function literal captures.
func (c *compiler) findEscaping(root ast.Node) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := c.info.Uses[n].(*types.Var); ok && isCaptured(v, stack) {
				c.escaping[v] = true
			}
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				c.markAddressed(n.X)
			}
		case *ast.SliceExpr:
			if isA[*types.Array](c.typeOf(n.X)) {
				c.markAddressed(n.X)
			}
		case *ast.SelectorExpr:
			s := c.info.Selections[n]
			if s != nil && s.Kind() == types.MethodVal && !isA[*types.Pointer](c.typeOf(n.X)) && hasPointerReceiver(s.Obj().(*types.Func)) {
				c.markAddressed(n.X)
			}
		}
		return true
	})
}

func hasPointerReceiver(m *types.Func) bool {
	recv := m.Signature().Recv()
	return recv != nil && isA[*types.Pointer](recv.Type())
}

// isCaptured reports whether v is declared outside the innermost function literal.
func isCaptured(v *types.Var, stack []ast.Node) bool {
	for i := len(stack) - 1; i >= 0; i-- {
		if literal, ok := stack[i].(*ast.FuncLit); ok {
			return v.Pos() < literal.Pos() || v.Pos() >= literal.End()
		}
	}
	return false
}

// markAddressed marks the variable that e is, or is a part of.
func (c *compiler) markAddressed(e ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := c.info.Uses[e].(*types.Var); ok {
			c.escaping[v] = true
		}
	case *ast.SelectorExpr:
		if c.info.Selections[e] != nil && !isA[*types.Pointer](c.typeOf(e.X)) {
			c.markAddressed(e.X)
		}
	case *ast.IndexExpr:
		if isA[*types.Array](c.typeOf(e.X)) {
			c.markAddressed(e.X)
		}
	}
}
