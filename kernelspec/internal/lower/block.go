package lower

import (
	"go/token"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// block is a sequence of lowered statements.
type block []step

type step struct {
	run machine.Stmt
	pos token.Pos
}

func (b block) run(fr *frame) flow {
	for _, s := range b {
		fr.Pos = s.pos
		if f := s.run(fr); f != machine.Next {
			return f
		}
	}
	return machine.Next
}

// inline returns b as part of an expression, which has no position of its own.
func (b block) inline() func(*frame) {
	return func(fr *frame) {
		for _, s := range b {
			s.run(fr)
		}
	}
}

func (c *compiler) emit(s machine.Stmt) { c.out = append(c.out, step{s, c.pos}) }

// do emits a statement after which control always goes on.
func (c *compiler) do(f func(*frame)) {
	c.emit(func(fr *frame) flow {
		f(fr)
		return machine.Next
	})
}

// capture returns what lower emits, as a block of its own.
func (c *compiler) capture(lower func()) block {
	outer := c.out
	c.out = nil
	lower()
	inner := c.out
	c.out = outer
	return inner
}

// at gives a position to what is emitted until restore is called.
func (c *compiler) at(pos token.Pos) (restore func()) {
	before := c.pos
	c.pos, c.latest = pos, pos
	return func() { c.pos = before }
}

// condition returns a test that makes its own calls each time it is evaluated.
func (c *compiler) condition(lower func() value) func(*frame) bool {
	var v value
	calls, pos := c.capture(func() { v = lower() }), c.pos
	test := eval[bool](v)
	return func(fr *frame) bool {
		calls.run(fr)
		fr.Pos = pos
		return test(fr)
	}
}
