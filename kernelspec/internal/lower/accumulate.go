package lower

import (
	"go/token"
	"go/types"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// accumulate emits x += y or x -= y on an int or a float64 as one step, which
// finds x only once. It reports whether the update is of that form.
func (c *compiler) accumulate(x value, op token.Token, y value) bool {
	switch {
	case op != token.ADD && op != token.SUB:
		return false
	case kind(x.typ) == types.Int:
		c.emit(addTo[int](x, y, op == token.SUB))
	case kind(x.typ) == types.Float64:
		c.emit(addTo[float64](x, y, op == token.SUB))
	default:
		return false
	}
	return true
}

func addTo[T int | float64](x, y value, subtract bool) machine.Stmt {
	get, at, address := eval[T](y), x.variable, x.address
	return func(fr *frame) flow {
		v, p := get(fr), at.at(fr)
		if address != nil {
			p = address(fr)
		}
		if subtract {
			*(*T)(p) -= v
		} else {
			*(*T)(p) += v
		}
		return machine.Next
	}
}
