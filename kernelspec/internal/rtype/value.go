package rtype

import (
	"reflect"
	"runtime"
	"unsafe"
)

// Slice is a slice of any element type, as it lies in memory.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// Grow returns s lengthened by n elements, which the caller must then set.
func (s Slice) Grow(elem *Type, n int) Slice {
	if uint(s.Len+n) > uint(s.Cap) {
		return growslice(s.Data, s.Len+n, s.Cap, n, elem)
	}
	s.Len += n
	return s
}

// Interface is a value of any interface type, as it lies in memory.
type Interface struct {
	Table unsafe.Pointer // a *Type if the interface has no methods, else a *MethodTable
	Word  unsafe.Pointer // see [Type.Direct]
}

// Any returns i, which must be of an interface type without methods.
func (i Interface) Any() any { return *(*any)(unsafe.Pointer(&i)) }

// FromAny is the inverse of [Interface.Any].
func FromAny(v any) Interface { return *(*Interface)(unsafe.Pointer(&v)) }

// MethodTable holds the methods by which a concrete type implements an interface.
type MethodTable struct {
	iface, Concrete *Type
	_               uint32
	code            [1]uintptr
}

// Code returns the code of method i, counted in the order of [Methods].
func (m *MethodTable) Code(i int) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(&m.code), uintptr(i)*unsafe.Sizeof(m.code)))
}

func (t *Type) hasMethodTable() bool { return len(as[interfaceType](t).methods) > 0 }

// TableFor returns the [Interface.Table] of a concrete value in the interface
// type t, or nil if concrete is nil or does not implement t.
func (t *Type) TableFor(concrete *Type) unsafe.Pointer {
	if concrete == nil {
		return nil
	}
	if !t.hasMethodTable() {
		return unsafe.Pointer(concrete.Latest())
	}
	if table := getitab(t.Latest(), concrete.Latest(), true); table != nil || !Renewed() {
		return unsafe.Pointer(table)
	}
	return unsafe.Pointer(getitab(t, concrete, true)) // from before a method changed its signature
}

// Dynamic returns the type of the value in i, which is of the interface type t.
func (t *Type) Dynamic(i Interface) *Type {
	if i.Table != nil && t.hasMethodTable() {
		return (*MethodTable)(i.Table).Concrete.Latest()
	}
	return (*Type)(i.Table).Latest()
}

// FailAssertion panics as the runtime does when a value of the interface type t
// holds a have, which may be nil, and is asserted to be a want.
func (t *Type) FailAssertion(have, want *Type) {
	if want.Kind() == reflect.Interface {
		if t = nil; have != nil {
			getitab(want.Latest(), have, false) // panics, naming the missing method
		}
	}
	failure := &struct {
		iface, have, want *Type
		missingMethod     string
	}{iface: t, have: have, want: want}
	panic((*runtime.TypeAssertionError)(unsafe.Pointer(failure)))
}

// Clone returns a copy of the value at p.
func (t *Type) Clone(p unsafe.Pointer) unsafe.Pointer {
	clone := New(t)
	Move(t, clone, p)
	return clone
}

// At returns the variable of type t at p. It is reflect.NewAt(t, p).Elem(),
// without the search for the pointer type.
func (t *Type) At(p unsafe.Pointer) reflect.Value {
	const indirect, addressable = 1 << 7, 1 << 8
	v := struct {
		typ  *Type
		ptr  unsafe.Pointer
		flag uintptr
	}{t, p, uintptr(t.kind) | indirect | addressable}
	return *(*reflect.Value)(unsafe.Pointer(&v))
}
