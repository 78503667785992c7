package linalg

import "math"

// In this file the columns of x are points, and its rows are variables. The
// functions use one thread: callers give them blocks that stay in the cache.

// SquaredDistances sets dst[j] to Σₖ ((x[k,j] − point[k])·scale[k])².
func SquaredDistances(dst []float64, x Matrix, point, scale []float64) {
	mustMatch(len(dst), x.Cols)
	clear(dst)
	for k := range x.Rows {
		for j, v := range x.Row(k) {
			d := (v - point[k]) * scale[k]
			dst[j] += d * d
		}
	}
}

// AddWeightedSquares adds Σⱼ w[j]·((x[k,j] − point[k])·scale[k])² to sums[k]. It
// is the adjoint of [SquaredDistances], and gives the gradient for every length scale at once.
func AddWeightedSquares(sums []float64, x Matrix, point, scale, w []float64) {
	mustMatch(len(w), x.Cols)
	for k := range x.Rows {
		for j, v := range x.Row(k) {
			d := (v - point[k]) * scale[k]
			sums[k] += w[j] * d * d
		}
	}
}

// AddWeightedDifferences adds Σⱼ w[j]·(x[k,j] − point[k]) to sums[k].
func AddWeightedDifferences(sums []float64, x Matrix, point, w []float64) {
	mustMatch(len(w), x.Cols)
	for k := range x.Rows {
		for j, v := range x.Row(k) {
			sums[k] += w[j] * (v - point[k])
		}
	}
}

// Centre sets dst[k,j] to x[k,j] − point[k].
func Centre(dst, x Matrix, point []float64) {
	for k := range x.Rows {
		Standardize(dst.Row(k), x.Row(k), point[k], 1)
	}
}

// LogGaussian sets dst[j] to offset − ½‖w·(x[:,j] − mean)‖², where w comes from [Whitener].
func LogGaussian(dst []float64, x Matrix, mean []float64, w Matrix, offset float64) {
	c, z := NewMatrix(x.Rows, x.Cols), NewMatrix(x.Rows, x.Cols)
	Centre(c, x, mean)
	AddMul(z, 1, w, c)
	ColumnSquares(dst, z)
	Affine(dst, -0.5, dst, offset)
}

// Softmax replaces each column of p by its exponentials divided by their sum,
// and sets logSum[j] to the logarithm of that sum. A column that is all −∞ becomes NaN.
func Softmax(p Matrix, logSum []float64) {
	for j := range p.Cols {
		top, sum := math.Inf(-1), 0.0
		for k := range p.Rows {
			top = max(top, p.At(k, j))
		}
		for k := range p.Rows {
			p.Set(k, j, math.Exp(p.At(k, j)-top))
			sum += p.At(k, j)
		}
		for k := range p.Rows {
			p.Set(k, j, p.At(k, j)/sum)
		}
		logSum[j] = top + math.Log(sum)
	}
}

// AddMoments adds the weighted moments of the points about centre: with
// dⱼ = x[:,j] − centre, Σ w[j]·dⱼ to first and Σ w[j]·dⱼdⱼᵀ to the symmetric
// matrix second. It returns Σ w[j].
func AddMoments(first []float64, second, x Matrix, centre, w []float64) float64 {
	c, cw := NewMatrix(x.Rows, x.Cols), NewMatrix(x.Rows, x.Cols)
	Centre(c, x, centre)
	for k := range x.Rows {
		Product(cw.Row(k), c.Row(k), w)
		first[k] += Sum(cw.Row(k))
	}
	AddMulNT(second, 1, cw, c)
	return Sum(w)
}
