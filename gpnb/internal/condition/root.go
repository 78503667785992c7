package condition

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Root is a square root of a covariance that may be only semi-definite.
type Root struct {
	R    linalg.Matrix // rank × n, with RᵀR the covariance
	Free []int         // the variables, one for each row of R, that determine all the others
}

// NewRoot factors the symmetric matrix cov, which it leaves unchanged. scale[i]
// is the size of the numbers from which variance i was computed, so the prior
// variance for a conditional one: what is left of a variance counts as zero once
// it is as small as rounding at that size.
func NewRoot(cov linalg.Matrix, scale []float64) Root {
	r := linalg.NewMatrix(cov.Rows, cov.Rows)
	r.CopyUpper(cov)
	if !factorsClearly(r, scale) {
		return pivoted(r, cov, scale)
	}
	r.ZeroLower()
	return Root{r, Rest(cov.Rows, nil)}
}

// factorsClearly tries the fast factorisation, and reports whether every pivot is well above rounding.
func factorsClearly(a linalg.Matrix, scale []float64) bool {
	if linalg.Cholesky(context.Background(), a) != nil {
		return false
	}
	for i, s := range scale {
		if p := a.At(i, i); p*p < 1e-8*s {
			return false
		}
	}
	return true
}

// pivoted is Cholesky's method taking next, each time, the variable with the
// largest share of its variance left. It builds the root in r.
func pivoted(r, cov linalg.Matrix, scale []float64) Root {
	n := cov.Rows
	left, column := make([]float64, n), make([]float64, n)
	for i := range left {
		left[i] = cov.At(i, i)
	}
	var free []int
	for k := range n {
		next, share := -1, float64(n+16)*0x1p-52
		for i, v := range left {
			if v > share*scale[i] && scale[i] > 0 {
				next, share = i, v/scale[i]
			}
		}
		if next < 0 {
			break
		}
		row := r.Row(k)
		for j := range row {
			row[j] = cov.At(min(next, j), max(next, j))
		}
		if done := r.Slice(0, k, 0, n); k > 0 {
			linalg.AddMulTVec(row, -1, done, done.Col(column[:k], next))
		}
		pivot := math.Sqrt(left[next])
		linalg.Affine(row, 1/pivot, row, 0)
		for _, j := range free {
			row[j] = 0
		}
		row[next] = pivot
		for j, v := range row {
			left[j] -= v * v
		}
		left[next], free = 0, append(free, next)
	}
	return Root{r.Slice(0, len(free), 0, n), free}
}

// Sample returns count draws from the Gaussian with this root and the given
// mean, one in each column. The first draws are the same whatever the count.
func (r Root) Sample(mean []float64, count int, rng *rand.Rand) linalg.Matrix {
	draws := linalg.NewMatrix(len(mean), count)
	r.Draw(draws, mean, rng)
	return draws
}

// Draw is [Root.Sample] into the columns of draws.
func (r Root) Draw(draws linalg.Matrix, mean []float64, rng *rand.Rand) {
	var s linalg.Scratch
	defer s.Release()
	z := s.Vector(draws.Cols * r.R.Rows) // a draw after another
	for i := range z {
		z[i] = rng.NormFloat64()
	}
	for i, m := range mean {
		linalg.Fill(draws.Row(i), m)
	}
	linalg.AddMulTT(draws, 1, r.R, linalg.Wrap(draws.Cols, r.R.Rows, z))
}

// Random returns the generator for a seed given as an optional argument.
func Random(seed ...uint64) *rand.Rand {
	if len(seed) > 1 {
		panic("give one seed, or none for the default")
	}
	seed = append(seed, 0)
	return rand.New(rand.NewPCG(seed[0], 0x9e3779b97f4a7c15))
}
