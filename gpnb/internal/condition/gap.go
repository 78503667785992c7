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
	b   []int
	cov []float64 // Λbb⁻¹, row after row
}

// NewGap takes both triangles of a precision, and keeps Λbb⁻¹ in room, len(b)²
// numbers. It also returns the log density of b | a at its mean.
func NewGap(precision linalg.Matrix, b []int, room []float64) (g Gap, logPeak float64) {
	m := len(b)
	for p, i := range b {
		from, to := precision.Row(i), room[p*m:][:m]
		for q, j := range b {
			to[q] = from[j]
		}
	}
	product := 1.0
	for p := range m { // Gauss–Jordan in place: for one or two variables a factorisation is all overhead
		row := room[p*m:][:m]
		if product *= row[p] / (2 * math.Pi); product > 1e100 || product < 1e-100 {
			logPeak, product = logPeak+math.Log(product)/2, 1
		}
		inverse := 1 / row[p]
		row[p] = 1
		for j := range row {
			row[j] *= inverse
		}
		for i := range m {
			other := room[i*m:][:m]
			if f := other[p]; i != p && f != 0 {
				other[p] = 0
				for j, v := range row {
					other[j] -= f * v
				}
			}
		}
	}
	return Gap{b, room[:m*m]}, logPeak + math.Log(product)/2
}

// KeptGap returns the gap that [NewGap] left in room.
func KeptGap(b []int, room []float64) Gap { return Gap{b, room[:len(b)*len(b)]} }

// Mean takes points, columns [lo, hi) of x, whose variables b are at μb, and moves
// those to their conditional mean. pulls is Λ(x − μ), which callers compute for many gaps at once.
func (g Gap) Mean(x, pulls linalg.Matrix, lo, hi int) {
	for p, i := range g.b {
		row := x.Row(i)[lo:hi]
		for q, k := range g.b {
			c := g.cov[p*len(g.b)+q]
			for j, pull := range pulls.Row(k)[lo:hi] {
				row[j] -= c * pull
			}
		}
	}
}

// Cov returns the conditional covariance of the pth and qth of the variables b.
func (g Gap) Cov(p, q int) float64 { return g.cov[p*len(g.b)+q] }
