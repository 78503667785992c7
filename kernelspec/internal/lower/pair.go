package lower

import (
	"go/token"
	"go/types"
	"unsafe"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// pair is arithmetic on two float64 that are variables or elements. Assigning or
// adding it, as in s -= L[i][k]*L[j][k], is the inner loop of most numerical
// methods, and runs as one step.
type pair struct {
	op   token.Token
	x, y operand
}

// operand is x, x[column] or x[row][column]. The indices are offsets in the frame,
// and 0 where there is none.
type operand struct {
	x           variable
	row, column uintptr
}

func pairOf(t types.Type, op token.Token, x, y value) *pair {
	a, simpleX := asOperand(x)
	b, simpleY := asOperand(y)
	if kind(t) != types.Float64 || !simpleX || !simpleY {
		return nil
	}
	return &pair{op, a, b}
}

func asOperand(v value) (operand, bool) {
	if e := v.element; e != nil && e.index.isLocal() {
		outer, ok := asOperand(e.slice)
		return operand{outer.x, outer.column, e.index.variable.offset}, ok && outer.row == 0
	}
	return operand{x: v.variable}, v.isVariable()
}

func (e *operand) load(fr *frame) float64 {
	p := e.x.at(fr)
	if e.column == 0 {
		return *(*float64)(p)
	}
	if e.row != 0 {
		p = pointer(&(*(*[][]float64)(p))[*(*int)(unsafe.Add(pointer(fr), e.row))])
	}
	return (*(*[]float64)(p))[*(*int)(unsafe.Add(pointer(fr), e.column))]
}

//go:noinline
func (p *pair) evaluator() func(*frame) float64 {
	return func(fr *frame) float64 { return calculate(p.op, p.x.load(fr), p.y.load(fr)) }
}

// into returns the statement to = p, to += p or to -= p.
//
//go:noinline
func (p *pair) into(to *place[float64], op token.Token) machine.Stmt {
	return func(fr *frame) flow {
		v := float64(calculate(p.op, p.x.load(fr), p.y.load(fr))) // rounded, as the other steps round
		switch target := to.direct(fr); op {
		case token.ADD:
			*target += v
		case token.SUB:
			*target -= v
		default:
			*target = v
		}
		return machine.Next
	}
}
