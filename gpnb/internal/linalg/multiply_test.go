package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// addedProduct returns c + alpha·a·b by gonum.
func addedProduct(c mat.Matrix, alpha float64, a, b mat.Matrix) *mat.Dense {
	var sum mat.Dense
	sum.Mul(a, b)
	sum.Scale(alpha, &sum)
	sum.Add(&sum, c)
	return &sum
}

func TestProductsAgreeWithGonum(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		sizes := [][3]int{{1, 1, 1}, {8, 24, 3}, {3, 501, 7}, {2, 3101, 97}, {39, 53, 401}, {211, 263, 41}, {263, 5, 197}}
		for range 60 {
			sizes = append(sizes, [3]int{1 + r.IntN(20), 1 + r.IntN(60), 1 + r.IntN(20)})
		}
		for _, size := range sizes {
			m, n, k := size[0], size[1], size[2]
			a, at, b, bt := fenced(t, r, m, k), fenced(t, r, k, m), fenced(t, r, k, n), fenced(t, r, n, k)
			c, sym := fenced(t, r, m, n), spoilLower(fenced(t, r, m, m))
			check := func(name string, got, a, b mat.Matrix, run func()) {
				want := addedProduct(got, -1.5, a, b)
				run()
				mustBeNear(t, name, got, want, 1e-13)
			}
			check("AddMul", c.Dense(), a.Dense(), b.Dense(), func() { AddMul(c, -1.5, a, b) })
			check("AddMulTN", c.Dense(), at.Dense().T(), b.Dense(), func() { AddMulTN(c, -1.5, at, b) })
			check("AddMulNT", c.Dense(), a.Dense(), bt.Dense().T(), func() { AddMulNT(c, -1.5, a, bt) })
			check("AddMulTT", c.Dense(), at.Dense().T(), bt.Dense().T(), func() { AddMulTT(c, -1.5, at, bt) })
			check("AddSymTN", sym.Sym(), at.Dense().T(), at.Dense(), func() { AddSymTN(sym, -1.5, at) })
			check("AddSymNT", sym.Sym(), a.Dense(), a.Dense().T(), func() { AddSymNT(sym, -1.5, a) })
			x, y := fencedVector(t, r, k), fencedVector(t, r, n)
			check("AddMulVec", column(y), bt.Dense(), column(x), func() { AddMulVec(y, -1.5, bt, x) })
			check("AddMulTVec", column(y), b.Dense().T(), column(x), func() { AddMulTVec(y, -1.5, b, x) })

			ColumnSquares(y, b)
			want := make([]float64, n)
			for j := range want {
				want[j] = mat.Dot(b.Dense().ColView(j), b.Dense().ColView(j))
			}
			mustBeNear(t, "ColumnSquares", column(y), column(want), 1e-13)
		}
	})
}

func TestNaNStaysInItsRowAndColumn(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		a, b, c := fenced(t, r, 13, 9), fenced(t, r, 9, 29), fenced(t, r, 13, 29)
		a.Set(12, 3, math.NaN())
		b.Set(8, 28, math.Inf(1))
		AddMul(c, 1, a, b)
		for i := range c.Rows {
			for j, v := range c.Row(i) {
				if math.IsNaN(v) != (i == 12) || math.IsInf(v, 0) != (j == 28 && i != 12) {
					t.Fatalf("element (%d, %d) is %g", i, j, v)
				}
			}
		}
	})
}

func TestEmptyMatrices(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		c := fenced(t, r, 3, 3)
		want, none, flat := c.Clone(), c.Slice(0, 0, 0, 3), c.Columns(3, 3)
		AddMul(c, 1, flat, none)
		AddSymTN(c, 1, none)
		AddMul(flat, 1, c, flat)
		AddMulTVec(c.Row(0), 1, none, nil)
		AddMulTVec(nil, 1, flat, c.Row(0))
		AddWeightedSquares(c.Row(0), flat, c.Row(1), c.Row(1), nil)
		AddMoments(c.Row(0), c, flat, c.Row(1), nil)
		SolveUT(c, flat)
		SolveU(c, flat)
		SolveUT(Matrix{}, none)
		if Cholesky(t.Context(), Matrix{}) != nil || Inverse(t.Context(), Matrix{}, Matrix{}) != nil || LogDet(Matrix{}) != 0 {
			t.Error("a matrix with no rows was refused")
		}
		mustBeNear(t, "the matrix", c.Dense(), want.Dense(), 0)
		distances := []float64{1, 1, 1}
		if SquaredDistances(distances, none, nil, nil); Sum(distances) != 0 {
			t.Errorf("distances without variables are %v", distances)
		}
	})
}

func TestWrongSizesPanicBeforeAnyKernelRuns(t *testing.T) {
	square, short := NewMatrix(9, 9), Matrix{Rows: 9, Cols: 9, Stride: 9, Data: make([]float64, 80)}
	nine, eight := make([]float64, 9), make([]float64, 8, 9)
	for name, call := range map[string]func(){
		"lengths":     func() { Exp(nine, eight) },
		"shapes":      func() { AddMul(square, 1, square, NewMatrix(8, 9)) },
		"short data":  func() { AddMulTN(square, 1, short, square) },
		"short point": func() { SquaredDistances(nine, square, eight, nine) },
		"not square":  func() { SolveUT(NewMatrix(9, 8), square) },
		"slice":       func() { square.Slice(0, 9, 3, 10) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestTransposeAndMirror(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 7, 33, 70} {
		a, at, square := fenced(t, r, n, n+3), fenced(t, r, n+3, n), fenced(t, r, n, n)
		at.CopyT(a)
		mustBeNear(t, "CopyT", at.Dense(), a.Dense().T(), 0)
		want := square.Clone().Sym()
		upper := NewMatrix(n, n)
		upper.CopyUpper(square)
		mustBeNear(t, "CopyUpper", upper.Sym(), want, 0)
		square.Mirror()
		mustBeNear(t, "Mirror", square.Dense(), want, 0)
	}
}

func TestScratchLendsSeparateMemory(t *testing.T) {
	var s Scratch
	for range 2 {
		var lent [][]float64
		for n := 0; n < 3000; n += 1 + n/20 {
			lent = append(lent, s.Vector(n))
			Fill(lent[len(lent)-1], float64(n))
		}
		for _, v := range lent {
			if n := float64(len(v)); Sum(v) != n*n {
				t.Fatalf("a vector of %g was overwritten", n)
			}
		}
		s.Release()
	}
}

func TestWholeMatricesAgreeWithGonumAndStaySymmetric(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		for n := 2; n < 70; n += 3 {
			vector := func() []float64 {
				return append(append([]float64(nil), fencedVector(t, r, n)...), make([]float64, Padded(n)-n)...)
			}
			x, y, f, z, got := vector(), vector(), vector(), vector(), vector()
			a, w := Whole{n, make([]float64, n*Padded(n))}, Whole{n, fencedVector(t, r, n*Padded(n))}
			a.AddOuters(x, y)
			w.Scale(a, f)
			w.Shear(0, n/2, 0.3)
			w.Times(got, z)

			var want, shear mat.Dense
			want.Mul(column(x[:n]), column(y[:n]).T())
			shear.CloneFrom(mat.NewDiagDense(n, f[:n]))
			shear.Set(0, n/2, shear.At(0, n/2)+0.3*f[n/2])
			want.Product(&shear, addedProduct(&want, 1, column(y[:n]), column(x[:n]).T()), shear.T())
			have := Matrix{n, n, w.Data, Padded(n)}.Dense()
			mustBeNear(t, "the matrix", have, &want, 1e-13)
			mustBeNear(t, "Times", column(got[:n]), addedProduct(column(make([]float64, n)), 1, &want, column(z[:n])), 1e-13)
			if !mat.Equal(have, have.T()) {
				t.Fatalf("order %d is not symmetric", n)
			}
		}
	})
}
