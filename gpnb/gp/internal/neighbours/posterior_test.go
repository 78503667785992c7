package neighbours

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// With one block the approximation is exact, and with several nearly so if the inducing points leave little.
func TestLeavingOutInBlocksAgreesWithTheInverse(t *testing.T) {
	for _, test := range []struct {
		rows, inducing int
		tolerance      float64
	}{{blockRows, 3, 1e-8}, {3*blockRows + 5, 30, 1e-5}} {
		random, n := rand.New(rand.NewPCG(1, 2)), test.rows
		x, y, noise, dense := linalg.NewMatrix(1, n), make([]float64, n), make([]float64, n), mat.NewDense(n, n, nil)
		for i := range n {
			x.Row(0)[i], y[i], noise[i] = 3*random.Float64(), random.NormFloat64(), 0.1+random.Float64()
		}
		dense.Apply(func(i, j int, _ float64) float64 {
			if apart := x.At(0, i) - x.At(0, j); i != j {
				return math.Exp(-apart * apart / 2)
			}
			return 1 + noise[i]
		}, dense)
		if err := dense.Inverse(dense); err != nil {
			t.Fatal(err)
		}

		k, err := gram.Radial(gram.SE, []float64{1}).Bind([]string{"x"})
		if err != nil {
			t.Fatal(err)
		}
		points := gram.NewPoints(x, gram.Channel{Slope: gram.Level})
		p, err := Condition(t.Context(), Problem{
			K: gram.Covariance{Kernel: k}, Points: points, Y: y, Noise: noise,
			Tree: NewTree(x, []Axis{{Length: 1}}), Inducing: points.Slice(0, test.inducing), Jitter: 1e-10,
		})
		if err != nil {
			t.Fatal(err)
		}
		miss, variance := make([]float64, n), make([]float64, n)
		if err := p.LeaveOutInBlocks(t.Context(), miss, variance); err != nil {
			t.Fatal(err)
		}
		for i := range n {
			wantMiss, wantVariance := mat.Dot(dense.RowView(i), mat.NewVecDense(n, y))/dense.At(i, i), 1/dense.At(i, i)
			if !(math.Abs(miss[i]-wantMiss)+math.Abs(variance[i]-wantVariance) < test.tolerance) {
				t.Fatalf("row %d of %d: the miss is %g with variance %g, want %g and %g", i, n, miss[i], variance[i], wantMiss, wantVariance)
			}
		}
	}
}
