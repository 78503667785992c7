package lower

import "go/types"

// transfer puts values of one frame into another: arguments one way, results the other.
type transfer []move

// move puts one value at an offset. Variables that are 8-byte numbers, the
// commonest case, are spared the call of pass.
type move struct {
	to   uintptr
	from variable
	pass func(from, to *frame)
}

func (c *compiler) move(offset uintptr, v value) move {
	if v.isVariable() && is(v.typ, types.IsInteger|types.IsFloat) && c.rtype(v.typ).Size == 8 {
		return move{to: offset, from: v.variable}
	}
	return move{pass: c.class(v.typ).pass(offset, v)}
}

func (t transfer) run(from, to *frame) {
	for i := range t {
		if m := &t[i]; m.pass != nil {
			m.pass(from, to)
		} else {
			*(*uint64)(to.At(m.to)) = *(*uint64)(m.from.at(from))
		}
	}
}
