package cov

import (
	"fmt"
	"slices"
)

// Scale returns variance·k, whose paths are √variance times as large. It panics
// unless variance is positive.
func (k Kernel) Scale(variance float64) Kernel {
	positive("Scale", "the variance", variance)
	return Kernel(k.tree().Scale(variance))
}

// Plus returns k + other, whose paths are the sums of independent paths of each.
func (k Kernel) Plus(other Kernel) Kernel { return Kernel(k.tree().Plus(other.tree())) }

// Times returns k·other, under which two points are alike only if they are alike
// under both. The product has one "sd", since data could not tell two apart.
func (k Kernel) Times(other Kernel) Kernel { return Kernel(k.tree().Times(other.tree())) }

// Sum returns the sum of kernels.
func Sum(first Kernel, others ...Kernel) Kernel {
	for _, k := range others {
		first = first.Plus(k)
	}
	return first
}

// Product returns the product of kernels.
func Product(first Kernel, others ...Kernel) Kernel {
	for _, k := range others {
		first = first.Times(k)
	}
	return first
}

// On returns k reading only the named columns, in that order. Parts of k that
// already have their columns keep them. It panics if no column is named, or one twice.
func (k Kernel) On(columns ...string) Kernel {
	if distinct := slices.Compact(slices.Sorted(slices.Values(columns))); len(columns) == 0 || len(distinct) < len(columns) {
		panic(fmt.Sprintf("cov.On: name at least one column, and each once; got %q", columns))
	}
	return Kernel(k.tree().On(columns))
}

// Named returns k under a name, by which it is known as a term of a sum, and
// which prefixes its parameters: "trend.length".
func (k Kernel) Named(name string) Kernel { return Kernel(k.tree().Named(name)) }
