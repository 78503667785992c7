// Package reflect stands in for the generic functions of the standard package.
package reflect

import "reflect"

// TypeFor returns the type T.
func TypeFor[T any]() reflect.Type { return reflect.TypeOf(new(T)).Elem() }

// TypeAssert asserts that v holds a T.
func TypeAssert[T any](v reflect.Value) (T, bool) {
	t, ok := v.Interface().(T)
	return t, ok
}
