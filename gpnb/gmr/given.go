package gmr

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Marginal returns the mixture over the named variables alone, in that order.
func (m *Mixture) Marginal(names ...string) (*Mixture, error) {
	index, err := m.indices(names...)
	if err != nil {
		return nil, err
	}
	parts := make([]part, len(m.parts))
	for k, p := range m.parts {
		cov := linalg.NewMatrix(len(index), len(index))
		condition.Pick(cov, p.cov, index, index)
		if parts[k], err = newPart(p.logWeight, condition.Take(p.mean, index), cov); err != nil {
			return nil, err
		}
	}
	return &Mixture{names: slices.Clone(names), parts: parts, source: m.source, conditions: m.conditions, logGiven: m.logGiven}, nil
}

// Given returns the mixture over the other variables once some are known. Each
// component is conditioned as a Gaussian, and its weight is multiplied by its
// density at the values. [Mixture.Outside] says whether they lie outside the data.
func (m *Mixture) Given(v Values) (*Mixture, error) {
	if len(v) == 0 {
		return m, nil
	}
	if _, err := m.indices(slices.Sorted(maps.Keys(v))...); err != nil {
		return nil, err
	}
	a, values, err := condition.Values(m.names, v)
	if err != nil {
		return nil, fmt.Errorf("gmr: %w", err)
	}
	if len(a) == len(m.names) {
		return nil, errors.New("gmr: every variable is given, so none is left to describe; LogDensity gives the density at a point")
	}
	parts, logDensity, err := conditioned(m.parts, a, values)
	if err != nil {
		return nil, err
	}
	conditions := maps.Clone(v)
	maps.Copy(conditions, m.conditions)
	names := condition.Take(m.names, condition.Rest(len(m.names), a))
	return &Mixture{names: names, parts: parts, source: m.source, conditions: conditions, logGiven: m.logGiven + logDensity}, nil
}

// conditioned returns the parts over the other variables given those at a, and the log density of the values.
func conditioned(parts []part, a []int, values []float64) ([]part, float64, error) {
	if len(a) == 0 {
		return parts, 0, nil
	}
	b := condition.Rest(len(parts[0].mean), a)
	given, logWeights := make([]part, len(parts)), make([]float64, len(parts))
	for k, p := range parts {
		r := condition.NewRegression(len(a), len(b))
		if r.Set(p.cov, a, b) != nil {
			return nil, 0, errSingular
		}
		mean, residual := condition.Take(p.mean, b), slices.Clone(values)
		floats.Sub(residual, condition.Take(p.mean, a))
		r.Mean(mean, residual)
		logWeights[k] = p.logWeight + condition.On(r.U, residual).LogDensity()
		var err error
		if given[k], err = newPart(0, mean, r.Cov); err != nil {
			return nil, 0, err
		}
	}
	logDensity := normalise(logWeights)
	if !condition.Finite(logDensity) {
		return nil, 0, fmt.Errorf("gmr: the values %v are too far from every component for their density to be computed", values)
	}
	for k := range given {
		given[k].logWeight = logWeights[k]
	}
	return given, logDensity, nil
}

// normalise shifts log weights so that the weights sum to one, and returns the
// shift. The largest goes first, or a large one would swallow the digits of the sum.
func normalise(logWeights []float64) float64 {
	top := slices.Max(logWeights)
	floats.AddConst(-top, logWeights)
	rest := floats.LogSumExp(logWeights)
	floats.AddConst(-rest, logWeights)
	return top + rest
}

// LogDensityOfGiven returns the log density of all the [Mixture.Conditions] under
// the mixture before any was given. With no conditions it is 0.
func (m *Mixture) LogDensityOfGiven() float64 { return m.logGiven }

// Joint returns the mixture over these variables and those that were given, as it was before they were.
func (m *Mixture) Joint() *Mixture {
	whole := m.source.mixture
	switch len(m.conditions) {
	case 0:
		return m
	case len(whole.names) - len(m.names):
		return whole
	}
	return sure(whole.Marginal(slices.DeleteFunc(whole.Names(), func(name string) bool {
		_, given := m.conditions[name]
		return !given && !slices.Contains(m.names, name)
	})...))
}

// sure unwraps the result of work on inputs that have been checked, which fails only if the user stops it.
func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
