package search

import (
	"math"
	"math/bits"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// keys returns a number for each row of x that is the same for rows that agree in some columns, rounding error aside.
func keys(x *table.Table, names []string) []uint64 {
	keys := make([]uint64, x.Len())
	for _, name := range names {
		if x.Kind(name) != table.Label {
			for i, v := range x.View(name) {
				keys[i] = mix(keys[i], math.Float64bits(tidy(v)))
			}
			continue
		}
		for i, label := range x.Labels(name) {
			for j := range len(label) {
				keys[i] = mix(keys[i], uint64(label[j]))
			}
			keys[i] = mix(keys[i], math.MaxUint64)
		}
	}
	return keys
}

func mix(key, value uint64) uint64 {
	high, low := bits.Mul64(key^value, 0x9e3779b97f4a7c15)
	return high ^ low + 1
}

// tidy returns v to 13 or 14 decimal digits, and 0 for −0. So 3 × 0.1 becomes 0.3.
func tidy(v float64) float64 {
	exponent := int(math.Float64bits(v)>>52&0x7ff) - 1022
	places := 13 - exponent*315653>>20 // that is log₁₀ 2
	if places < 0 {
		return math.RoundToEven(v/math.Pow10(-places)) * math.Pow10(-places)
	}
	scale := math.Pow10(min(places, 308))
	return math.RoundToEven(v*scale)/scale + 0
}

// keySet holds keys, which are already hashes, several times as fast as a map does.
type keySet []uint64

func newKeySet(room int) keySet { return make(keySet, 2<<bits.Len(uint(room))) }

// add reports whether the key is new.
func (s keySet) add(key uint64) bool {
	key = max(key, 1) // 0 marks a free place
	for i := mix(key, 0); ; i++ {
		if place := &s[i&uint64(len(s)-1)]; *place == 0 || *place == key {
			isNew := *place == 0
			*place = key
			return isNew
		}
	}
}
