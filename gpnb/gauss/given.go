package gauss

import (
	"errors"
	"fmt"
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Marginal returns the distribution of the named variables alone, in that order.
func (n *Normal) Marginal(names ...string) (*Normal, error) {
	index, err := condition.Index(n.names, names...)
	if err != nil {
		return nil, fmt.Errorf("gauss: %w", err)
	}
	return n.marginal(index), nil
}

func (n *Normal) marginal(index []int) *Normal {
	cov := linalg.NewMatrix(len(index), len(index))
	condition.Pick(cov, n.cov, index, index)
	return n.over(index, condition.Take(n.mean, index), cov)
}

// Given returns the distribution of the other variables b once the variables a
// are known to have the values v:
//
//	N(μb + ΣbaΣaa⁻¹(a − μa), Σbb − ΣbaΣaa⁻¹Σab).
//
// If some of the variables a determine another, its value must agree with theirs.
func (n *Normal) Given(v Values) (*Normal, error) {
	a, values, err := condition.Values(n.names, v)
	switch {
	case err != nil:
		return nil, fmt.Errorf("gauss: %w", err)
	case len(a) == 0:
		return n, nil
	case len(a) == len(n.names):
		return nil, errors.New("gauss: every variable is given, so none is left to describe")
	}
	free := n.marginal(a).root().Free
	others, err := n.given(condition.Take(a, free), condition.Take(values, free))
	if err != nil {
		return nil, err
	}
	var b []int
	for i, name := range others.names {
		value, stated := v[name]
		if !stated {
			b = append(b, i)
		} else if must := others.mean[i]; math.Abs(value-must) > 1e-6*math.Sqrt(others.scale[i])+1e-12*math.Abs(must) {
			return nil, fmt.Errorf("gauss: %q cannot be %v: the distribution and the other values fix it at %.8g", name, value, must)
		}
	}
	return others.marginal(b), nil
}

// given conditions on variables of which none determines another.
func (n *Normal) given(a []int, values []float64) (*Normal, error) {
	b := condition.Rest(len(n.names), a)
	r := condition.NewRegression(len(a), len(b))
	if err := r.Set(n.cov, a, b); err != nil {
		return nil, fmt.Errorf("gauss: the given variables nearly determine each other; leave one out: %w", err)
	}
	linalg.AddScaled(values, -1, condition.Take(n.mean, a))
	mean := condition.Take(n.mean, b)
	r.Mean(mean, values)
	return n.over(b, mean, r.Cov), nil
}
