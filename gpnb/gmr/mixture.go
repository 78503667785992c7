package gmr

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/gauss"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Component is one Gaussian of a mixture, over the mixture's variables in their order.
type Component struct {
	Weight float64
	Mean   []float64
	Cov    mat.Symmetric
}

// Values gives values to variables by name.
type Values = gauss.Values

// Mixture is a weighted sum of Gaussians over named variables.
type Mixture struct {
	names []string // the numeric variables, and then the indicators of the labels
	parts []part

	source     *source // shared with the mixtures derived from the same one
	conditions Values  // what has been given since

	fit *history // nil unless this very mixture is a plain fit

	// These are made when first needed.
	focused sync.Map // a *Mixture for each variable
	outline atomic.Pointer[Mixture]
	latest  [2]atomic.Pointer[regression] // with no outputs, and with some
}

// derived returns a mixture with the source and conditions of m.
func (m *Mixture) derived(names []string, parts []part) *Mixture {
	return &Mixture{names: names, parts: parts, source: m.source, conditions: m.conditions}
}

// A part is a component as it is kept. Its weight is a logarithm, so that one
// too small for a float64 can still win when more is given.
type part struct {
	logWeight float64
	mean      []float64
	cov       linalg.Matrix // both triangles
	factor    linalg.Matrix // U with UᵀU = cov, and zeros below the diagonal
	run       int           // the member of an average that it belongs to
}

var errSingular = errors.New("gmr: a component's covariance is singular, because some variables determine another; " +
	"leave one of them out, or add a small variance to each")

// newPart keeps mean and cov, an upper triangle.
func newPart(logWeight float64, mean []float64, cov linalg.Matrix) (part, error) {
	cov.Mirror()
	factor := cov.Clone()
	if linalg.Cholesky(context.Background(), factor) != nil {
		return part{}, errSingular
	}
	factor.ZeroLower()
	return part{logWeight: logWeight, mean: mean, cov: cov, factor: factor}, nil
}

func (p part) weight() float64 { return math.Exp(p.logWeight) }

// New returns the mixture of the given components over the named variables. The
// weights must sum to one, and every covariance must be positive definite.
func New(names []string, components ...Component) (*Mixture, error) {
	if err := condition.CheckNames(names); err != nil {
		return nil, fmt.Errorf("gmr: %w", err)
	}
	parts, err := checkedParts(names, components)
	if err != nil {
		return nil, fmt.Errorf("gmr: %w", err)
	}
	m := &Mixture{names: slices.Clone(names), parts: parts}
	m.source = newSource(m, nil)
	return m, nil
}

func checkedParts(names []string, components []Component) ([]part, error) {
	if len(components) == 0 {
		return nil, errors.New("a mixture needs at least one component")
	}
	total := 0.0
	for k, c := range components {
		if !(c.Weight >= 0) {
			return nil, fmt.Errorf("component %d: its weight is %v, and must be from 0 to 1", k, c.Weight)
		}
		total += c.Weight
	}
	if math.Abs(total-1) > 1e-5 {
		return nil, fmt.Errorf("the weights sum to %v; divide each by that, so that they sum to 1", total)
	}
	parts := make([]part, len(components))
	for k, c := range components {
		checked, err := condition.Check(names, c.Mean, c.Cov)
		if err != nil {
			return nil, fmt.Errorf("component %d: %w", k, err)
		}
		parts[k], err = newPart(math.Log(c.Weight/total), slices.Clone(c.Mean), checked.Cov)
		if fixed := parts[k].determined(); err != nil || fixed >= 0 {
			if rest := condition.Rest(len(names), checked.Root.Free); len(rest) > 0 {
				fixed = rest[0]
			}
			return nil, fmt.Errorf("component %d has no density, because %q is constant in it or the other variables determine it; "+
				"leave that variable out, or add a small variance to it", k, names[max(fixed, 0)])
		}
	}
	return parts, nil
}

// determined returns a variable that those before it leave only rounding of its variance, or −1.
func (p part) determined() int {
	for i := range p.mean {
		if u := p.factor.At(i, i); u*u < 1e-14*p.cov.At(i, i) {
			return i
		}
	}
	return -1
}

// Names returns the names of the numeric variables. [Mixture.LabelNames] has the others.
func (m *Mixture) Names() []string { return slices.Clone(numericOf(m.names)) }

func numericOf(names []string) []string {
	n := len(names)
	for n > 0 && isIndicator(names[n-1]) {
		n--
	}
	return names[:n]
}

// columns returns the names of all the variables as users know them.
func (m *Mixture) columns() []string { return append(m.Names(), m.LabelNames()...) }

// Components returns a copy of the components over the numeric variables, in the
// data's units. A fit from starts of its own lists the heaviest first; conditioning
// keeps the order. An average has very many: see [Mixture.Outline].
func (m *Mixture) Components() []Component {
	components, n := make([]Component, len(m.parts)), len(numericOf(m.names))
	for k, p := range m.parts {
		if components[k].Weight = p.weight(); n > 0 {
			components[k].Mean, components[k].Cov = slices.Clone(p.mean[:n]), p.cov.Slice(0, n, 0, n).Clone().Sym()
		}
	}
	return components
}

// Data returns the table from which the mixture, or the one it was derived from,
// was fitted. It is nil for a mixture stated with [New].
func (m *Mixture) Data() *table.Table {
	if m.source.training == nil {
		return nil
	}
	return m.source.training.data
}

// Conditions returns all that was passed to [Mixture.Given] on the way to this mixture.
func (m *Mixture) Conditions() Values {
	numeric := maps.Clone(m.conditions)
	maps.DeleteFunc(numeric, func(name string, _ float64) bool { return isIndicator(name) })
	return numeric
}

// index returns the position of a numeric variable, and panics if there is none of that name.
func (m *Mixture) index(name string) int { return sure(m.indices(name))[0] }

// indices returns the positions of numeric variables.
func (m *Mixture) indices(names ...string) ([]int, error) {
	for _, name := range names {
		if _, is := findLabel(m.labels(), name); is {
			return nil, fmt.Errorf("gmr: %q holds labels, not numbers; GivenLabel, Probabilities and the demand Is take those", name)
		}
	}
	return m.variables(names...)
}

// variables returns the positions of the named numeric variables, followed by the indicators of the named labels.
func (m *Mixture) variables(names ...string) ([]int, error) {
	chosen := m.LabelConditions()
	for _, name := range names {
		if v, given := m.conditions[name]; given {
			return nil, fmt.Errorf("gmr: %q is no longer a variable, having been given as %v", name, v)
		} else if level, given := chosen[name]; given {
			return nil, fmt.Errorf("gmr: %q is no longer a variable, having been given as %q", name, level)
		} else if d := m.Data(); d != nil && d.Has(name) && !slices.Contains(m.source.mixture.columns(), name) {
			return nil, fmt.Errorf("gmr: %q was left out of the fit; the mixture's notes say why", name)
		}
	}
	index, err := condition.Index(m.columns(), names...)
	if err != nil {
		return nil, fmt.Errorf("gmr: %w", err)
	}
	numeric, labels := len(numericOf(m.names)), m.labels()
	var indicators []int
	for _, i := range slices.Sorted(slices.Values(index)) {
		if i >= numeric {
			indicators = append(indicators, m.indicatorsOf(labels[i-numeric])...)
		}
	}
	return append(slices.DeleteFunc(index, func(i int) bool { return i >= numeric }), indicators...), nil
}

// column returns values of a variable under a heading: as dates, if the variable is one.
func (m *Mixture) column(name, heading string, values []float64) table.Column {
	return columnOf(m.source.kind(name), heading, values)
}

func (m *Mixture) weights() []float64 {
	w := make([]float64, len(m.parts))
	for k, p := range m.parts {
		w[k] = p.weight()
	}
	return w
}
