package linalg

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// fillCovariance makes a well-conditioned covariance matrix of a, in the given unit.
func fillCovariance(a Matrix, r *rand.Rand, unit float64) Matrix {
	x := make([]float64, a.Rows)
	for i := range x {
		x[i] = 10 * r.Float64()
	}
	for i := range x {
		for j := range x {
			a.Set(i, j, unit*math.Exp(-math.Abs(x[i]-x[j])))
		}
		a.Set(i, i, 1.5*unit)
	}
	return spoilLower(a)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFactorSolvesAndInverseAgreeWithGonum(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		for i, n := range []int{1, 2, 3, 4, 5, 7, 8, 9, 15, 23, 24, 25, 31, 49, 100, 193, 251} {
			checkFactor(t, r, n, []float64{1, 1e-280, 1e280}[i%3])
		}
	})
}

func checkFactor(t *testing.T, r *rand.Rand, n int, unit float64) {
	const tolerance = 1e-11
	u := fillCovariance(fenced(t, r, n, n), r, unit)
	var (
		reference mat.Cholesky
		uInverse  mat.TriDense
		inverse   mat.SymDense
	)
	if !reference.Factorize(u.Sym()) {
		t.Fatal("gonum refuses the test's matrix")
	}
	must(t, uInverse.InverseTri(reference.RawU()))
	must(t, reference.InverseTo(&inverse))

	must(t, Cholesky(t.Context(), u))
	u.ZeroLower()
	mustBeNear(t, "Cholesky", u.Dense(), reference.RawU(), tolerance)
	spoilLower(u)
	mustBeNear(t, "LogDet", column([]float64{LogDet(u)}), column([]float64{reference.LogDet()}), tolerance)

	check := func(name string, got *mat.Dense, by mat.Matrix, solve func()) {
		var want mat.Dense
		want.Mul(by, got)
		solve()
		mustBeNear(t, name, got, &want, tolerance)
	}
	b, c, x, y := fenced(t, r, n, 1+r.IntN(130)), fenced(t, r, n, 1+r.IntN(40)), fencedVector(t, r, n), fencedVector(t, r, n)
	check("SolveUT", b.Dense(), uInverse.T(), func() { SolveUT(u, b) })
	check("SolveU", c.Dense(), &uInverse, func() { SolveU(u, c) })
	check("SolveUTVec", column(x), uInverse.T(), func() { SolveUTVec(u, x) })
	check("SolveUVec", column(y), &uInverse, func() { SolveUVec(u, y) })

	w := fenced(t, r, n, n)
	Whitener(w, u)
	mustBeNear(t, "Whitener", w.Dense(), uInverse.T(), tolerance)
	must(t, InverseDiagonal(t.Context(), x, u))
	mustBeNear(t, "InverseDiagonal", mat.NewDiagDense(n, x), inverse.DiagView(), tolerance)
	must(t, Inverse(t.Context(), w, u))
	mustBeNear(t, "Inverse", w.Sym(), &inverse, tolerance)
	must(t, Inverse(t.Context(), u, u))
	mustBeNear(t, "Inverse in place", u.Sym(), &inverse, tolerance)
}

func TestColumnsAreSolvedAlikeInAnyBlock(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		const n, count = 203, 61
		u, b, z := fillCovariance(NewMatrix(n, n), r, 1), fenced(t, r, n, count), fencedVector(t, r, n)
		must(t, Cholesky(t.Context(), u))
		results := func(width int) []float64 {
			v, means, squares := b.Clone(), make([]float64, count), make([]float64, count)
			for lo := 0; lo < count; lo += width {
				hi := min(count, lo+width)
				SolveUT(u, v.Columns(lo, hi))
				AddMulTVec(means[lo:hi], 1, v.Columns(lo, hi), z)
				ColumnSquares(squares[lo:hi], v.Columns(lo, hi))
			}
			return slices.Concat(v.Data, means, squares)
		}
		if whole := results(count); !slices.Equal(results(7), whole) || !slices.Equal(results(24), whole) {
			t.Error("narrower blocks give other bits")
		}
	})
}

func TestCholeskyNamesTheFailingPivot(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		for row, value := range map[int]float64{0: 0, 5: -1, 47: math.NaN(), 48: math.Inf(1), 229: 0.001} {
			a := fillCovariance(NewMatrix(230, 230), r, 1)
			a.Set(row, row, value)
			if pivot, ok := errors.AsType[*PivotError](Cholesky(t.Context(), a)); !ok || pivot.Index != row {
				t.Errorf("%g on the diagonal of row %d gives %v", value, row, pivot)
			}
		}
	})
}

func TestFactorisationsStop(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("stop")
	cancel(cause)
	a := fillCovariance(NewMatrix(30, 30), rand.New(rand.NewPCG(1, 2)), 1)
	for i, err := range []error{Cholesky(ctx, a), Inverse(ctx, a, a), InverseDiagonal(ctx, make([]float64, 30), a)} {
		if !errors.Is(err, cause) {
			t.Errorf("call %d returned %v", i, err)
		}
	}
}

func TestLargeResultsAreRightWithAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		n := 1201 // enough for panels of the full height
		if active.kind == portable || testing.Short() {
			n = 331
		}
		a, x := fillCovariance(NewMatrix(n, n), r, 1), fenced(t, r, n, 250)
		a.Mirror()
		var first []float64
		for _, threads := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(threads)
			u, solved := a.Clone(), NewMatrix(n, x.Cols)
			AddMul(solved, 1, a, x)
			inverted := solved.Clone()
			must(t, Cholesky(t.Context(), u))
			SolveUT(u, solved)
			SolveU(u, solved)
			must(t, Inverse(t.Context(), u, u))
			u.Mirror()
			if bits := slices.Concat(u.Data, solved.Data); first == nil {
				first = bits
				mustBeNear(t, "A⁻¹Ax by the factor", solved.Dense(), x.Dense(), 1e-10)
				solved.Zero()
				AddMul(solved, 1, u, inverted)
				mustBeNear(t, "A⁻¹Ax by the inverse", solved.Dense(), x.Dense(), 1e-10)
			} else if !slices.Equal(bits, first) {
				t.Errorf("%d threads give other bits than one", threads)
			}
		}
	})
}
