package condition

import (
	"context"
	"iter"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Regression is the conditional of b worked out for every value of a at once:
// b | a ~ N(μb + Gainᵀ(a − μa), Cov).
type Regression struct {
	U    linalg.Matrix // the Cholesky factor of Σaa
	Gain linalg.Matrix // Σaa⁻¹Σab
	Cov  linalg.Matrix // Σbb − ΣbaΣaa⁻¹Σab, both triangles
}

// NewRegression makes room for the regression of b variables on a others.
func NewRegression(a, b int) Regression {
	return Regression{linalg.NewMatrix(a, a), linalg.NewMatrix(a, b), linalg.NewMatrix(b, b)}
}

// Set makes r the regression of the variables b on the variables a of a Gaussian
// with covariance cov. It returns a [*linalg.PivotError] if Σaa is singular.
func (r Regression) Set(cov linalg.Matrix, a, b []int) error {
	Pick(r.U, cov, a, a)
	Pick(r.Gain, cov, a, b)
	Pick(r.Cov, cov, b, b)
	if len(a) == 0 {
		return nil
	}
	if err := linalg.Cholesky(context.Background(), r.U); err != nil || len(b) == 0 {
		return err
	}
	Seen{U: r.U}.Update(r.Gain).Cov(r.Cov)
	r.Cov.Mirror()
	linalg.SolveU(r.U, r.Gain)
	return nil
}

// Mean turns μb into the conditional mean, given the residual a − μa.
func (r Regression) Mean(mean, residual []float64) {
	if len(mean) > 0 && len(residual) > 0 {
		linalg.AddMulTVec(mean, 1, r.Gain, residual)
	}
}

// Pick sets dst to the given rows and columns of the symmetric matrix cov.
func Pick(dst, cov linalg.Matrix, rows, cols []int) {
	for i, p := range rows {
		for j, q := range cols {
			dst.Set(i, j, cov.At(min(p, q), max(p, q)))
		}
	}
}

// Take returns the given elements of x in a new slice.
func Take[T any](x []T, index []int) []T {
	taken := make([]T, len(index))
	for i, j := range index {
		taken[i] = x[j]
	}
	return taken
}

// Runs yields the bounds [lo, hi) of each stretch of the numbers in [0, n) that have one key.
func Runs[K comparable](n int, key func(i int) K) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		for lo, hi := 0, 1; lo < n; hi++ {
			if hi == n || key(hi) != key(lo) {
				if !yield(lo, hi) {
					return
				}
				lo = hi
			}
		}
	}
}

// Rest returns, in rising order, the numbers in [0, n) that are not in index.
func Rest(n int, index []int) []int {
	used := make([]bool, n)
	for _, i := range index {
		used[i] = true
	}
	rest := make([]int, 0, n)
	for i := range n {
		if !used[i] {
			rest = append(rest, i)
		}
	}
	return rest
}
