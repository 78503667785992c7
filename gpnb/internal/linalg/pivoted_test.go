package linalg

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestPivotedCholeskyFindsTheRankAndARoot(t *testing.T) {
	onEachProcessor(t, func(t *testing.T, r *rand.Rand) {
		for _, size := range [][2]int{{1, 1}, {9, 3}, {9, 9}, {72, 72}, {100, 72}, {163, 150}} {
			n, rank := size[0], size[1]
			var want, got mat.SymDense
			want.SymOuterK(1, fenced(t, r, n, rank).Dense())
			a, scale := fenced(t, r, n, n), make([]float64, n)
			a.Dense().Copy(&want)
			for i := range scale {
				scale[i] = a.At(i, i)
			}
			taken := PivotedCholesky(spoilLower(a), scale, 1e-12)
			if len(taken) != rank {
				t.Fatalf("%d variables of rank %d gave %d pivots", n, rank, len(taken))
			}
			got.SymOuterK(1, a.Slice(0, rank, 0, n).Dense().T())
			mustBeNear(t, "RᵀR", &got, &want, 1e-12)
			for i := range taken {
				for _, j := range taken[:i] {
					if a.At(i, j) != 0 {
						t.Fatalf("row %d bears on variable %d, which was taken before it", i, j)
					}
				}
			}
		}
		if taken := PivotedCholesky(NewMatrix(2, 2), []float64{0, 1}, 0); len(taken) > 0 {
			t.Errorf("a matrix of zeros has the pivots %v", taken)
		}
	})
}
