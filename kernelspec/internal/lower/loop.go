package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// loopBody is the body of a loop with the flows that it handles.
type loopBody struct {
	machine.Block
	onBreak, onContinue flow
}

// loopBody lowers the body of a loop, after what begin emits.
func (c *compiler) loopBody(s *ast.BlockStmt, label string, begin func()) *loopBody {
	onBreak, restoreBreak := c.destination(token.BREAK, label)
	defer restoreBreak()
	onContinue, restoreContinue := c.destination(token.CONTINUE, label)
	defer restoreContinue()
	return &loopBody{c.capture(func() {
		begin()
		c.statements(s.List)
	}), onBreak, onContinue}
}

// ends reports whether the flow out of one iteration ends the loop.
func (b *loopBody) ends(f flow) bool { return f != machine.Next && f != b.onContinue }

// after returns the flow out of a loop that f has ended.
func (b *loopBody) after(f flow) flow {
	if f == b.onBreak {
		return machine.Next
	}
	return f
}

func (c *compiler) forStmt(s *ast.ForStmt, label string) {
	c.statement(s.Init, "")
	if i, limit, inclusive, ok := c.counter(s); ok {
		c.countUp(i, limit, inclusive, c.loopBody(s.Body, label, func() {}))
		return
	}
	test := func(*frame) bool { return true }
	if s.Cond != nil {
		test = c.condition(func() value { return c.expr(s.Cond) })
	}
	body := c.loopBody(s.Body, label, func() {})
	c.while(test, body, c.capture(func() {
		if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
			for _, name := range init.Lhs {
				c.renew(c.info.Defs[name.(*ast.Ident)])
			}
		}
		c.statement(s.Post, "")
	}))
}

//go:noinline
func (c *compiler) while(test func(*frame) bool, body *loopBody, post block) {
	pos := c.pos
	c.emit(func(fr *frame) flow {
		for test(fr) {
			if f := body.Run(fr); body.ends(f) {
				return body.after(f)
			}
			fr.Pos = pos
			for i := range post {
				post[i].Run(fr)
			}
			fr.Thread.Poll()
		}
		return machine.Next
	})
}

// counter recognises the loop "for ...; i < limit; i++" over an int in the frame,
// where limit calls nothing.
func (c *compiler) counter(s *ast.ForStmt) (i, limit value, inclusive, ok bool) {
	test, _ := s.Cond.(*ast.BinaryExpr)
	post, _ := s.Post.(*ast.IncDecStmt)
	if test == nil || post == nil || post.Tok != token.INC || test.Op != token.LSS && test.Op != token.LEQ {
		return i, limit, false, false
	}
	tested, _ := test.X.(*ast.Ident)
	stepped, _ := post.X.(*ast.Ident)
	if tested == nil || stepped == nil || tested.Name != stepped.Name || kind(c.typeOf(tested)) != types.Int {
		return i, limit, false, false
	}
	calls := c.capture(func() { i, limit = c.expr(tested), c.expr(test.Y) })
	fresh, _ := s.Init.(*ast.AssignStmt)
	return i, limit, test.Op == token.LEQ, len(calls) == 0 && i.isLocal() && (fresh == nil || len(fresh.Lhs) == 1)
}

// countUp emits "for ; i < limit; i++ { body }", for a variable i.
func (c *compiler) countUp(i, limit value, inclusive bool, body *loopBody) {
	counter, bound, pos := i.variable, limit.variable, c.pos
	var compute func(*frame) int
	if !limit.isVariable() {
		compute = eval[int](limit)
	}
	c.emit(func(fr *frame) flow {
		for i := (*int)(counter.at(fr)); ; *i++ {
			var n int
			if compute == nil {
				n = *(*int)(bound.at(fr))
			} else {
				fr.Pos = pos
				n = compute(fr)
			}
			if *i > n || *i == n && !inclusive {
				return machine.Next
			}
			for k := range body.Block { // as Block.Run does, without the call
				s := &body.Block[k]
				fr.Pos = s.Pos
				if f := s.Run(fr) | s.Then; f == machine.Next {
					continue
				} else if f != body.onContinue {
					return body.after(f)
				}
				break
			}
			fr.Thread.Poll()
		}
	})
}
