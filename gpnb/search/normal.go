package search

import "math"

// The standard normal's functions, as logarithms. Most of a search space is many sds from any improvement,
// where the functions themselves underflow to 0 and would give an optimiser nothing to climb.

// farTail is where the continued fraction takes over from erfc.
const farTail = -5

const logRoot2Pi = 0.918938533204672741780329736406

func logDensity(z float64) float64 { return -0.5*z*z - logRoot2Pi }

func cdf(z float64) float64 { return 0.5 * math.Erfc(-z/math.Sqrt2) }

// millsTail returns c = 1/(t + 2/(t + 3/(t + …))), with which Laplace's continued fraction reads Φ(−t) = φ(t)/(t + c).
func millsTail(t float64) float64 {
	// The further out, the fewer terms give every digit. c = p/q spares a division in each.
	p, q, u := 0.0, 1.0, 1/t
	for k := math.Ceil(min(8+130*u, 40)); k >= 1; k-- {
		p, q = k*u*q, q+u*p
	}
	return p / q
}

// logCDF returns log Φ(z).
func logCDF(z float64) float64 {
	switch {
	case z > 0:
		return math.Log1p(-cdf(-z))
	case z > farTail:
		return math.Log(cdf(z))
	}
	return logDensity(z) - math.Log(millsTail(-z)-z)
}

// logExcess returns log h(z), where h(z) = φ(z) + zΦ(z) is the mean of max(z + Z, 0) for a standard normal Z.
func logExcess(z float64) float64 {
	if z > farTail {
		return math.Log(math.Exp(logDensity(z)) + z*cdf(z))
	}
	return logDensity(z) + math.Log(excessOverDensity(z))
}

// excessOverDensity returns h(z)/φ(z) for z ≤ 0.
func excessOverDensity(z float64) float64 {
	if z > farTail {
		return 1 + z*cdf(z)/math.Exp(logDensity(z))
	}
	c := millsTail(-z) // the sum above would cancel
	return c / (c - z)
}

// logBetween returns log(Φ(b) − Φ(a)) for a < b.
func logBetween(a, b float64) float64 {
	if a > -b {
		a, b = -b, -a // into the lower tail, where Φ keeps its digits
	}
	upper := logCDF(b)
	if math.IsInf(upper, -1) {
		return upper
	}
	return upper + math.Log(-math.Expm1(logCDF(a)-upper))
}

// logTent returns the log of the mean of max(w − |z + Z|, 0), which is h(z + w) − 2h(z) + h(z − w).
func logTent(z, w float64) float64 {
	z = -math.Abs(z)
	if w*(1-z) < 1e-3 { // the second difference would cancel, and is w²h″
		return 2*math.Log(w) + logDensity(z)
	}
	top := logExcess(z + w)
	if math.IsInf(top, -1) {
		return top
	}
	return top + math.Log1p(math.Exp(logExcess(z-w)-top)-2*math.Exp(logExcess(z)-top))
}

// logAdd returns log(eᵃ + eᵇ).
func logAdd(a, b float64) float64 {
	if a, b = max(a, b), min(a, b); math.IsInf(b, -1) {
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}

// excess returns log Φ(z), and the mean of z + Z where that is positive, which is h(z)/Φ(z).
func excess(z float64) (logChance, mean float64) {
	if z > farTail {
		chance := cdf(z)
		return math.Log(chance), z + math.Exp(logDensity(z))/chance
	}
	c := millsTail(-z)
	return logDensity(z) - math.Log(c-z), c
}
