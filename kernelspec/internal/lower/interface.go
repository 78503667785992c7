package lower

import (
	"fmt"
	"go/types"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

func (c *compiler) toInterface(x value, t types.Type) value {
	if types.Identical(x.typ.Underlying(), t.Underlying()) {
		return x.as(t)
	}
	from, to := c.rtype(x.typ), c.rtype(t)
	if types.IsInterface(x.typ) {
		return apply(t, x, func(i rtype.Interface) rtype.Interface {
			return rtype.Interface{Table: to.TableFor(from.Dynamic(i)), Word: i.Word}
		})
	}
	table := to.TableFor(from)
	if table == nil {
		c.refuse(fmt.Sprintf("this kernel was built without the methods by which %v is a %v; wrap the value in a type of your own", x.typ, t))
	}
	word := c.word(x, !x.settled || x.inFrame)
	return computed(t, func(fr *frame) rtype.Interface {
		if rtype.Renewed() {
			return rtype.Interface{Table: to.TableFor(from), Word: word(fr)}
		}
		return rtype.Interface{Table: table, Word: word(fr)}
	})
}

// word returns x as an interface holds it. Unless it must last, the word may
// point to x itself and not to a copy.
func (c *compiler) word(x value, lasting bool) func(*frame) pointer {
	switch {
	case c.rtype(x.typ).Direct():
		return eval[pointer](x)
	case lasting:
		return eval[pointer](c.clone(x))
	}
	return c.addressOf(x)
}

// fromWord is the inverse of word.
func (c *compiler) fromWord(word value, t types.Type) value {
	if c.rtype(t).Direct() {
		return word.as(t)
	}
	return c.deref(word.as(types.NewPointer(t)))
}

// holds returns the test whether the interface x holds a t.
func (c *compiler) holds(x value, t types.Type) func(*frame) bool {
	get, from, want := eval[rtype.Interface](x), c.rtype(x.typ), c.rtype(t)
	if types.IsInterface(t) {
		return func(fr *frame) bool { return want.TableFor(from.Dynamic(get(fr))) != nil }
	}
	return func(fr *frame) bool { return from.Dynamic(get(fr)) == want.Latest() }
}

// held returns the t that the interface x, a variable, is known to hold.
func (c *compiler) held(x value, t types.Type) value {
	if types.IsInterface(t) {
		return c.toInterface(x, t)
	}
	return c.fromWord(c.part(x, pointerType, wordOffset), t)
}

// assert returns x.(t).
func (c *compiler) assert(x value, t types.Type) value {
	x = c.settle(x)
	holds, get, from, want := c.holds(x, t), eval[rtype.Interface](x), c.rtype(x.typ), c.rtype(t)
	c.do(func(fr *frame) {
		if !holds(fr) {
			from.FailAssertion(from.Dynamic(get(fr)), want)
		}
	})
	return c.settle(c.held(x, t))
}

// tryAssert returns v, ok of x.(t).
func (c *compiler) tryAssert(x value, t types.Type) []value {
	x = c.settle(x)
	v, ok := c.temp(t), c.settle(computed(boolType, c.holds(x, t)))
	success := eval[bool](ok)
	set, unset := c.class(t).store(v, c.held(x, t)), c.capture(func() { c.clear(v) })
	c.emit(func(fr *frame) machine.Flow {
		if success(fr) {
			return set(fr)
		}
		return unset.Run(fr)
	})
	return []value{v, ok}
}
