package lower

import (
	"go/ast"
	"go/types"
	"unsafe"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

const (
	wordOffset = unsafe.Offsetof(rtype.Interface{}.Word)
	lenOffset  = unsafe.Offsetof(rtype.Slice{}.Len) // of a string too
	capOffset  = unsafe.Offsetof(rtype.Slice{}.Cap)
)

// element is slice[index], where index is an int.
type element struct{ slice, index value }

func (e *element) ofVariables() bool { return e != nil && e.slice.isVariable() && e.index.isVariable() }

// entry is table[key].
type entry struct{ table, key value }

// index returns x[i].
func (c *compiler) index(x, i value) value {
	if m, ok := x.typ.Underlying().(*types.Map); ok {
		return c.mapIndex(x, c.convert(i, m.Key()))
	}
	i = c.convert(i, intType)
	var v value
	switch t := x.typ.Underlying().(type) {
	case *types.Pointer:
		return c.index(c.deref(x), i)
	case *types.Array:
		base, index, n, size := c.addressOf(x), eval[int](i), int(t.Len()), c.rtype(t.Elem()).Size
		v = value{typ: t.Elem(), inFrame: x.inFrame, pin: func() value { return c.index(pinned(x), c.settle(i)) }}
		v.address = func(fr *frame) pointer { return at(&rtype.Slice{Data: base(fr), Len: n}, index(fr), size) }
	case *types.Slice:
		v = value{typ: t.Elem(), element: &element{x, i}, pin: func() value { return c.index(c.settle(x), c.settle(i)) }}
		v.address = v.element.address(c.rtype(t.Elem()).Size)
	default:
		s, index := eval[string](x), eval[int](i)
		v = computed(byteType, func(fr *frame) byte { return s(fr)[index(fr)] })
	}
	return v
}

// at returns &s[i], or panics as the runtime does.
func at(s *rtype.Slice, i int, size uintptr) pointer {
	_ = (*(*[]struct{})(pointer(s)))[i]
	return unsafe.Add(s.Data, uintptr(i)*size)
}

func (e *element) address(size uintptr) func(*frame) pointer {
	s, i := e.slice.variable, e.index.variable
	if e.ofVariables() {
		return func(fr *frame) pointer { return at((*rtype.Slice)(s.at(fr)), *(*int)(i.at(fr)), size) }
	}
	slice, index := eval[rtype.Slice](e.slice), eval[int](e.index)
	return func(fr *frame) pointer {
		s := slice(fr)
		return at(&s, index(fr), size)
	}
}

// loadElement reads an element in one step where its operands are variables, as
// in x[i] and a[i][j]. Numerical loops spend most of their time here.
func loadElement[T any](e *element) func(*frame) T {
	s, i := e.slice.variable, e.index.variable
	switch row := e.slice.element; {
	case e.ofVariables():
		return func(fr *frame) T { return (*(*[]T)(s.at(fr)))[*(*int)(i.at(fr))] }
	case e.slice.isVariable():
		index := eval[int](e.index)
		return func(fr *frame) T { return (*(*[]T)(s.at(fr)))[index(fr)] }
	case e.index.isVariable() && row.ofVariables():
		rows, r := row.slice.variable, row.index.variable
		return func(fr *frame) T { return (*(*[][]T)(rows.at(fr)))[*(*int)(r.at(fr))][*(*int)(i.at(fr))] }
	}
	slice, index := eval[rtype.Slice](e.slice), eval[int](e.index)
	return func(fr *frame) T {
		s := slice(fr)
		return (*(*[]T)(pointer(&s)))[index(fr)]
	}
}

func (c *compiler) mapIndex(m, key value) value {
	lookup, zero := c.lookup(m, key), c.zero(elem(m.typ)).variable.fixed
	return value{
		typ: elem(m.typ), entry: &entry{m, key},
		pin: func() value { return c.mapIndex(c.settle(m), c.settle(key)) },
		address: func(fr *frame) pointer {
			if p := lookup(fr); p != nil {
				return p
			}
			return zero
		},
	}
}

func (c *compiler) lookup(m, key value) func(*frame) pointer {
	t, table, k := c.rtype(m.typ), eval[pointer](m), c.addressOf(key)
	return func(fr *frame) pointer { return machine.MapLookup(t, table(fr), k(fr)) }
}

// tryMapIndex returns v, ok of an entry.
func (c *compiler) tryMapIndex(e *entry) []value {
	t := elem(e.table.typ)
	found := c.settle(computed(pointerType, c.lookup(e.table, e.key)))
	p, zero := eval[pointer](found), c.zero(t).variable.fixed
	v := value{typ: t, address: func(fr *frame) pointer {
		if p := p(fr); p != nil {
			return p
		}
		return zero
	}}
	return []value{c.settle(v), computed(boolType, func(fr *frame) bool { return p(fr) != nil })}
}

// slice lowers x[low:high:limit].
func (c *compiler) slice(e *ast.SliceExpr) value {
	x, t := c.expr(e.X), c.typeOf(e)
	bound := func(e ast.Expr) func(*frame) int {
		if e == nil {
			return nil
		}
		return eval[int](c.exprAs(e, intType))
	}
	low, high, limit := bound(e.Low), bound(e.High), bound(e.Max)
	or := func(fr *frame, bound func(*frame) int, otherwise int) int {
		if bound == nil {
			return otherwise
		}
		return bound(fr)
	}
	if is(t, types.IsString) {
		get := eval[string](x)
		return computed(t, func(fr *frame) string {
			s := get(fr)
			return s[or(fr, low, 0):or(fr, high, len(s))]
		})
	}
	get, size, array := eval[rtype.Slice](c.asSlice(x)), c.rtype(elem(t)).Size, !isA[*types.Slice](x.typ)
	return computed(t, func(fr *frame) rtype.Slice {
		s := get(fr)
		i, j := or(fr, low, 0), or(fr, high, s.Len)
		// Slicing something of the same extent raises the runtime's own panics.
		extent := typed[struct{}](s)
		if limit != nil {
			extent = extent[i:j:limit(fr)]
		} else {
			if array {
				_ = (*(*string)(pointer(&s)))[:j]
			}
			extent = extent[i:j]
		}
		if cap(extent) > 0 {
			s.Data = unsafe.Add(s.Data, uintptr(i)*size)
		}
		return rtype.Slice{Data: s.Data, Len: len(extent), Cap: cap(extent)}
	})
}

// asSlice returns x[:] of a slice, an array variable or a pointer to an array.
func (c *compiler) asSlice(x value) value {
	switch t := x.typ.Underlying().(type) {
	case *types.Pointer:
		return c.asSlice(c.deref(x))
	case *types.Array:
		n := int(t.Len())
		return apply(types.NewSlice(t.Elem()), c.reference(x), func(p pointer) rtype.Slice { return rtype.Slice{Data: p, Len: n, Cap: n} })
	}
	return x
}
