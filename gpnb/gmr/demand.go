package gmr

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
)

// Demand is something that the answers of [Mixture.Solve] must meet. One that makes no sense is an error there.
type Demand struct {
	kind    demandKind
	sum     sum
	lo, hi  float64
	outputs []string
}

type demandKind int

const (
	linear demandKind = iota
	withinData
	namesOutputs
)

// A sum is a weighted sum of variables.
type sum []term

type term struct {
	name        string
	coefficient float64
}

// Equal demands that a variable has a value: a target to hit, or a setting that is fixed.
func Equal(name string, value float64) Demand { return Between(name, value, value) }

// Between demands that a variable lies from lo to hi: a target range, or a bound on the answer.
func Between(name string, lo, hi float64) Demand { return Demand{sum: sum{{name, 1}}, lo: lo, hi: hi} }

// AtLeast demands that a variable is lo or more.
func AtLeast(name string, lo float64) Demand { return Between(name, lo, math.Inf(1)) }

// AtMost demands that a variable is hi or less.
func AtMost(name string, hi float64) Demand { return Between(name, math.Inf(-1), hi) }

// SumTo demands that the named variables add up to total.
func SumTo(total float64, names ...string) Demand {
	d := Demand{lo: total, hi: total}
	for _, name := range names {
		d.sum = append(d.sum, term{name, 1})
	}
	return d
}

// Linear demands that Σ coefficient·variable lies from lo to hi, such as a cost
// within a budget. The two may be equal, and one may be infinite.
func Linear(coefficients Values, lo, hi float64) Demand {
	d := Demand{lo: lo, hi: hi}
	for _, name := range slices.Sorted(maps.Keys(coefficients)) {
		d.sum = append(d.sum, term{name, coefficients[name]})
	}
	return d
}

// WithinData holds every variable that no [Equal] fixes to its range in the
// training rows, so that no answer asks for, say, a negative amount.
func WithinData() Demand { return Demand{kind: withinData} }

// Outputs says which variables are results and not settings, so that each answer
// is checked by predicting these together from the others. It changes no answer.
func Outputs(names ...string) Demand { return Demand{kind: namesOutputs, outputs: slices.Clone(names)} }

// Range returns the variable and the ends of a demand on one variable alone; for [Equal] the ends are the same.
func (d Demand) Range() (name string, lo, hi float64, ok bool) {
	if len(d.sum) != 1 || d.sum[0].coefficient == 0 {
		return "", 0, 0, false
	}
	a, b := d.lo/d.sum[0].coefficient, d.hi/d.sum[0].coefficient
	return d.sum[0].name, min(a, b), max(a, b), true
}

// String returns the demand as mathematics, such as "150 ≤ water ≤ 200".
func (d Demand) String() string {
	switch {
	case d.kind == withinData:
		return "within the data's ranges"
	case d.kind == namesOutputs:
		return "outputs " + strings.Join(d.outputs, ", ")
	case d.lo == d.hi:
		return fmt.Sprintf("%v = %s", d.sum, number(d.lo))
	case math.IsInf(d.hi, 1):
		return fmt.Sprintf("%v ≥ %s", d.sum, number(d.lo))
	case math.IsInf(d.lo, -1):
		return fmt.Sprintf("%v ≤ %s", d.sum, number(d.hi))
	}
	return fmt.Sprintf("%s ≤ %v ≤ %s", number(d.lo), d.sum, number(d.hi))
}

func (s sum) String() string {
	var b strings.Builder
	for i, t := range s {
		switch {
		case t.coefficient < 0 && i == 0:
			b.WriteString("−")
		case t.coefficient < 0:
			b.WriteString(" − ")
		case i > 0:
			b.WriteString(" + ")
		}
		if size := math.Abs(t.coefficient); size != 1 {
			b.WriteString(number(size) + "·")
		}
		b.WriteString(t.name)
	}
	return b.String()
}

func (s sum) names() []string {
	names := make([]string, len(s))
	for i, t := range s {
		names[i] = t.name
	}
	return names
}

func number(v float64) string { return strconv.FormatFloat(v, 'g', 10, 64) }

// A constraint is lo ≤ coefficients·x ≤ hi over all of a mixture's variables.
type constraint struct {
	coefficients []float64
	lo, hi       float64
	text         string
	fromData     bool // a relation found in the data, and so known only approximately
}

// constraint checks a linear demand.
func (m *Mixture) constraint(d Demand) (constraint, error) {
	c := constraint{coefficients: make([]float64, len(m.names)), lo: d.lo, hi: d.hi, text: d.String()}
	index, err := m.indices(d.sum.names()...)
	switch {
	case err != nil:
		return c, fmt.Errorf("%w (in the demand %v)", err, d)
	case math.IsNaN(d.lo) || math.IsNaN(d.hi) || math.IsInf(d.lo, 1) || math.IsInf(d.hi, -1):
		return c, fmt.Errorf("gmr: the demand %v needs a finite number", d)
	case d.lo > d.hi:
		return c, fmt.Errorf("gmr: nothing can meet the demand %v; give the lower end first", d)
	}
	for i, t := range d.sum {
		if c.coefficients[index[i]] = t.coefficient; !condition.Finite(t.coefficient) {
			return c, fmt.Errorf("gmr: the demand %v needs finite coefficients", d)
		}
	}
	return c, nil
}

// relationConstraints returns the data's relations among this mixture's variables and conditions.
func (m *Mixture) relationConstraints() (constraints []constraint) {
	if m.source.training == nil {
		return nil
	}
	for _, r := range m.source.training.relations {
		d := Demand{lo: r.total}
		for _, t := range r.sum {
			if v, given := m.conditions[t.name]; given {
				d.lo -= t.coefficient * v
			} else {
				d.sum = append(d.sum, t)
			}
		}
		d.hi = d.lo
		if c, err := m.constraint(d); err == nil { // otherwise a variable of it has been integrated out
			c.text, c.fromData = r.String()+" (as in every row of the data)", true
			constraints = append(constraints, c)
		}
	}
	return constraints
}
