package gmr

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// A covariance has an entry for every pair of columns, which limits how many there can be.
const (
	mostColumns       = 3000
	mostFittedColumns = 500
)

// training is a table that has been checked for fitting.
type training struct {
	table     *table.Table // without the rows that have no value
	given     int          // how many rows there were
	rows      []int        // those kept, or nil if all were
	names     []string
	columns   []column
	relations []relation
	notes     []string
}

// A column is described by its values that are not missing.
type column struct {
	count     int
	mean      float64
	scale     float64 // the standard deviation, with divisor count; for a constant, its size or 1
	low, high float64
	constant  bool
}

func newTraining(d *table.Table) (*training, error) {
	if d == nil {
		return nil, errors.New("gmr: the table is nil")
	}
	t := &training{table: d, given: d.Len(), names: d.NumericNames()}
	switch {
	case len(t.names) == 0:
		return nil, errors.New("gmr: the table has no numeric column to fit")
	case len(t.names) > mostColumns:
		return nil, fmt.Errorf("gmr: the table has %d numeric columns, and the limit is %d; select fewer", len(t.names), mostColumns)
	case d.Len() < 2:
		return nil, fmt.Errorf("gmr: a fit needs at least 2 rows, and the table has %d", d.Len())
	}
	var constants []string
	for _, name := range t.names {
		c, err := describe(name, d.View(name))
		if err != nil {
			return nil, err
		}
		if t.columns = append(t.columns, c); c.constant {
			constants = append(constants, name)
		}
	}
	if len(constants) == len(t.names) {
		return nil, errors.New("gmr: no column varies, so there is nothing to fit")
	}
	if labels := slices.DeleteFunc(d.Names(), func(name string) bool { return d.Kind(name) != table.Label }); len(labels) > 0 {
		t.note("Columns of labels were left out: %s.", condition.List(labels))
	}
	if len(constants) > 0 {
		t.note("Constant, and so kept apart from the fit: %s.", condition.List(constants))
	}
	t.dropEmptyRows()
	return t, nil
}

func (t *training) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func describe(name string, values []float64) (column, error) {
	if !condition.Finite(linalg.Sum(values)) {
		if err := checkNoInf(name, values); err != nil {
			return column{}, err
		}
		values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	}
	if len(values) == 0 {
		return column{}, fmt.Errorf("gmr: every value of %q is missing; drop that column", name)
	}
	c := column{count: len(values), low: values[0], high: values[0]}
	for _, v := range values {
		if v < c.low {
			c.low = v
		} else if v > c.high {
			c.high = v
		}
	}
	size := max(-c.low, c.high)
	if c.constant = c.high-c.low <= 1e-15*size; c.constant {
		if c.mean, c.scale = values[0], size; size == 0 {
			c.scale = 1
		}
	} else {
		var s linalg.Scratch
		defer s.Release()
		n, away := float64(len(values)), s.Vector(len(values))
		linalg.Standardize(away, values, values[0], 1) // so that a large offset costs no digits
		c.mean = values[0] + linalg.Sum(away)/n
		linalg.Standardize(away, values, c.mean, 1)
		c.scale = math.Sqrt(linalg.Dot(away, away) / n)
	}
	if !(c.scale > 1e-140 && c.scale < 1e140) {
		return column{}, fmt.Errorf("gmr: %q runs from %g to %g, too extreme for its variance to be a float64; change its units", name, c.low, c.high)
	}
	return c, nil
}

func (t *training) dropEmptyRows() {
	n, missing := t.table.Len(), 0
	for _, c := range t.columns {
		missing += n - c.count
	}
	if missing == 0 {
		return
	}
	var empty []int
	for row := range n {
		if !slices.ContainsFunc(t.names, func(name string) bool { return !math.IsNaN(t.table.View(name)[row]) }) {
			empty = append(empty, row)
		}
	}
	if len(empty) > 0 {
		t.rows = condition.Rest(n, empty)
		t.table = t.table.Rows(t.rows...)
		t.note("Left out: %s with no value at all.", count(len(empty), "row"))
	}
	if missing -= len(empty) * len(t.names); missing > 0 {
		t.note("Integrated out, with the rest of the row kept: %s.", count(missing, "missing value"))
	}
}

// standardised returns the given columns, each as a row.
func (t *training) standardised(index []int) linalg.Matrix {
	x := linalg.NewMatrix(len(index), t.table.Len())
	for i, j := range index {
		linalg.Standardize(x.Row(i), t.table.View(t.names[j]), t.columns[j].mean, 1/t.columns[j].scale)
	}
	return x
}

// varying returns the columns that are not constant.
func (t *training) varying() []int {
	return slices.DeleteFunc(condition.Rest(len(t.names), nil), func(j int) bool { return t.columns[j].constant })
}
