package lower

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// gomacro's operators reach each operand through a call, which leaves numerical
// loops little faster than Python's. So where an operand of the commonest
// operators and types is a variable or a constant, it is read in the same step.

type hot interface{ int | int64 | uint64 | float64 }

// fuse returns x op y if it has such a form.
func fuse(t types.Type, op token.Token, x, y value) (value, bool) {
	if p := pairOf(t, op, x, y); p != nil {
		return value{typ: t, eval: p.evaluator(), pair: p}, true
	}
	if !x.isVariable() && !y.isVariable() {
		return value{}, false
	}
	var f any
	switch kind(x.typ) {
	case types.Int:
		f = fused[int](op, x, y)
	case types.Int64:
		f = fused[int64](op, x, y)
	case types.Uint64:
		f = fused[uint64](op, x, y)
	case types.Float64:
		f = fused[float64](op, x, y)
	}
	return value{typ: t, eval: f}, f != nil
}

func fused[T hot](op token.Token, x, y value) any {
	switch op {
	case token.ADD, token.SUB, token.MUL, token.QUO:
		return arithmetic[T](op, x, y)
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return comparison[T](op, x, y)
	}
	return nil
}

func arithmetic[T hot](op token.Token, x, y value) func(*frame) T {
	a, b, left, right := x.variable, y.variable, eval[T](x), eval[T](y)
	switch {
	case !x.isVariable():
		return func(fr *frame) T { return calculate(op, left(fr), *(*T)(b.at(fr))) }
	case !y.isVariable():
		return func(fr *frame) T { return calculate(op, *(*T)(a.at(fr)), right(fr)) }
	}
	return func(fr *frame) T { return calculate(op, *(*T)(a.at(fr)), *(*T)(b.at(fr))) }
}

func calculate[T hot](op token.Token, x, y T) T {
	switch op {
	case token.MUL:
		return x * y
	case token.ADD:
		return x + y
	case token.SUB:
		return x - y
	}
	return x / y
}

func comparison[T hot](op token.Token, x, y value) func(*frame) bool {
	a, b, left, right := x.variable, y.variable, eval[T](x), eval[T](y)
	less, equal, greater := op == token.LSS || op == token.LEQ, op == token.EQL || op == token.LEQ || op == token.GEQ, op == token.GTR || op == token.GEQ
	results := outcomes{less, equal, greater, false}
	if op == token.NEQ {
		results = outcomes{true, false, true, true}
	}
	switch {
	case !x.isVariable():
		return func(fr *frame) bool { return compare(results, left(fr), *(*T)(b.at(fr))) }
	case !y.isVariable():
		return func(fr *frame) bool { return compare(results, *(*T)(a.at(fr)), right(fr)) }
	}
	return func(fr *frame) bool { return compare(results, *(*T)(a.at(fr)), *(*T)(b.at(fr))) }
}

// outcomes is the result of a comparison for each way its operands can be related.
type outcomes struct{ less, equal, greater, unordered bool }

func compare[T hot](results outcomes, x, y T) bool {
	switch {
	case x < y:
		return results.less
	case x > y:
		return results.greater
	case x == y:
		return results.equal
	}
	return results.unordered
}

// accumulate emits x op= y as one step, which finds x only once. It reports whether
// the update has one of the forms for that.
func (c *compiler) accumulate(x value, op token.Token, y value) bool {
	switch {
	case x.isVariable() && y.isVariable() && c.isWord(x.typ) && c.isWord(y.typ) && slices.Contains(wordOperators, op) &&
		(op != token.SHL && op != token.SHR || is(x.typ, types.IsUnsigned) && is(y.typ, types.IsUnsigned)):
		c.emit(updateWord(x.variable, op, y.variable))
	case op != token.ADD && op != token.SUB:
		return false
	case y.pair != nil && placeOf[float64](x).address == nil:
		c.emit(y.pair.into(placeOf[float64](x), op))
	case kind(x.typ) == types.Int:
		c.emit(addTo[int](x, y, op == token.SUB))
	case kind(x.typ) == types.Float64:
		c.emit(addTo[float64](x, y, op == token.SUB))
	default:
		return false
	}
	return true
}

func (c *compiler) isWord(t types.Type) bool { return is(t, types.IsInteger) && c.rtype(t).Size == 8 }

// But for the shifts, these do the same to the bits of signed and unsigned integers.
var wordOperators = []token.Token{token.ADD, token.SUB, token.OR, token.SHL, token.SHR}

//go:noinline
func updateWord(x variable, op token.Token, y variable) machine.Stmt {
	return func(fr *frame) flow {
		switch p, v := (*uint64)(x.at(fr)), *(*uint64)(y.at(fr)); op {
		case token.ADD:
			*p += v
		case token.SUB:
			*p -= v
		case token.OR:
			*p |= v
		case token.SHL:
			*p <<= v
		default:
			*p >>= v
		}
		return machine.Next
	}
}

func addTo[T hot](x, y value, subtract bool) machine.Stmt {
	get, from, simple := eval[T](y), y.variable, y.isVariable()
	to := placeOf[T](x)
	return func(fr *frame) flow {
		var v T
		if simple {
			v = *(*T)(from.at(fr))
		} else {
			v = get(fr)
		}
		var p *T
		if to.address != nil {
			p = (*T)(to.address(fr))
		} else {
			p = to.direct(fr)
		}
		if subtract {
			*p -= v
		} else {
			*p += v
		}
		return machine.Next
	}
}

// place is a T that can be set: a variable, an element x[i] of two variables, or
// else what address finds.
type place[T any] struct {
	variable, index variable
	indexed         bool
	address         func(*frame) pointer
}

func placeOf[T any](v value) *place[T] {
	if e := v.element; e.ofVariables() {
		return &place[T]{variable: e.slice.variable, index: e.index.variable, indexed: true}
	}
	return &place[T]{variable: v.variable, address: v.address}
}

func (p *place[T]) direct(fr *frame) *T {
	at := p.variable.at(fr)
	if p.indexed {
		return &(*(*[]T)(at))[*(*int)(p.index.at(fr))]
	}
	return (*T)(at)
}
