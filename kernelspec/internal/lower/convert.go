package lower

import (
	"fmt"
	"go/types"
	"unsafe"

	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

// convert returns t(x). It also serves the conversions that assignment implies.
func (c *compiler) convert(x value, t types.Type) value {
	from, to := kind(x.typ), kind(t)
	const realKinds = types.IsInteger | types.IsFloat
	switch {
	case x.isNil():
		return c.zero(t)
	case types.IsInterface(t):
		return c.toInterface(x, t)
	case from == to && to != types.Invalid:
		return x.as(t)
	case is(x.typ, realKinds) && is(t, realKinds):
		return basicClasses[to].(numberClass).from(x, t)
	case to == types.Complex64:
		return apply(t, x, func(z complex128) complex64 { return complex64(z) })
	case to == types.Complex128:
		return apply(t, x, func(z complex64) complex128 { return complex128(z) })
	case to == types.String:
		return c.toString(x, t)
	case from == types.String && kind(elem(t)) == types.Byte:
		return apply(t, x, func(s string) rtype.Slice { return untyped([]byte(s)) })
	case from == types.String:
		return apply(t, x, func(s string) rtype.Slice { return untyped([]rune(s)) })
	case to == types.Uintptr:
		return apply(t, x, func(p pointer) uintptr { return uintptr(p) })
	case from == types.Uintptr:
		return apply(t, x, func(n uintptr) pointer { return unsafe.Add(nil, n) })
	case isA[*types.Slice](x.typ) && !isA[*types.Slice](t):
		return sliceToArray(x, t)
	}
	return x.as(t)
}

func untyped[T any](s []T) rtype.Slice { return *(*rtype.Slice)(pointer(&s)) }
func typed[T any](s rtype.Slice) []T   { return *(*[]T)(pointer(&s)) }

func (c *compiler) toString(x value, t types.Type) value {
	switch {
	case is(x.typ, types.IsInteger):
		return apply(t, c.convert(x, types.Typ[types.Int64]), func(n int64) string {
			if n != int64(rune(n)) {
				n = -1
			}
			return string(rune(n))
		})
	case kind(elem(x.typ)) == types.Byte:
		return apply(t, x, func(s rtype.Slice) string { return string(typed[byte](s)) })
	}
	return apply(t, x, func(s rtype.Slice) string { return string(typed[rune](s)) })
}

// sliceToArray converts a slice to an array or to a pointer to one.
func sliceToArray(x value, t types.Type) value {
	array, byValue := t.Underlying().(*types.Array)
	if !byValue {
		array = elem(t).Underlying().(*types.Array)
	}
	get, n := eval[rtype.Slice](x), int(array.Len())
	data := func(fr *frame) pointer {
		s := get(fr)
		if s.Len < n {
			panic(runtimeError(fmt.Sprintf("cannot convert slice with length %d to array or pointer to array with length %d", s.Len, n)))
		}
		if byValue && s.Data == nil {
			return pointer(new(struct{}))
		}
		return s.Data
	}
	if byValue {
		return value{typ: t, address: data}
	}
	return computed(t, data)
}

// runtimeError is a [runtime.Error] that the runtime cannot be made to raise itself.
type runtimeError string

func (runtimeError) RuntimeError()   {}
func (e runtimeError) Error() string { return "runtime error: " + string(e) }
