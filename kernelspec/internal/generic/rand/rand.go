// Package rand stands in for the generic functions of math/rand/v2.
package rand

import "math/rand/v2"

// N returns a random number from 0 up to but not including n.
func N[Int ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](n Int) Int {
	if n <= 0 {
		panic("invalid argument to N")
	}
	return Int(rand.Uint64N(uint64(n)))
}
