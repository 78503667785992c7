package rtype

import "unsafe"

// The runtime exports these for package reflect, and keeps them for others who
// link to them (go.dev/issue/67401). They need no linker flag.

//go:linkname register reflect.addReflectOff
func register(p unsafe.Pointer) offset

//go:linkname resolveName reflect.resolveNameOff
func resolveName(in *Type, off offset) *byte

//go:linkname resolveText reflect.resolveTextOff
func resolveText(in *Type, off offset) unsafe.Pointer

//go:linkname compiledTypes reflect.typesByString
func compiledTypes(s string) []*Type

//go:linkname getitab runtime.getitab
func getitab(iface, concrete *Type, canFail bool) *MethodTable

//go:linkname growslice runtime.growslice
func growslice(old unsafe.Pointer, newLen, oldCap, added int, elem *Type) Slice

// New allocates a zero value of t.
//
//go:linkname New reflect.unsafe_New
func New(t *Type) unsafe.Pointer

// NewArray allocates n zero values of t.
//
//go:linkname NewArray reflect.unsafe_NewArray
func NewArray(t *Type, n int) unsafe.Pointer

// Move copies a value of t.
//
//go:linkname Move reflect.typedmemmove
//go:noescape
func Move(t *Type, to, from unsafe.Pointer)

// Clear zeroes a value of t.
//
//go:linkname Clear reflect.typedmemclr
//go:noescape
func Clear(t *Type, p unsafe.Pointer)

// Copy is the built-in copy, for slices of elem.
//
//go:linkname Copy reflect.typedslicecopy
//go:noescape
func Copy(elem *Type, to, from Slice) int

// MapLookup returns the address of m[*key], or nil if there is no such entry.
//
//go:linkname MapLookup reflect.mapaccess
//go:noescape
func MapLookup(t *Type, m, key unsafe.Pointer) unsafe.Pointer

// MapEntry returns the address of m[*key], which it adds if need be.
//
//go:linkname MapEntry runtime.mapassign
func MapEntry(t *Type, m, key unsafe.Pointer) unsafe.Pointer

// MapDelete is the built-in delete.
//
//go:linkname MapDelete reflect.mapdelete
//go:noescape
func MapDelete(t *Type, m, key unsafe.Pointer)

// MapLen is the built-in len, for maps.
//
//go:linkname MapLen reflect.maplen
//go:noescape
func MapLen(m unsafe.Pointer) int
