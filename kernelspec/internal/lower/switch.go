package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// alternatives are the bodies of a switch or select statement.
type alternatives struct {
	bodies                 []block
	onBreak, onFallthrough flow
}

// alternatives lowers n bodies.
func (c *compiler) alternatives(n int, label string, body func(i int)) *alternatives {
	onBreak, restoreBreak := c.destination(token.BREAK, label)
	defer restoreBreak()
	onFallthrough, restoreFallthrough := c.destination(token.FALLTHROUGH, "")
	defer restoreFallthrough()
	a := &alternatives{onBreak: onBreak, onFallthrough: onFallthrough}
	for i := range n {
		a.bodies = append(a.bodies, c.capture(func() { body(i) }))
	}
	return a
}

// run runs body i, if there is one.
func (a *alternatives) run(fr *frame, i int) flow {
	for ; i < len(a.bodies); i++ {
		switch f := a.bodies[i].Run(fr); f {
		case a.onFallthrough:
		case a.onBreak:
			return machine.Next
		default:
			return f
		}
	}
	return machine.Next
}

// choose emits a switch. Each body comes after what enter emits for its clause.
func (c *compiler) choose(clauses []ast.Stmt, label string, matches func(ast.Expr) value, enter func(*ast.CaseClause)) {
	type option struct {
		test func(*frame) bool
		pos  token.Pos
		body int
	}
	var options []option
	otherwise := len(clauses)
	for i, clause := range clauses {
		list := clause.(*ast.CaseClause).List
		if list == nil {
			otherwise = i
		}
		for _, e := range list {
			end := c.begin(e)
			options = append(options, option{c.condition(func() value { return matches(e) }), e.Pos(), i})
			end()
		}
	}
	bodies := c.alternatives(len(clauses), label, func(i int) {
		clause := clauses[i].(*ast.CaseClause)
		enter(clause)
		c.statements(clause.Body)
	})
	c.emit(func(fr *frame) flow {
		for _, o := range options {
			if fr.Pos = o.pos; o.test(fr) {
				return bodies.run(fr, o.body)
			}
		}
		return bodies.run(fr, otherwise)
	})
}

func (c *compiler) switchStmt(s *ast.SwitchStmt, label string) {
	c.statement(s.Init, "")
	tag := fixed(boolType, true)
	if s.Tag != nil {
		tag = c.settle(c.expr(s.Tag))
	}
	c.choose(s.Body.List, label, func(e ast.Expr) value {
		v := c.expr(e)
		if s.Tag == nil && is(v.typ, types.IsBoolean) {
			return v
		}
		return c.equal(tag, v)
	}, func(*ast.CaseClause) {})
}

func (c *compiler) typeSwitch(s *ast.TypeSwitchStmt, label string) {
	c.statement(s.Init, "")
	var guard ast.Expr
	switch s := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = s.X
	case *ast.AssignStmt:
		guard = s.Rhs[0]
	}
	x := c.settle(c.expr(ast.Unparen(guard).(*ast.TypeAssertExpr).X))
	c.choose(s.Body.List, label, func(e ast.Expr) value {
		if c.info.Types[e].IsNil() {
			return isNil(x)
		}
		return computed(boolType, c.holds(x, c.typeOf(e)))
	}, func(clause *ast.CaseClause) {
		if v, ok := c.info.Implicits[clause].(*types.Var); ok {
			to := c.declare(v)
			c.store(to, c.held(x, to.typ))
		}
	})
}
