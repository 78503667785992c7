// Package condition conditions a Gaussian on part of itself. It is the one place
// where that is written: packages gauss, gp and gmr all call it.
//
// With a the part that is seen, b the rest, Σaa = UᵀU, z = U⁻ᵀ(a − μa) and
// V = U⁻ᵀΣab,
//
//	b | a ~ N(μb + Vᵀz, Σbb − VᵀV).
//
// The functions work in place on factors, so that callers decide how Σaa is
// factored and how many b are taken at a time.
package condition

import (
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Seen is the part of a Gaussian whose value is known. Goroutines may share it.
type Seen struct {
	U linalg.Matrix // the Cholesky factor of Σaa
	Z []float64     // U⁻ᵀ(a − μa)
}

// On takes the factor of Σaa and the residual a − μa, which it overwrites and keeps.
func On(u linalg.Matrix, residual []float64) Seen {
	linalg.SolveUTVec(u, residual)
	return Seen{u, residual}
}

// LogPeak returns the log density at the mean of a Gaussian whose covariance has the factor u.
func LogPeak(u linalg.Matrix) float64 {
	return -(linalg.LogDet(u) + float64(u.Rows)*math.Log(2*math.Pi)) / 2
}

// LogDensity returns log N(a; μa, Σaa).
func (s Seen) LogDensity() float64 { return LogPeak(s.U) - linalg.Dot(s.Z, s.Z)/2 }

// Coefficients returns Σaa⁻¹(a − μa) in a new slice.
func (s Seen) Coefficients() []float64 {
	alpha := append([]float64(nil), s.Z...)
	linalg.SolveUVec(s.U, alpha)
	return alpha
}

// Update is what seeing a does to the moments of some b.
type Update struct {
	V linalg.Matrix // U⁻ᵀΣab
	z []float64
}

// Update takes Σab, one column for each b, which it overwrites and keeps.
func (s Seen) Update(cross linalg.Matrix) Update {
	linalg.SolveUT(s.U, cross)
	return Update{cross, s.Z}
}

// Mean turns the prior mean of b into its conditional mean.
func (u Update) Mean(mean []float64) { linalg.AddMulTVec(mean, 1, u.V, u.z) }

// Variance turns the prior variances of b into their conditional variances, never below zero.
func (u Update) Variance(variance []float64) {
	var s linalg.Scratch
	defer s.Release()
	explained := s.Vector(len(variance))
	linalg.ColumnSquares(explained, u.V)
	for j, e := range explained {
		variance[j] = max(variance[j]-e, 0)
	}
}

// Cov turns the prior covariance of b, an upper triangle, into its conditional
// covariance, with no variance below zero.
func (u Update) Cov(cov linalg.Matrix) {
	linalg.AddSymTN(cov, -1, u.V)
	for j := range cov.Rows {
		cov.Set(j, j, max(cov.At(j, j), 0))
	}
}
