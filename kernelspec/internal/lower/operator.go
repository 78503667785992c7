package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"sync"

	"github.com/cosmos72/gomacro/fast"
	"github.com/cosmos72/gomacro/xreflect"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// gomacro evaluates the operators on numbers, strings and booleans. It is given
// operands of one basic type, as functions, and never learns that one is a
// constant: its shortcuts for constants are wrong for NaN*0 and the like.
var gomacro = sync.OnceValue(func() *fast.Comp {
	return &fast.Comp{CompGlobals: &fast.CompGlobals{IrGlobals: fast.NewIrGlobals(), Universe: xreflect.NewUniverse()}}
})

// basicClass is a class that gomacro knows. Its operators only hand their
// *fast.Env on to their operands, so a frame can travel in its place.
type basicClass interface {
	class
	toGomacro(value) *fast.Expr
	fromGomacro(types.Type, *fast.Expr) value
}

func (scalar[T]) toGomacro(v value) *fast.Expr {
	f := eval[T](v)
	return &fast.Expr{
		Lit: fast.Lit{Type: gomacro().Universe.BasicTypes[reflect.TypeFor[T]().Kind()]},
		Fun: *(*func(*fast.Env) T)(pointer(&f)),
	}
}

func (scalar[T]) fromGomacro(t types.Type, e *fast.Expr) value {
	f := e.Fun.(func(*fast.Env) T)
	return computed(t, *(*func(*frame) T)(pointer(&f)))
}

func toGomacro(v value) *fast.Expr { return basicClasses[kind(v.typ)].toGomacro(v) }

// operate returns x op y, of type t, for operands of basic types.
func (c *compiler) operate(t types.Type, op token.Token, x, y value) value {
	if op == token.SHL || op == token.SHR {
		y = c.shiftCount(y)
	}
	if op == token.ADD && is(t, types.IsString) {
		x = guardLength(x)
	}
	if v, ok := fuse(t, op, x, y); ok {
		return v
	}
	result := gomacro().BinaryExpr1(&ast.BinaryExpr{Op: op}, toGomacro(x), toGomacro(y))
	return basicClasses[kind(t)].fromGomacro(t, result)
}

// shiftCount returns y as a uint64, with the runtime's own panic if it is negative.
func (c *compiler) shiftCount(y value) value {
	count := types.Typ[types.Uint64]
	if is(y.typ, types.IsUnsigned) {
		return c.convert(y, count)
	}
	return apply(count, c.convert(y, types.Typ[types.Int64]), func(n int64) uint64 {
		_ = 1 << n
		return uint64(n)
	})
}

func negate(op token.Token, x value) value {
	node, operand := &ast.UnaryExpr{Op: op}, toGomacro(x)
	switch op {
	case token.SUB:
		operand = gomacro().UnaryMinus(node, operand)
	case token.XOR:
		operand = gomacro().UnaryXor(node, operand)
	case token.NOT:
		operand = gomacro().UnaryNot(node, operand)
	}
	return basicClasses[kind(x.typ)].fromGomacro(x.typ, operand)
}

func (c *compiler) binary(e *ast.BinaryExpr) value {
	t := c.typeOf(e)
	switch e.Op {
	case token.LAND, token.LOR:
		return c.inOrder(e, c.logical(e).as(t))
	case token.SHL, token.SHR:
		return c.operate(t, e.Op, c.exprAs(e.X, t), c.count(e.Y))
	}
	x, y := c.expr(e.X), c.expr(e.Y)
	switch {
	case e.Op != token.EQL && e.Op != token.NEQ, kind(x.typ) == kind(y.typ) && is(x.typ, types.IsConstType):
		return c.operate(t, e.Op, x, y)
	case e.Op == token.NEQ:
		return negate(token.NOT, c.equal(x, y)).as(t)
	}
	return c.equal(x, y).as(t)
}

// count lowers the right operand of a shift, which may be any untyped constant.
func (c *compiler) count(e ast.Expr) value {
	if is(c.typeOf(e), types.IsUnsigned) || c.info.Types[e].Value == nil {
		return c.expr(e)
	}
	return c.exprAs(e, types.Typ[types.Uint64])
}

// logical lowers && and ||, whose right side may have calls that must not run.
func (c *compiler) logical(e *ast.BinaryExpr) value {
	x := c.expr(e.X)
	var y value
	calls := c.capture(func() { y = c.expr(e.Y) })
	if len(calls) == 0 {
		return c.operate(boolType, e.Op, x, y)
	}
	result := c.temp(boolType)
	left, right, decisive, at := eval[bool](x), eval[bool](y), e.Op == token.LOR, result.variable
	c.emit(func(fr *frame) flow {
		v := left(fr)
		if v != decisive {
			calls.Run(fr)
			v = right(fr)
		}
		*(*bool)(at.at(fr)) = v
		return machine.Next
	})
	return result
}
