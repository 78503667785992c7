// Package cmp stands in for the generic functions of the standard package.
package cmp

import "cmp"

// Compare orders two values, with NaN first and equal to itself.
func Compare[T cmp.Ordered](x, y T) int {
	switch {
	case Less(x, y):
		return -1
	case Less(y, x):
		return 1
	}
	return 0
}

// Less reports whether x comes before y.
func Less[T cmp.Ordered](x, y T) bool { return x < y || isNaN(x) && !isNaN(y) }

func isNaN[T cmp.Ordered](x T) bool {
	same := x
	return x != same
}

// Or returns the first value that is not zero.
func Or[T comparable](vals ...T) (zero T) {
	for _, v := range vals {
		if v != zero {
			return v
		}
	}
	return zero
}
