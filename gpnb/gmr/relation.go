package gmr

import (
	"math"
	"slices"
	"strconv"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// A relation is a linear equation that every row of the data obeys, such as fractions that sum to one.
type relation struct {
	sum   sum
	total float64
}

func (r relation) String() string { return r.sum.String() + " = " + number(r.total) }

// findRelations records the constants, and each column that those before it
// determine. x is the varying columns, standardised.
func (t *training) findRelations(x linalg.Matrix) {
	const (
		exact = 1e-10 // the share of a variance that may be left
		spare = 3     // rows beyond those that would fit any relation
	)
	for j, c := range t.columns {
		if c.constant {
			t.relations = append(t.relations, relation{sum{{t.names[j], 1}}, c.mean})
		}
	}
	varying := t.varying()
	x = completeRows(x)
	if x.Rows > mostFittedColumns || x.Cols <= spare {
		return
	}
	mean, cov := momentsOf(x)
	rows := distinctRows(x, x.Rows+spare)
	var free []int
	factor := linalg.NewMatrix(x.Rows, x.Rows)
	for j := 0; j < x.Rows && len(free)+spare <= rows; j++ {
		n := len(free)
		seen := condition.Seen{U: factor.Slice(0, n, 0, n)}
		if n > 0 {
			seen = condition.On(seen.U, condition.Take(cov.Row(j), free))
		}
		switch left := cov.At(j, j) - linalg.Dot(seen.Z, seen.Z); {
		case left > exact:
			for i, z := range append(seen.Z, math.Sqrt(left)) {
				factor.Set(i, n, z)
			}
			free = append(free, j)
		case cov.At(j, j) > 1e-3: // not merely constant in the complete rows
			involved := append(slices.Clone(free), j)
			t.relate(condition.Take(varying, involved), append(seen.Coefficients(), -1), condition.Take(mean, involved), math.Sqrt(max(left, 1e-16)))
		}
	}
}

// relate records that a weighted sum of standardised columns stays within about noise of its mean.
func (t *training) relate(columns []int, weights, means []float64, noise float64) {
	var r relation
	unit := 0.0 // the size in the relation of one standardised unit, which gives the first term the coefficient 1
	for i, j := range columns {
		if c := t.columns[j]; math.Abs(weights[i]) > 100*noise {
			if unit == 0 {
				unit = c.scale / weights[i]
			}
			coefficient := rounded(unit*weights[i]/c.scale, 10*noise*math.Abs(unit)/c.scale)
			r.sum = append(r.sum, term{t.names[j], coefficient})
			r.total += coefficient * (c.mean + c.scale*means[i])
		}
	}
	r.total = rounded(r.total, 10*noise*math.Abs(unit))
	if t.relations = append(t.relations, r); len(t.relations) <= 5 {
		t.note("In every row %v. Answers keep to that; the likelihood and BIC depend on the variance floor.", r)
	}
}

// rounded returns the shortest decimal within slack of v.
func rounded(v, slack float64) float64 {
	if math.Abs(v) <= slack {
		return 0
	}
	for digits := 1; digits < 16; digits++ {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64); math.Abs(short-v) <= slack {
			return short
		}
	}
	return v
}

// completeRows returns the points of x that have no NaN.
func completeRows(x linalg.Matrix) linalg.Matrix {
	var gaps []int
	for _, values := range rowsOf(x) {
		if !math.IsNaN(linalg.Sum(values)) {
			continue
		}
		for j, v := range values {
			if math.IsNaN(v) {
				gaps = append(gaps, j)
			}
		}
	}
	if gaps == nil {
		return x
	}
	kept := condition.Rest(x.Cols, gaps)
	complete := linalg.NewMatrix(x.Rows, len(kept))
	for i := range x.Rows {
		copy(complete.Row(i), condition.Take(x.Row(i), kept))
	}
	return complete
}

// distinctRows counts the different points of x, up to enough.
func distinctRows(x linalg.Matrix, enough int) int {
	var seen [][]float64
	for j := 0; j < x.Cols && len(seen) < enough; j++ {
		point := x.Col(make([]float64, x.Rows), j)
		if !slices.ContainsFunc(seen, func(p []float64) bool { return slices.Equal(p, point) }) {
			seen = append(seen, point)
		}
	}
	return len(seen)
}

// momentsOf returns the mean and covariance, both triangles, of standardised points.
func momentsOf(x linalg.Matrix) (mean []float64, cov linalg.Matrix) {
	n := float64(x.Cols)
	mean, cov = make([]float64, x.Rows), linalg.NewMatrix(x.Rows, x.Rows)
	for i := range mean {
		mean[i] = linalg.Sum(x.Row(i)) / n
	}
	linalg.AddSymNT(cov, 1/n, x)
	for i, m := range mean {
		linalg.AddScaled(cov.Row(i)[i:], -m, mean[i:])
	}
	cov.Mirror()
	return mean, cov
}
