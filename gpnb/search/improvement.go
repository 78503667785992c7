package search

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// knot is the t at which u = knot/(knot + t) is halfway from 1 down to 0.
const knot = 4

// tailSeries holds the coefficients, lowest first, of h(−t)·exp(t²/2)/u² in powers of 2u − 1, for all t ≥ 0.
// It passes through [excessOverDensity] at Chebyshev's points.
var tailSeries = sync.OnceValue(func() []float64 {
	const terms = 24
	powers, values := mat.NewDense(terms, terms, nil), mat.NewVecDense(terms, nil)
	for i := range terms {
		x := math.Cos(math.Pi * (float64(i) + 0.5) / terms)
		for j := range terms {
			powers.Set(i, j, math.Pow(x, float64(j)))
		}
		u := (x + 1) / 2
		values.SetVec(i, excessOverDensity(knot-knot/u)*math.Exp(logDensity(0))/(u*u))
	}
	var series mat.VecDense
	_ = series.SolveVec(powers, values) // the points differ, so there is a solution
	return series.RawVector().Data
})

// logImprovements is [logImprovement] of direction·mean for many Gaussians at once, and ten times as fast.
func logImprovements(direction float64, mean, sd []float64, best float64) []float64 {
	var s linalg.Scratch
	defer s.Release()
	n := len(mean)
	logs, z, u, x, cube, part, sum := make([]float64, n), s.Vector(n), s.Vector(n), s.Vector(n), s.Vector(n), s.Vector(n), s.Vector(n)
	linalg.Standardize(z, mean, direction*best, direction)
	linalg.Quotient(z, z, sd)
	for i, v := range z {
		x[i] = 1 + math.Abs(v)/knot
	}
	linalg.Fill(u, 1)
	linalg.Quotient(u, u, x)
	linalg.Affine(x, 2, u, -1)
	linalg.Product(cube, x, x)
	linalg.Product(cube, cube, x)
	clear(sum)
	for c := tailSeries(); len(c) > 0; c = c[:len(c)-3] { // Horner's rule, three terms at a time
		top := c[len(c)-3:]
		linalg.Quadratic(part, x, top[0], top[1], top[2])
		linalg.AddProduct(part, sum, cube)
		sum, part = part, sum
	}
	linalg.Product(u, u, u)
	linalg.Product(sum, sum, u)
	exponent := x
	linalg.Quadratic(exponent, z, 0, 0, -0.5)
	linalg.Exp(part, exponent)
	for i, v := range z {
		if v > 0 { // h(z) = z + h(−z)
			sum[i], exponent[i] = v+sum[i]*part[i], 0
		}
	}
	linalg.Product(sum, sum, sd)
	linalg.Log(logs, sum)
	linalg.AddScaled(logs, 1, exponent)
	if !condition.Finite(linalg.Sum(logs)) { // some have no doubt left
		for i := range logs {
			if !condition.Finite(logs[i]) {
				logs[i] = logImprovement(direction*mean[i], sd[i], best)
			}
		}
	}
	return logs
}
