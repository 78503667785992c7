package lower

import (
	"go/token"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

type block = machine.Block

// inline returns b as part of an expression, which has no position of its own.
func inline(b block) func(*frame) {
	return func(fr *frame) {
		for _, s := range b {
			s.Run(fr)
		}
	}
}

func (c *compiler) emit(s machine.Stmt) { c.out = append(c.out, machine.Step{Run: s, Pos: c.pos}) }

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
	if len(calls) == 0 {
		return test
	}
	return func(fr *frame) bool {
		calls.Run(fr)
		fr.Pos = pos
		return test(fr)
	}
}
