package rtype

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
)

// CheckRuntime returns an error if the kernel was built by a release of Go that
// lays descriptors out otherwise than this package expects.
func CheckRuntime() error { return checkRuntime() }

var checkRuntime = sync.OnceValue(func() error {
	type (
		number   int
		array    [1]int
		channel  chan int
		function func()
		iface    interface{ M() }
		mapping  map[int]int
		slice    []int
		record   struct{ A int }
	)
	// Their package's path comes right after the part that differs by kind.
	want := From(reflect.TypeFor[number]()).uncommon().pkgPath
	same := From(reflect.TypeFor[*int]()).Direct() && !From(reflect.TypeFor[int]()).Direct()
	for _, p := range []any{new(array), new(channel), new(function), new(iface), new(mapping), new(slice), new(record)} {
		same = same && From(reflect.TypeOf(p).Elem()).uncommon().pkgPath == want
	}
	if !same {
		return fmt.Errorf("a kernel built with %s cannot run cells; build it with GOTOOLCHAIN=go1.26.8", runtime.Version())
	}
	return nil
})
