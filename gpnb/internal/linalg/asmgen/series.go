package main

import (
	"math"
	"math/big"
)

const precision = 300

func exact(v float64) *big.Float { return big.NewFloat(v).SetPrec(precision) }

func product(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }

// economise returns the coefficients, lowest first, of a polynomial of the given
// degree that is nearly the best on [lo, hi] for the power series whose first
// term is first and whose term n is term n−1 times ratio(n). It cancels the higher
// terms with Chebyshev polynomials, which are the smallest that have such a term.
func economise(first *big.Float, ratio func(n float64) *big.Float, lo, hi float64, degree int) []float64 {
	const terms = 30
	series := []*big.Float{first}
	for n := 1; n < terms; n++ {
		series = append(series, product(series[n-1], ratio(float64(n))))
	}
	chebyshev := chebyshevs(terms, lo, hi)
	for n := terms - 1; n > degree; n-- {
		share := new(big.Float).Quo(series[n], chebyshev[n][n])
		for i, c := range chebyshev[n] {
			series[i].Sub(series[i], product(share, c))
		}
	}
	coefficients := make([]float64, degree+1)
	for i := range coefficients {
		coefficients[i], _ = series[i].Float64()
	}
	return coefficients
}

// chebyshevs returns the first n Chebyshev polynomials of [lo, hi].
func chebyshevs(n int, lo, hi float64) [][]*big.Float {
	u := []*big.Float{exact((lo + hi) / (lo - hi)), exact(2 / (hi - lo))}
	t := [][]*big.Float{{exact(1)}, u}
	for k := 2; k < n; k++ { // Tₖ = 2u·Tₖ₋₁ − Tₖ₋₂
		next := make([]*big.Float, k+1)
		for i := range next {
			next[i] = exact(0)
		}
		for i, c := range t[k-1] {
			for j, d := range u {
				next[i+j].Add(next[i+j], product(exact(2), product(c, d)))
			}
		}
		for i, c := range t[k-2] {
			next[i].Sub(next[i], c)
		}
		t = append(t, next)
	}
	return t
}

func over(a *big.Float, b float64) *big.Float { return new(big.Float).Quo(a, exact(b)) }

var (
	pi = exact(0).Add(exact(math.Pi), exact(math.Pi-0x1.921fb54442d18p1))

	// (exp r − 1 − r)/r², for |r| ≤ ½ log 2
	expSeries = economise(exact(0.5), func(n float64) *big.Float { return over(exact(1), n+2) }, -0.3467, 0.3467, 9)

	// (2 atanh s − 2s)/s³ in powers of s², for |s| ≤ (√2 − 1)/(√2 + 1)
	logSeries = economise(over(exact(2), 3), func(n float64) *big.Float { return over(exact(2*n+1), 2*n+3) }, 0, 0.02944, 6)

	// sin(πt)/t in powers of t², for |t| ≤ ½
	sinSeries = economise(pi, func(n float64) *big.Float { return over(product(pi, pi), -2*n*(2*n+1)) }, 0, 0.25, 9)
)
