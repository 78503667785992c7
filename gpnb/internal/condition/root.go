package condition

import (
	"context"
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
	return NewRootIn(linalg.NewMatrix(cov.Rows, cov.Rows), cov, scale)
}

// NewRootIn is [NewRoot] in the memory of r, which has the size of cov and may hold anything.
func NewRootIn(r, cov linalg.Matrix, scale []float64) Root {
	// Points that are too close show it in the first few rows, which spares the whole attempt.
	const few = 32
	if cov.Rows > 2*few && !factorsClearly(r, cov, scale[:few]) || !factorsClearly(r, cov, scale) {
		r.CopyUpper(cov)
		free := linalg.PivotedCholesky(r, scale, float64(cov.Rows+16)*0x1p-52)
		return Root{r.Slice(0, len(free), 0, cov.Rows), free}
	}
	r.ZeroLower()
	return Root{r, Rest(cov.Rows, nil)}
}

// factorsClearly tries the fast factorisation, into r, of as many rows of cov as
// have a scale, and reports whether every pivot is well above rounding.
func factorsClearly(r, cov linalg.Matrix, scale []float64) bool {
	n := len(scale)
	a := r.Slice(0, n, 0, n)
	a.CopyUpper(cov.Slice(0, n, 0, n))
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
