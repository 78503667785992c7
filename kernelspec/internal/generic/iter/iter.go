// Package iter stands in for the generic functions of the standard package.
// It rests on one compiled instance, iter.Pull[any].
package iter

import "iter"

// Pull turns a sequence into a function that gives its next value.
func Pull[V any](seq iter.Seq[V]) (next func() (V, bool), stop func()) {
	var current V
	advance, stop := iter.Pull[any](func(yield func(any) bool) {
		seq(func(v V) bool {
			current = v
			return yield(nil)
		})
	})
	return func() (v V, ok bool) {
		if _, ok = advance(); ok {
			v = current
		}
		return v, ok
	}, stop
}

// Pull2 is [Pull] for a sequence of pairs.
func Pull2[K, V any](seq iter.Seq2[K, V]) (next func() (K, V, bool), stop func()) {
	var key K
	nextValue, stop := Pull(func(yield func(V) bool) {
		seq(func(k K, v V) bool {
			key = k
			return yield(v)
		})
	})
	return func() (k K, v V, ok bool) {
		if v, ok = nextValue(); ok {
			k = key
		}
		return k, v, ok
	}, stop
}
