package machine

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

// Slot is a parameter or a result in a frame.
type Slot struct {
	Type   *rtype.Type
	Offset uintptr
}

// Signature says where the functions of one type have their parameters and
// results, and carries calls of that type to and from compiled code. A variadic
// parameter is a slice like any other.
type Signature struct {
	Params, Results []Slot

	machine          *Machine
	layout           Layout
	function, method Function // call compiled code
	reflected        Function // calls a function value made by package reflect
	template         madeFunc
	direct           uintptr // see directEntry
}

// NewSignature returns the signature with the given parameters and results.
func (m *Machine) NewSignature(params, results []*rtype.Type) *Signature {
	s := &Signature{machine: m}
	for _, t := range results {
		s.Results = append(s.Results, Slot{t, s.layout.Add(t)})
	}
	for _, t := range params {
		s.Params = append(s.Params, Slot{t, s.layout.Add(t)})
	}
	s.function.Body, s.method.Body = Block{{Run: s.callCompiled(false)}}, Block{{Run: s.callCompiled(true)}}
	s.function.SetLayout(s.layout)
	s.method.SetLayout(s.layout)
	s.reflected = s.function
	s.reflected.Wrapper = true
	s.direct = directEntry(s.funcType())
	s.template = *(*madeFunc)(funcPointer(reflect.MakeFunc(s.funcType(), nil)))
	return s
}

// Layout returns the start of the frame of a function with this signature.
func (s *Signature) Layout() Layout { return Layout{slices.Clone(s.layout.parts), s.layout.size} }

// funcType returns the type of functions that take leading, then the parameters.
func (s *Signature) funcType(leading ...reflect.Type) reflect.Type {
	var results []reflect.Type
	for _, p := range s.Params {
		leading = append(leading, p.Type.Reflect())
	}
	for _, r := range s.Results {
		results = append(results, r.Type.Reflect())
	}
	return reflect.FuncOf(leading, results, false)
}

// funcPointer returns what a variable that holds the function f contains: a
// pointer to its code's address, which is followed by what it captured.
func funcPointer(f reflect.Value) unsafe.Pointer { return rtype.FromAny(f.Interface()).Word }

// madeFunc is what [reflect.MakeFunc] returns a pointer to.
type madeFunc struct {
	code      uintptr
	receiver  unsafe.Pointer // a stack map, but in a method value its receiver
	argBytes  uintptr
	registers [2]byte
	typ       unsafe.Pointer
	call      func([]reflect.Value) []reflect.Value
}

// closure is a function value made by a cell. Compiled code sees the madeFunc,
// and cell code goes straight to the target.
type closure struct {
	madeFunc
	signature *Signature
	target    Target
}

var (
	fromCompiledCode = codeOf(new(closure).fromCompiled)
	methodValueCode  = reflect.ValueOf(Exit(0)).Method(0).Pointer()
)

func codeOf(f func([]reflect.Value) []reflect.Value) uintptr {
	return **(**uintptr)(unsafe.Pointer(&f))
}

// FuncValue returns t as a Go function value.
func (s *Signature) FuncValue(t Target) unsafe.Pointer {
	c := &closure{s.template, s, t}
	if s.direct == 0 {
		c.call = c.fromCompiled
	} else {
		c.code, c.receiver = s.direct, unsafe.Pointer(c) // which makes it a method value
	}
	return unsafe.Pointer(c)
}

// Target returns what calling the function value f runs.
func (s *Signature) Target(f unsafe.Pointer) Target {
	if f != nil {
		switch code := *(*uintptr)(f); {
		case code == s.direct, code == s.template.code && codeOf((*madeFunc)(f).call) == fromCompiledCode:
			return (*closure)(f).target
		case code == s.template.code, code == methodValueCode:
			return Target{Function: &s.reflected, Env: f}
		}
	}
	return Target{Function: &s.function, Env: f}
}
