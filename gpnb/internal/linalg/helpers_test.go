package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// onEachProcessor runs a test with each set of kernels that this machine has.
func onEachProcessor(t *testing.T, test func(t *testing.T, r *rand.Rand)) {
	t.Helper()
	defer func(p processor) { active = p }(active)
	for _, active = range available() {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// fence fills what surrounds a test's numbers. A kernel that reads it gives NaN, and one that writes it is caught.
var fence = math.Float64frombits(0x7ff8_dead_beef_0001)

// fenced returns a random matrix with an odd start and stride, and checks its surroundings when the test ends.
func fenced(t *testing.T, r *rand.Rand, rows, cols int) Matrix {
	t.Helper()
	left, stride := 1+r.IntN(8), cols+9+r.IntN(8)
	whole := Wrap(rows+2, stride, slices.Repeat([]float64{fence}, (rows+2)*stride))
	m := whole.Slice(1, rows+1, left, left+cols)
	for i := range rows {
		for j := range cols {
			m.Set(i, j, r.NormFloat64())
		}
	}
	t.Cleanup(func() {
		for n, v := range whole.Data {
			i, j := n/stride-1, n%stride-left
			if (i < 0 || i >= rows || j < 0 || j >= cols) && math.Float64bits(v) != math.Float64bits(fence) {
				t.Fatalf("element (%d, %d) beside a %d × %d matrix was written", i, j, rows, cols)
			}
		}
	})
	return m
}

func fencedVector(t *testing.T, r *rand.Rand, n int) []float64 {
	t.Helper()
	return fenced(t, r, 1, n).Row(0)
}

// spoilLower shows up any use of what lies below the diagonal.
func spoilLower(m Matrix) Matrix {
	for i := range m.Rows {
		fillGo(m.Row(i)[:i], math.NaN())
	}
	return m
}

func column(v []float64) *mat.Dense { return mat.NewDense(len(v), 1, v) }

// mustBeNear compares two matrices, relative to the largest element wanted.
func mustBeNear(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	g, w := mat.DenseCopyOf(got), mat.DenseCopyOf(want)
	limit := tolerance * max(mat.Max(w), -mat.Min(w))
	rows, cols := w.Dims()
	for n, v := range w.RawMatrix().Data {
		if have := g.RawMatrix().Data[n]; !(math.Abs(have-v) <= limit) {
			t.Fatalf("%s, %d × %d: element (%d, %d) is %g, want %g", what, rows, cols, n/cols, n%cols, have, v)
		}
	}
}
