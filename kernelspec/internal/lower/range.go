package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// bodyFunc lowers the body of a range loop, given what each iteration yields.
type bodyFunc func(yielded ...value) *loopBody

func (c *compiler) rangeStmt(s *ast.RangeStmt, label string) {
	x := c.expr(s.X)
	var names []ast.Expr
	if s.Value != nil && !isBlank(s.Value) {
		names = []ast.Expr{s.Key, s.Value}
	} else if s.Key != nil {
		names = []ast.Expr{s.Key}
	}
	body := func(yielded ...value) *loopBody {
		if key := c.unchangedKey(s); key != nil && yielded[0].isLocal() {
			c.locals[key] = local(c.subst.apply(key.Type()), yielded[0].variable.offset) // it needs no copy
			names, yielded = names[1:], yielded[1:]
		}
		return c.loopBody(s.Body, label, func() { c.assignAll(c.targets(names), yielded[:len(names)]) })
	}
	switch x.typ.Underlying().(type) {
	case *types.Signature:
		c.rangeFunc(x, body)
	case *types.Map:
		c.rangeMap(x, body)
	case *types.Chan:
		c.rangeChan(x, body)
	case *types.Basic:
		if is(x.typ, types.IsString) {
			c.rangeString(x, body)
		} else {
			c.rangeInt(x, func(i value) *loopBody { return body(i) })
		}
	default:
		if len(names) < 2 {
			if isA[*types.Array](x.typ) && c.lastCallIn(s.X).IsValid() {
				c.discard(x)
			}
			c.rangeInt(c.length(x, false), func(i value) *loopBody { return body(i) })
			return
		}
		x = c.settle(x)
		c.rangeInt(c.length(x, false), func(i value) *loopBody { return body(i, c.index(x, i)) })
	}
}

// unchangedKey returns the first variable that a loop declares, if it is a number
// that only the loop sets.
func (c *compiler) unchangedKey(s *ast.RangeStmt) *types.Var {
	name, _ := s.Key.(*ast.Ident)
	key, _ := c.info.Defs[name].(*types.Var)
	if key == nil || c.escaping[key] || !is(c.subst.apply(key.Type()), types.IsInteger) {
		return nil
	}
	for n := range ast.Preorder(s.Body) {
		var targets []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.RangeStmt:
			targets = []ast.Expr{n.Key, n.Value}
		}
		for _, e := range targets {
			if name, ok := ast.Unparen(e).(*ast.Ident); ok && c.info.Uses[name] == key {
				return nil
			}
		}
	}
	return key
}

func isBlank(e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	return ok && name.Name == "_"
}

func (c *compiler) rangeInt(n value, body func(i value) *loopBody) {
	n = c.settle(n)
	i := c.temp(n.typ)
	c.store(i, c.zero(n.typ))
	if kind(n.typ) == types.Int {
		c.countUp(i, n, false, body(i))
		return
	}
	c.while(eval[bool](c.operate(boolType, token.LSS, i, n)), body(i),
		c.capture(func() { c.update(i, token.ADD, c.constant(constant.MakeInt64(1), n.typ)) }))
}

func (c *compiler) rangeString(x value, body bodyFunc) {
	get, index, char := eval[string](x), c.temp(intType), c.temp(runeType)
	loop, indexAt, charAt := body(index, char), index.variable, char.variable
	c.emit(func(fr *frame) flow {
		for i, r := range get(fr) {
			*(*int)(indexAt.at(fr)), *(*rune)(charAt.at(fr)) = i, r
			if f := loop.Run(fr); loop.ends(f) {
				return loop.after(f)
			}
			fr.Thread.Poll()
		}
		return machine.Next
	})
}

func (c *compiler) rangeMap(x value, body bodyFunc) {
	t := x.typ.Underlying().(*types.Map)
	k, v := c.temp(t.Key()), c.temp(t.Elem())
	m, key, element := c.reflected(c.settle(x)), c.reflected(k), c.reflected(v)
	loop := body(k, v)
	c.emit(func(fr *frame) flow {
		var entries reflect.MapIter
		table := m(fr)
		for entries.Reset(table); machine.MapNext(&entries, table); fr.Thread.Poll() {
			key(fr).SetIterKey(&entries)
			element(fr).SetIterValue(&entries)
			if f := loop.Run(fr); loop.ends(f) {
				return loop.after(f)
			}
		}
		return machine.Next
	})
}

func (c *compiler) rangeChan(x value, body bodyFunc) {
	x = c.settle(x)
	var received []value
	open := c.condition(func() value {
		received = c.receive(x)
		return received[1]
	})
	c.while(open, body(received[0]), nil)
}

// iteration is the state of one loop over a function.
type iteration struct {
	frame *frame
	flow  flow
	over  runtimeError // why yield must not be called now, if it must not
}

const (
	afterFalse runtimeError = "range function continued iteration after function for loop body returned false"
	afterPanic runtimeError = "range function continued iteration after loop body panic"
	afterExit  runtimeError = "range function continued iteration after whole loop exit"
	lostPanic  runtimeError = "range function recovered a loop body panic and did not resume panicking"
)

// rangeFunc calls x with a yield function that runs the body in the loop's own
// frame, so that return, defer and the branch statements need no translation.
func (c *compiler) rangeFunc(x value, body bodyFunc) {
	iterator := c.indirect(x)
	t := iterator.signature.Params().At(0).Type().Underlying().(*types.Signature)
	signature := c.signature(t)
	var yielded []value
	var deliver machine.Transfer
	for i, slot := range signature.Params {
		v := c.temp(t.Params().At(i).Type())
		yielded = append(yielded, v)
		c.move(&deliver, v.variable.offset, local(v.typ, slot.Offset))
	}
	loop, more := body(yielded...), signature.Results[0].Offset
	yield := &machine.Function{Wrapper: true, Body: block{{Run: func(call *frame) flow {
		it := (*iteration)(call.Env)
		if it.over != "" {
			panic(it.over)
		}
		it.over = afterPanic
		deliver.Run(call, it.frame)
		it.frame.Thread = call.Thread // the iterator may yield from another goroutine
		f := loop.Run(it.frame)
		if it.over = ""; loop.ends(f) {
			it.flow, it.over = loop.after(f), afterFalse
		}
		*(*bool)(call.At(more)) = it.over == ""
		return machine.Next
	}}}}
	yield.SetLayout(signature.Layout())

	arg := c.temp(t)
	call, argAt := c.prepare(iterator, []value{arg}), arg.variable
	c.emit(func(fr *frame) flow {
		th, it := fr.Thread, &iteration{frame: fr}
		defer func() { fr.Thread, it.over = th, afterExit }()
		*(*pointer)(argAt.at(fr)) = signature.FuncValue(machine.Target{Function: yield, Env: pointer(it)})
		callee := call.Frame(fr)
		th.Call(callee)
		th.Release(callee)
		if it.over == afterPanic {
			panic(lostPanic)
		}
		return it.flow
	})
}
