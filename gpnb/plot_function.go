package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// The number of points along a curve, and along each side of a map.
const curvePoints, mapPoints = 301, 61

func evenly(from, to float64, n int) []float64 { return floats.Span(make([]float64, n), from, to) }

// bounds returns the least and the greatest finite value, or +Inf and −Inf if there is none.
func bounds(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if (v < low || v > high) && condition.Finite(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	return low, high
}

// distinct returns the finite values in rising order, each once.
func distinct(values []float64) []float64 {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !condition.Finite(v) })
	slices.Sort(values)
	return slices.Compact(values)
}

// span returns n points between the ends given for the i'th of some axes, or
// nil if none were given.
func (s *subject) span(i, axes, n int) ([]float64, error) {
	if s.ends == nil {
		return nil, nil
	}
	if len(s.ends) != 2*axes {
		return nil, fmt.Errorf("the range needs %d numbers, from and to for each axis, not %d", 2*axes, len(s.ends))
	}
	from, to := min(s.ends[2*i], s.ends[2*i+1]), max(s.ends[2*i], s.ends[2*i+1])
	if !condition.Finite(to-from) || from == to {
		return nil, fmt.Errorf("the range from %v to %v is empty or not finite", s.ends[2*i], s.ends[2*i+1])
	}
	return evenly(from, to, n), nil
}

// abscissa returns where to draw a curve: on the table given, or between the ends
// given, or across what is drawn already, or else between the usual ends.
func (s *subject) abscissa(from, to float64) (name string, x []float64, err error) {
	if s.at != nil {
		names := s.at.NumericNames()
		if len(names) != 1 || s.at.Len() == 0 {
			return "", nil, fmt.Errorf("the grid of a curve needs one column and some rows, not %d and %d", len(names), s.at.Len())
		}
		return names[0], distinct(s.at.View(names[0])), nil
	}
	if x, err = s.span(0, 1, curvePoints); x == nil {
		if panels := s.under.Panels(); len(panels) > 0 {
			if a, b, ok := panels[0].Domain(); ok {
				from, to = a, b
			}
		}
		x = evenly(from, to, curvePoints)
	}
	// A range of several decades may yet be put on a log scale.
	if from, to = x[0], x[len(x)-1]; from > 0 && to/from >= 50 {
		x = distinct(append(x, floats.LogSpan(make([]float64, curvePoints), from, to)[1:curvePoints-1]...))
	}
	return "", x, err
}

func apply(f func(float64) float64, x []float64) []float64 {
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = f(v)
	}
	return y
}

func (s *subject) drawFunction(f func(float64) float64) (chart.Chart, error) {
	name, x, err := s.abscissa(-5, 5)
	if err != nil {
		return chart.Chart{}, err
	}
	p := &chart.Panel{X: chart.Axis{Label: name}}
	p.Add(chart.Line{X: x, Y: apply(f, x)}, s.style(chart.Style{Series: 1}), s.label)
	return chart.Single(p), nil
}

func (s *subject) drawSurface(f func(x, y float64) float64) (chart.Chart, error) {
	p := &chart.Panel{}
	m := chart.Field{Label: s.label, Ramp: chart.Values}
	var errX, errY error
	switch {
	case s.at != nil && len(s.at.NumericNames()) == 2:
		p.X.Label, p.Y.Label = s.at.NumericNames()[0], s.at.NumericNames()[1]
		m.X, m.Y = gridLines(s.at.View(p.X.Label)), gridLines(s.at.View(p.Y.Label))
	case s.at == nil:
		m.X, errX = s.span(0, 2, 2*mapPoints)
		m.Y, errY = s.span(1, 2, 2*mapPoints)
	}
	if len(m.X) < 2 || len(m.Y) < 2 {
		return chart.Chart{}, cmp.Or(errX, errY, errors.New("a function of two numbers needs a range: four numbers after it, or a grid of two columns"))
	}
	for _, y := range m.Y {
		m.Z = append(m.Z, apply(func(x float64) float64 { return f(x, y) }, m.X)...)
	}
	p.Add(m, chart.Style{}, "")
	return chart.Single(p), nil
}

// gridLines returns the values at which a map follows a column of a grid.
func gridLines(column []float64) []float64 {
	lines := distinct(column)
	if len(lines) > 400 {
		return evenly(lines[0], lines[len(lines)-1], 2*mapPoints)
	}
	return lines
}

// mapGrid returns the points of a map in the order of [chart.Field].
func mapGrid(xName string, x []float64, yName string, y []float64) *table.Table {
	return table.Of(yName, y...).Cross(table.Of(xName, x...)).Select(xName, yName)
}

// drawKernel shows how the covariance changes as one point moves along each input.
func (s *subject) drawKernel(k cov.Kernel) (chart.Chart, error) {
	_, x, err := s.abscissa(-k.Reach(), k.Reach())
	if err != nil {
		return chart.Chart{}, err
	}
	p := &chart.Panel{X: chart.Axis{Label: "x − x′"}, Y: chart.Axis{Label: "k(x, x′)", FromZero: true}}
	inputs, anchor := max(k.Dim(), 1), 0.0
	if !k.Stationary() {
		p.X.Label, p.Y.Label, anchor = "x", "k(x, 1)", 1
	}
	for i := range inputs {
		moving, fixed := slices.Repeat([]float64{anchor}, inputs), slices.Repeat([]float64{anchor}, inputs)
		y := apply(func(v float64) float64 { moving[i] = v; return k.At(moving, fixed) }, x)
		label := cmp.Or(s.label, strings.TrimPrefix(k.String(), "k(x, x′) = "))
		if names := k.Inputs(); inputs > 1 && len(names) == inputs {
			label = "along " + names[i]
		} else if inputs > 1 {
			label = fmt.Sprint("along input ", i+1)
		}
		p.Add(chart.Line{X: x, Y: y}, s.style(chart.Style{Series: i + 1}), label)
	}
	return chart.Single(p), nil
}

// drawMatrix shows each entry as a cell, or a map over a grid, with row 0 at the top.
func (s *subject) drawMatrix(m mat.Matrix) (chart.Chart, error) {
	rows, columns := m.Dims()
	if rows == 0 || columns == 0 {
		return chart.Chart{}, errors.New("the matrix is empty")
	}
	field := chart.Field{
		X: make([]float64, columns), Y: make([]float64, rows), Z: mat.DenseCopyOf(m).RawMatrix().Data,
		Label: s.label, Ramp: chart.Amounts, Cells: true,
	}
	low, high := bounds(field.Z)
	if field.Range = &[2]float64{0, high}; low < -1e-9*high {
		reach := max(-low, high)
		field.Ramp, field.Range = chart.Signs, &[2]float64{-reach, reach}
	}
	p := &chart.Panel{
		X:      chart.Axis{Label: "column", Whole: true, Limits: &[2]float64{-0.5, float64(columns) - 0.5}},
		Y:      chart.Axis{Label: "row", Whole: true, Limits: &[2]float64{float64(rows) - 0.5, -0.5}},
		Aspect: max(0.4, min(2.5, float64(columns)/float64(rows))),
	}
	if s.at != nil {
		name, x, err := s.abscissa(0, 0)
		if err != nil || rows < 2 || rows != columns || len(x) != rows || !slices.Equal(x, s.at.View(name)) {
			return chart.Chart{}, cmp.Or(err, fmt.Errorf("the grid of a square matrix has a rising value for each row; this matrix is %d × %d", rows, columns))
		}
		field.X, field.Y, field.Cells = x, x, false
		p.X, p.Y = chart.Axis{Label: name + "′"}, chart.Axis{Label: name, Limits: &[2]float64{x[rows-1], x[0]}}
	}
	p.Add(field, chart.Style{}, "")
	return chart.Single(p), nil
}
