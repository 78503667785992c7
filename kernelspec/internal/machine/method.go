package machine

import (
	"errors"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

// A method table holds bare code addresses, with no room for a closure. So the
// kernel is built with a row of tiny stubs; stub i jumps to the function value
// in stubFuncs[i] and leaves the arguments as they are.

const stubCount = 1 << 17

var (
	stubFuncs   [stubCount]unsafe.Pointer
	stubMethods [stubCount]Method
	stubsUsed   atomic.Int64
	firstStub   = stubAddress()
)

func stubAddress() unsafe.Pointer

// ErrTooManyMethods says that every stub is taken.
var ErrTooManyMethods = errors.New("the kernel has no room for more methods; restart it")

// Method finds what to call, given a frame whose Env is an interface's word.
type Method = func(*Frame) Target

// MethodCode returns machine code that calls m. If byValue is not nil the code
// takes a receiver of that type, and otherwise an interface's word.
func (s *Signature) MethodCode(m Method, byValue *rtype.Type) (unsafe.Pointer, error) {
	i := stubsUsed.Add(1) - 1
	if i >= stubCount {
		return nil, ErrTooManyMethods
	}
	receiver := wordType
	if byValue != nil {
		receiver = byValue.Reflect()
	}
	stubMethods[i] = m
	stubFuncs[i] = funcPointer(reflect.MakeFunc(s.funcType(receiver), func(args []reflect.Value) []reflect.Value {
		return s.byValues(func(th *Thread) Target {
			if byValue == nil {
				return m(&Frame{Thread: th, Env: args[0].UnsafePointer()})
			}
			word := rtype.New(byValue)
			byValue.At(word).Set(args[0])
			return m(&Frame{Thread: th, Env: word})
		}, args[1:])
	}))
	return unsafe.Add(firstStub, i*stubSize), nil
}

// MethodTarget returns what calling a method's code with an interface's word runs.
func (s *Signature) MethodTarget(fr *Frame, code, word unsafe.Pointer) Target {
	if i := (uintptr(code) - uintptr(firstStub)) / stubSize; i < stubCount {
		own := fr.Env
		fr.Env = word
		t := stubMethods[i](fr)
		fr.Env = own
		return t
	}
	return Target{&s.method, word, standInFor(code)}
}
