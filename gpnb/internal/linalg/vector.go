package linalg

import "math"

// The functions of this file work element by element on slices of one length.
// dst may be one of the inputs, but must not overlap one otherwise.

// Exp sets dst to exp(x), within 2 ulp.
func Exp(dst, x []float64) { ScaledExp(dst, 1, 1, x) }

// ScaledExp sets dst to c·exp(a·x).
func ScaledExp(dst []float64, c, a float64, x []float64) {
	each(dst, x, func(i int) float64 { return c * math.Exp(a*x[i]) })
}

// Log sets dst to log(x).
func Log(dst, x []float64) { each(dst, x, func(i int) float64 { return math.Log(x[i]) }) }

// Log1p sets dst to log(1 + x), accurately for small x.
func Log1p(dst, x []float64) { each(dst, x, func(i int) float64 { return math.Log1p(x[i]) }) }

// Sqrt sets dst to √x.
func Sqrt(dst, x []float64) { each(dst, x, func(i int) float64 { return math.Sqrt(x[i]) }) }

// SinPi sets dst to sin(πx). Whole periods are removed exactly, however large x is.
func SinPi(dst, x []float64) {
	each(dst, x, func(i int) float64 { return math.Sin(math.Pi * math.Remainder(x[i], 2)) })
}

// CosPi sets dst to cos(πx), as [SinPi] does the sine.
func CosPi(dst, x []float64) {
	each(dst, x, func(i int) float64 { return math.Cos(math.Pi * math.Remainder(x[i], 2)) })
}

// Affine sets dst to a·x + b.
func Affine(dst []float64, a float64, x []float64, b float64) {
	each(dst, x, func(i int) float64 { return a*x[i] + b })
}

// Standardize sets dst to (x − centre)·scale, subtracting first.
func Standardize(dst, x []float64, centre, scale float64) {
	each(dst, x, func(i int) float64 { return (x[i] - centre) * scale })
}

// Quadratic sets dst to c0 + c1·x + c2·x².
func Quadratic(dst, x []float64, c0, c1, c2 float64) {
	each(dst, x, func(i int) float64 { return c0 + x[i]*(c1+c2*x[i]) })
}

// AddScaled adds a·x to dst.
func AddScaled(dst []float64, a float64, x []float64) {
	each(dst, x, func(i int) float64 { return dst[i] + a*x[i] })
}

// Product sets dst to x·y.
func Product(dst, x, y []float64) { each(dst, x, func(i int) float64 { return x[i] * y[i] }) }

// AddProduct adds x·y to dst.
func AddProduct(dst, x, y []float64) { each(dst, x, func(i int) float64 { return dst[i] + x[i]*y[i] }) }

// Quotient sets dst to x/y.
func Quotient(dst, x, y []float64) { each(dst, x, func(i int) float64 { return x[i] / y[i] }) }

// Fill sets every element of dst to v.
func Fill(dst []float64, v float64) { each(dst, dst, func(int) float64 { return v }) }

// Sum returns Σ x.
func Sum(x []float64) (sum float64) {
	for _, v := range x {
		sum += v
	}
	return sum
}

// Dot returns Σ x·y.
func Dot(x, y []float64) (sum float64) {
	mustMatch(len(x), len(y))
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func each(dst, x []float64, f func(int) float64) {
	mustMatch(len(dst), len(x))
	for i := range dst {
		dst[i] = f(i)
	}
}
