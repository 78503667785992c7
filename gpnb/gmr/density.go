package gmr

import (
	"fmt"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// LogDensity returns the logarithm of the density at each row of x. Variables
// that x has no column for, missing values and labels are integrated out.
func (m *Mixture) LogDensity(x *table.Table) ([]float64, error) {
	q, err := m.queryPresent(x)
	if err != nil {
		return nil, err
	}
	return q.logDensity()
}

func (q *query) logDensity() ([]float64, error) {
	q, err := q.numericInputs()
	if err != nil {
		return nil, err
	}
	log := make([]float64, q.n)
	if err := q.each(nil, always(func(b *batch) { b.put(log, b.logDensity) })); err != nil {
		return nil, err
	}
	return log, nil
}

// Density is the exponential of [Mixture.LogDensity].
func (m *Mixture) Density(x *table.Table) ([]float64, error) {
	density, err := m.LogDensity(x)
	linalg.Exp(density, density)
	return density, err
}

// Responsibilities returns the probability that each row of x came from each
// component, in columns "component 0", "component 1", …. It takes x as [Mixture.LogDensity] does.
// For an average, the components are those of its [Mixture.Outline].
func (m *Mixture) Responsibilities(x *table.Table) (*table.Table, error) {
	q, err := m.queryOutline(x)
	if err != nil {
		return nil, err
	}
	return q.byComponent(nil, func(b *batch) linalg.Matrix { return b.weights })
}

// Assign returns the most responsible component for each row of x, among those of [Mixture.Responsibilities].
func (m *Mixture) Assign(x *table.Table) ([]int, error) {
	q, err := m.queryOutline(x)
	if err != nil {
		return nil, err
	}
	labels := make([]int, q.n)
	if err := q.each(nil, always(func(b *batch) {
		for j := range b.len() {
			labels[b.row(j)] = b.heaviest(j)
		}
	})); err != nil {
		return nil, err
	}
	return labels, nil
}

func (m *Mixture) queryOutline(x *table.Table) (*query, error) {
	outline, err := m.Outline()
	if err != nil {
		return nil, err
	}
	if x != nil && outline != m {
		x = x.Select(slices.DeleteFunc(x.Names(), func(name string) bool { return m.source.knows(name) && !outline.source.knows(name) })...)
	}
	return outline.queryPresent(x)
}

func (m *Mixture) queryPresent(x *table.Table) (*query, error) {
	inputs, _, err := m.present(x, nil)
	if err != nil {
		return nil, err
	}
	return m.query(x, inputs)
}

// byComponent gathers a components × rows matrix from each batch into a table.
func (q *query) byComponent(outputs []int, of func(b *batch) linalg.Matrix) (*table.Table, error) {
	all := linalg.NewMatrix(len(q.m.parts), q.n)
	if err := q.each(outputs, always(func(b *batch) {
		values := of(b)
		for k := range all.Rows {
			b.put(all.Row(k), values.Row(k))
		}
	})); err != nil {
		return nil, err
	}
	names := make([]string, all.Rows)
	for k := range names {
		names[k] = fmt.Sprint("component ", k)
	}
	return tableOf(names, all), nil
}
