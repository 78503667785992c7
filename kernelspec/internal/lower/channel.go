package lower

import (
	"go/ast"
	"reflect"
)

func (c *compiler) send(s *ast.SendStmt) {
	x := c.expr(s.Chan)
	// A blocked send must not see later changes to its operands.
	v := c.exprAs(s.Value, elem(x.typ))
	channel, sent := c.reflected(c.settle(x)), c.reflected(c.settle(v))
	c.do(func(fr *frame) { fr.Thread.Send(channel(fr), sent(fr)) })
}

// receive returns v, ok of <-x.
func (c *compiler) receive(x value) []value {
	channel := c.reflected(c.settle(x))
	received, deliver := c.delivery(x)
	c.do(func(fr *frame) {
		v, ok := fr.Thread.Receive(channel(fr))
		deliver(fr, v, ok)
	})
	return received
}

// delivery returns temporaries for v, ok of <-x, and the function that sets them.
func (c *compiler) delivery(x value) ([]value, func(*frame, reflect.Value, bool)) {
	v, ok := c.temp(elem(x.typ)), c.temp(boolType)
	to, okAt := c.reflected(v), ok.variable
	return []value{v, ok}, func(fr *frame, v reflect.Value, ok bool) {
		to(fr).Set(v)
		*(*bool)(okAt.at(fr)) = ok
	}
}

// communication is one case of a select statement.
type communication struct {
	dir           reflect.SelectDir
	channel, sent func(*frame) reflect.Value
	deliver       func(*frame, reflect.Value, bool)
	targets       []ast.Expr
	received      []value
}

func (c *compiler) communication(s ast.Stmt) (comm communication) {
	if s == nil {
		return communication{dir: reflect.SelectDefault}
	}
	defer c.begin(s)()
	var receive ast.Expr
	switch s := s.(type) {
	case *ast.SendStmt:
		x := c.settle(c.expr(s.Chan))
		return communication{dir: reflect.SelectSend, channel: c.reflected(x), sent: c.reflected(c.settle(c.exprAs(s.Value, elem(x.typ))))}
	case *ast.ExprStmt:
		receive = s.X
	case *ast.AssignStmt:
		receive, comm.targets = s.Rhs[0], s.Lhs
	}
	x := c.settle(c.expr(ast.Unparen(receive).(*ast.UnaryExpr).X))
	comm.dir, comm.channel = reflect.SelectRecv, c.reflected(x)
	comm.received, comm.deliver = c.delivery(x)
	return comm
}

func (c *compiler) selectStmt(s *ast.SelectStmt, label string) {
	comms := make([]communication, len(s.Body.List))
	for i, clause := range s.Body.List {
		comms[i] = c.communication(clause.(*ast.CommClause).Comm)
	}
	bodies := c.alternatives(len(comms), label, func(i int) {
		c.assignAll(c.targets(comms[i].targets), comms[i].received[:len(comms[i].targets)])
		c.statements(s.Body.List[i].(*ast.CommClause).Body)
	})
	c.emit(func(fr *frame) flow {
		cases := make([]reflect.SelectCase, len(comms), len(comms)+1)
		for i, comm := range comms {
			if cases[i].Dir = comm.dir; comm.channel != nil {
				cases[i].Chan = comm.channel(fr)
			}
			if comm.sent != nil {
				cases[i].Send = comm.sent(fr)
			}
		}
		chosen, v, ok := fr.Thread.Select(cases)
		if deliver := comms[chosen].deliver; deliver != nil {
			deliver(fr, v, ok)
		}
		return bodies.run(fr, chosen)
	})
}
