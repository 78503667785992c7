package condition

import (
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Gap is the conditional of a few variables b given all the others, taken from
// the precision Λ = Σ⁻¹:
//
//	b | a ~ N(μb − Λbb⁻¹Λba(a − μa), Λbb⁻¹).
//
// It costs the cube of the few, where a [Regression] costs that of the many,
// which counts when every row of a table has gaps of its own.
type Gap struct {
	Cov     linalg.Matrix // Λbb⁻¹, both triangles
	LogPeak float64       // the log density of b | a at its mean

	precision linalg.Matrix
	b         []int
}

// NewGap takes both triangles of a precision, and keeps Λbb⁻¹ in room, len(b)² numbers.
func NewGap(precision linalg.Matrix, b []int, room []float64) Gap {
	g := Gap{linalg.Wrap(len(b), len(b), room), 0, precision, b}
	Pick(g.Cov, precision, b, b)
	for p := range b { // Gauss–Jordan in place: for one or two variables a factorisation is all overhead
		row := g.Cov.Row(p)
		pivot := row[p]
		g.LogPeak += math.Log(pivot/(2*math.Pi)) / 2
		row[p] = 1
		for j := range row {
			row[j] /= pivot
		}
		for i := range b {
			if other := g.Cov.Row(i); i != p {
				f := other[p]
				other[p] = 0
				for j, v := range row {
					other[j] -= f * v
				}
			}
		}
	}
	return g
}

// Fill sets the variables b of each point, a column of x, to their conditional
// mean. work holds x.Rows numbers.
func (g Gap) Fill(x linalg.Matrix, mean, work []float64) {
	for j := range x.Cols {
		for i, m := range mean {
			work[i] = x.At(i, j) - m
		}
		for _, i := range g.b {
			work[i] = 0
			x.Set(i, j, mean[i])
		}
		for p, i := range g.b {
			pull := linalg.Dot(g.precision.Row(i), work)
			for q, c := range g.Cov.Row(p) {
				x.Set(g.b[q], j, x.At(g.b[q], j)-c*pull)
			}
		}
	}
}
