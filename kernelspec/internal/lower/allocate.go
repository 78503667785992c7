package lower

import (
	"go/types"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

// storable returns the descriptor of a type of which a variable is to be made.
func (c *compiler) storable(t types.Type) *rtype.Type {
	descriptor := c.rtype(t)
	if err := machine.CheckAllocation(1, descriptor.Size); err != nil {
		c.refuse(err.Error())
	}
	return descriptor
}

// allocate is new(t).
func (c *compiler) allocate(t types.Type) value {
	descriptor := c.storable(t)
	return computed(types.NewPointer(t), func(*frame) pointer { return rtype.New(descriptor) })
}

// reserve stops the cell if n values cannot fit in memory. The runtime would end
// the process.
func reserve(fr *frame, n int, size uintptr) {
	if err := machine.CheckAllocation(n, size); err != nil {
		fr.Thread.Abort(err)
	}
}

// guardLength stops a string that doubles in a loop before it fills the memory.
func guardLength(s value) value {
	get := eval[string](s)
	return computed(s.typ, func(fr *frame) string {
		text := get(fr)
		reserve(fr, len(text), 2)
		return text
	})
}

// addressable reports whether the runtime would try to allocate n values.
func addressable(n int, size uintptr) bool {
	const maxAlloc = 1 << 48
	high, low := bits.Mul(uint(n), uint(size))
	return n >= 0 && high == 0 && low <= maxAlloc
}

func makeSlice(fr *frame, element *rtype.Type, length, capacity int) rtype.Slice {
	if !addressable(length, element.Size) {
		panic(runtimeError("makeslice: len out of range"))
	}
	if capacity < length || !addressable(capacity, element.Size) {
		panic(runtimeError("makeslice: cap out of range"))
	}
	reserve(fr, capacity, element.Size)
	return rtype.Slice{Data: rtype.NewArray(element, capacity), Len: length, Cap: capacity}
}

func (c *compiler) make(t types.Type, args []value) value {
	if len(args) == 0 {
		args = []value{fixed(intType, 0)}
	}
	size, element := eval[int](c.convert(args[0], intType)), c.rtype(elem(t))
	switch u := t.Underlying().(type) {
	case *types.Map:
		descriptor, entry := c.rtype(t).Reflect(), c.rtype(u.Key()).Size+element.Size+1
		return computed(t, func(fr *frame) pointer {
			hint := size(fr)
			if hint < 0 || machine.CheckAllocation(hint, 2*entry) != nil {
				hint = 0
			}
			return reflect.MakeMapWithSize(descriptor, hint).UnsafePointer()
		})
	case *types.Chan:
		descriptor := reflect.ChanOf(reflect.BothDir, element.Reflect())
		return computed(t, func(fr *frame) pointer {
			n := size(fr)
			if !addressable(n, element.Size) {
				return reflect.ValueOf(make(chan byte, min(n, -1))).UnsafePointer() // panics
			}
			reserve(fr, n, element.Size)
			return reflect.MakeChan(descriptor, n).UnsafePointer()
		})
	}
	if len(args) == 1 {
		return computed(t, func(fr *frame) rtype.Slice {
			n := size(fr)
			return makeSlice(fr, element, n, n)
		})
	}
	capacity := eval[int](c.convert(args[1], intType))
	return computed(t, func(fr *frame) rtype.Slice { return makeSlice(fr, element, size(fr), capacity(fr)) })
}

func grow(fr *frame, s rtype.Slice, element *rtype.Type, n int) rtype.Slice {
	if s.Len+n > s.Cap {
		reserve(fr, s.Len+max(n, s.Len/4), element.Size)
	}
	return s.Grow(element, n)
}

func (c *compiler) append(s value, more []value, spread bool) value {
	t, element, get := s.typ, c.rtype(elem(s.typ)), eval[rtype.Slice](s)
	if spread && !more[0].isNil() {
		tail := eval[rtype.Slice](sliceOrBytes(more[0]))
		return c.settle(computed(t, func(fr *frame) rtype.Slice {
			head, tail := get(fr), tail(fr)
			if tail.Len == 0 {
				return head
			}
			whole := grow(fr, head, element, tail.Len)
			rtype.Copy(element, rtype.Slice{Data: at(&whole, head.Len, element.Size), Len: tail.Len}, tail)
			return whole
		}))
	}
	if spread || len(more) == 0 {
		return s
	}
	for i, v := range more {
		more[i] = c.settle(c.convert(v, elem(t)))
	}
	n := len(more)
	whole := c.settle(computed(t, func(fr *frame) rtype.Slice { return grow(fr, get(fr), element, n) }))
	offset := whole.variable.offset
	for i, v := range more {
		c.store(value{typ: v.typ, address: func(fr *frame) pointer {
			s := (*rtype.Slice)(fr.At(offset))
			return unsafe.Add(s.Data, uintptr(s.Len-n+i)*element.Size)
		}}, v)
	}
	return whole
}
