package linalg

// In this file the columns of x are points, and its rows are variables. The
// functions use one thread: callers give them blocks that stay in the cache.

// SquaredDistances sets dst[j] to Σₖ ((x[k,j] − point[k])·scale[k])².
func SquaredDistances(dst []float64, x Matrix, point, scale []float64) {
	mustMatch(len(dst), x.Cols)
	squaredDistancesKernel(dst, x.Rows, x.checked(), x.Stride, x.byRow(point), x.byRow(scale))
}

// AddWeightedSquares adds Σⱼ w[j]·((x[k,j] − point[k])·scale[k])² to sums[k]. It
// is the adjoint of [SquaredDistances], and gives the gradient for every length scale at once.
func AddWeightedSquares(sums []float64, x Matrix, point, scale, w []float64) {
	mustMatch(len(w), x.Cols)
	addWeightedSquaresKernel(x.byRow(sums), x.Rows, x.checked(), x.Stride, x.byRow(point), x.byRow(scale), w)
}

// AddWeightedDifferences adds Σⱼ w[j]·(x[k,j] − point[k]) to sums[k].
func AddWeightedDifferences(sums []float64, x Matrix, point, w []float64) {
	mustMatch(len(w), x.Cols)
	addWeightedDifferencesKernel(x.byRow(sums), x.Rows, x.checked(), x.Stride, x.byRow(point), w)
}

// Centre sets dst[k,j] to x[k,j] − point[k].
func Centre(dst, x Matrix, point []float64) {
	for k := range x.Rows {
		Standardize(dst.Row(k), x.Row(k), point[k], 1)
	}
}

// LogGaussian sets dst[j] to offset − ½‖w·(x[:,j] − mean)‖², where w comes from [Whitener].
func LogGaussian(dst []float64, x Matrix, mean []float64, w Matrix, offset float64) {
	mustMatch(len(dst), x.Cols)
	mustMatch(w.order(), x.Rows)
	logGaussianKernel(dst, x.Rows%4, x.Rows/4, x.checked(), x.Stride, x.byRow(mean), w.checked(), w.Stride, offset)
}

// negligible is the logarithm of the least share that [Softmax] keeps. Smaller ones
// would lead to subnormal numbers, which many processors handle a hundred times slower.
const negligible = -600

// Softmax replaces each column of p by its exponentials divided by their sum,
// and sets logSum[j] to the logarithm of that sum. Shares under e⁻⁶⁰⁰ of the
// largest become zero. A column that is all −∞ becomes NaN.
func Softmax(p Matrix, logSum []float64) {
	mustMatch(len(logSum), p.Cols)
	softmaxKernel(logSum, p.Rows, p.checked(), p.Stride)
}

// AddMoments adds the weighted moments of the points about centre: with
// dⱼ = x[:,j] − centre, Σ w[j]·dⱼ to first and Σ w[j]·dⱼdⱼᵀ to the symmetric
// matrix second. It returns Σ w[j].
func AddMoments(first []float64, second, x Matrix, centre, w []float64) float64 {
	mustMatch(len(w), x.Cols)
	mustMatch(second.order(), x.Rows)
	if x.empty() {
		return Sum(w)
	}
	x.checked()
	second.checked()
	first, centre = x.byRow(first), x.byRow(centre)
	full := active.momentHeight
	for i, end := 0, (x.Rows-1)%full+1; i < x.Rows; i, end = end, end+full { // the odd rows first
		rows := x.from(i, 0)
		addMomentsKernel(end-i, first[i:], second.from(i, i), second.Stride, rows, x.Stride, centre[i:], w)
		for j := end; j < x.Rows; j += full {
			addCrossMomentsKernel(end-i, second.from(i, j), second.Stride, rows, x.from(j, 0), x.Stride, centre[i:], centre[j:], w)
		}
	}
	return Sum(w)
}

// byRow returns the start of v, which must have a number for each row of m.
func (m *Matrix) byRow(v []float64) []float64 { return v[:m.Rows:len(v)] }
