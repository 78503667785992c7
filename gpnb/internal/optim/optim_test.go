package optim

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize/functions"
)

func rosenbrock(x, grad []float64) (float64, error) {
	functions.ExtendedRosenbrock{}.Grad(grad, x)
	return functions.ExtendedRosenbrock{}.Func(x), nil
}

func TestRosenbrock(t *testing.T) {
	for _, c := range []struct{ upper, want []float64 }{
		{nil, []float64{1, 1}},
		{[]float64{0.5, 9}, []float64{0.5, 0.25}},
	} {
		last := math.Inf(1)
		visit := func(_ []float64, v float64) {
			if v > last {
				t.Errorf("the value rose from %g to %g", last, v)
			}
			last = v
		}
		r, err := Minimize(t.Context(), Problem{Func: rosenbrock, Upper: c.upper, Visit: visit}, []float64{-1.2, 1})
		if err != nil || !r.Converged || !floats.EqualApprox(r.X, c.want, 1e-4) || r.Evaluations > 80 {
			t.Errorf("upper %v: got %+v, %v; want %v", c.upper, r, err, c.want)
		}
	}
}

// At the minimum of a convex function in a box, the gradient is zero or points
// into the box from a bound.
func TestRandomQuadraticsMeetTheOptimalityConditions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 100 {
		n := 1 + rng.IntN(12)
		rows, targets := make([][]float64, n+2), make([]float64, n+2)
		for i := range rows {
			targets[i] = 3 * rng.NormFloat64()
			for range n {
				rows[i] = append(rows[i], rng.NormFloat64())
			}
		}
		f := func(x, grad []float64) (sum float64, _ error) {
			clear(grad)
			for i, row := range rows {
				r := floats.Dot(row, x) - targets[i]
				sum += r * r / 2
				floats.AddScaled(grad, r, row)
			}
			return sum, nil
		}
		p := Problem{Func: f, Lower: slices.Repeat([]float64{-1}, n), Upper: slices.Repeat([]float64{1}, n), Tolerance: 1e-12}
		r, err := Minimize(t.Context(), p, rows[0])
		if err != nil || !r.Converged {
			t.Fatalf("trial %d: %+v, %v", trial, r, err)
		}
		grad := make([]float64, n)
		_, _ = f(r.X, grad)
		for i, g := range grad {
			if moved := min(max(r.X[i]-g, -1), 1) - r.X[i]; math.Abs(moved) > 1e-4 {
				t.Errorf("trial %d: x[%d] = %g has gradient %g", trial, i, r.X[i], g)
			}
		}
	}
}

func TestInfeasiblePoints(t *testing.T) {
	f := func(x, grad []float64) (float64, error) { // NaN below 0, least at 0.1
		grad[0] = 10 - 1/x[0]
		return 10*x[0] - math.Log(x[0]), nil
	}
	if r, _ := Minimize(t.Context(), Problem{Func: f}, []float64{0.9}); math.Abs(r.X[0]-0.1) > 1e-5 {
		t.Errorf("got %+v, want 0.1", r)
	}
	if r, _ := Minimize(t.Context(), Problem{Func: f}, []float64{-1}); r.Converged || !math.IsInf(r.Value, 1) {
		t.Errorf("an infeasible start gave %+v", r)
	}
}

func TestStopping(t *testing.T) {
	if r, _ := Minimize(t.Context(), Problem{Func: rosenbrock, MaxSteps: 3}, []float64{-1.2, 1}); r.Converged {
		t.Error("three steps were reported as converged")
	}
	ctx, cancel := context.WithCancel(t.Context())
	p := Problem{Func: rosenbrock, Visit: func([]float64, float64) { cancel() }}
	if _, err := Minimize(ctx, p, []float64{-1.2, 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}
