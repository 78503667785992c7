package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
)

// onEachBlock runs a test on points of many sizes, some so far from zero that only subtracting first keeps their digits.
func onEachBlock(t *testing.T, test func(t *testing.T, r *rand.Rand, x Matrix, centre []float64, deviations *mat.Dense)) {
	t.Helper()
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		for d := 1; d <= 14; d++ {
			for i, n := range []int{1, 2, 7, 8, 33, 40 + r.IntN(60)} {
				x, centre, deviations := fenced(t, r, d, n), fencedVector(t, r, d), mat.NewDense(d, n, nil)
				for k := range d {
					offset := []float64{0, 1e12}[(i+d)%2]
					floats.AddConst(offset, x.Row(k))
					centre[k] += offset
					floats.AddConst(-centre[k], floats.AddTo(deviations.RawRowView(k), x.Row(k), make([]float64, n)))
				}
				test(t, r, x, centre, deviations)
			}
		}
	})
}

func TestDistancesAndTheirAdjoints(t *testing.T) {
	onEachBlock(t, func(t *testing.T, r *rand.Rand, x Matrix, point []float64, deviations *mat.Dense) {
		scale, w, distances := fencedVector(t, r, x.Rows), fencedVector(t, r, x.Cols), fencedVector(t, r, x.Cols)
		var squares mat.Dense
		squares.Mul(mat.NewDiagDense(x.Rows, scale), deviations)
		squares.MulElem(&squares, &squares)
		SquaredDistances(distances, x, point, scale)
		ones := column(slices.Repeat([]float64{1}, x.Rows))
		mustBeNear(t, "SquaredDistances", column(distances), addedProduct(mat.NewDense(x.Cols, 1, nil), 1, squares.T(), ones), 1e-13)

		sums := fencedVector(t, r, x.Rows)
		want := addedProduct(column(sums), 1, &squares, column(w))
		AddWeightedSquares(sums, x, point, scale, w)
		mustBeNear(t, "AddWeightedSquares", column(sums), want, 1e-12)
		want = addedProduct(column(sums), 1, deviations, column(w))
		AddWeightedDifferences(sums, x, point, w)
		mustBeNear(t, "AddWeightedDifferences", column(sums), want, 1e-12)

		Centre(x, x, point)
		mustBeNear(t, "Centre", x.Dense(), deviations, 0)
	})
}

func TestLanesPastTheEndDoNotOverflow(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, _ *rand.Rand) {
		x, point, w, sums := FromRows([]float64{1e300}), []float64{1e300}, []float64{1}, []float64{0}
		AddWeightedSquares(sums, x, point, []float64{1e100}, w)
		if sums[0] != 0 {
			t.Errorf("a point's distance from itself is %g", sums[0])
		}
	})
}

func TestLogGaussianAgreesWithGonum(t *testing.T) {
	onEachBlock(t, func(t *testing.T, r *rand.Rand, x Matrix, mean []float64, _ *mat.Dense) {
		d := x.Rows
		u, w := fillCovariance(NewMatrix(d, d), r, 1), fenced(t, r, d, d)
		normal, _ := distmv.NewNormal(mean, u.Sym(), nil)
		must(t, Cholesky(t.Context(), u))
		Whitener(w, u)
		got, want := fencedVector(t, r, x.Cols), make([]float64, x.Cols)
		LogGaussian(got, x, mean, w, -(LogDet(u)+float64(d)*math.Log(2*math.Pi))/2)
		for j := range want {
			want[j] = normal.LogProb(mat.Col(nil, j, x.Dense()))
		}
		mustBeNear(t, "LogGaussian", column(got), column(want), 1e-13)
	})
}

func TestMomentsAgreeWithGonum(t *testing.T) {
	onEachBlock(t, func(t *testing.T, r *rand.Rand, x Matrix, centre []float64, deviations *mat.Dense) {
		w, first, second := fencedVector(t, r, x.Cols), fencedVector(t, r, x.Rows), spoilLower(fenced(t, r, x.Rows, x.Rows))
		var weighted mat.Dense
		weighted.Mul(deviations, mat.NewDiagDense(x.Cols, w))
		wantFirst := addedProduct(column(first), 1, deviations, column(w))
		wantSecond := addedProduct(second.Sym(), 1, &weighted, deviations.T())
		if total := AddMoments(first, second, x, centre, w); math.Abs(total-floats.Sum(w)) > 1e-12 {
			t.Errorf("the weights sum to %g, want %g", total, floats.Sum(w))
		}
		mustBeNear(t, "first moments", column(first), wantFirst, 1e-12)
		mustBeNear(t, "second moments", second.Sym(), wantSecond, 1e-12)
	})
}

func TestSoftmaxAgreesWithGonum(t *testing.T) {
	onEachBlock(t, func(t *testing.T, r *rand.Rand, p Matrix, _ []float64, _ *mat.Dense) {
		for k := 1; k < p.Rows; k++ {
			p.Set(k, r.IntN(p.Cols), []float64{math.Inf(-1), -1e300, 800, -700}[k%4])
		}
		want, wantLog, logSum := mat.DenseCopyOf(p.Dense()), make([]float64, p.Cols), fencedVector(t, r, p.Cols)
		for j := range wantLog {
			shares := mat.Col(nil, j, want)
			wantLog[j] = floats.LogSumExp(shares)
			floats.AddConst(-floats.Max(shares), shares)
			for k, v := range shares {
				shares[k] = math.Exp(v)
			}
			floats.Scale(1/floats.Sum(shares), shares)
			want.SetCol(j, shares)
		}
		Softmax(p, logSum)
		mustBeNear(t, "shares", p.Dense(), want, 1e-14)
		mustBeNear(t, "log sums", column(logSum), column(wantLog), 1e-14)
	})
}

func TestSoftmaxDoesNotHideNaN(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, _ *rand.Rand) {
		never, nan := math.Inf(-1), math.NaN()
		p, logSum := FromRows([]float64{never, nan, 0, 0}, []float64{never, 0, nan, never}), make([]float64, 4)
		Softmax(p, logSum)
		if !floats.Same(logSum, []float64{nan, nan, nan, 0}) || !floats.Same(p.Row(1), []float64{nan, nan, nan, 0}) {
			t.Errorf("got %v and %v", logSum, p.Data)
		}
	})
}
