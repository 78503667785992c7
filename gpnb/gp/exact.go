package gp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/internal/memory"
)

// exact conditions on every observation, through the Cholesky factor of K + N.
type exact struct {
	seen   condition.Seen
	points gram.Points
	jitter float64   // the share of each variance that was added to it
	prior  []float64 // the variance of each observation, before jitter
	stages []int     // the numbers of rows that were solved before more came
}

// traceOfJitter is the least jitter that outweighs rounding.
const traceOfJitter = 1e-13

// newExact makes room for n rows, if the machine can hold that many matrices of them.
func newExact(n int, matrices float64) (*exact, error) {
	if err := roomFor(n, matrices); err != nil {
		return nil, err
	}
	return &exact{seen: condition.Seen{U: linalg.NewMatrix(n, n), Z: make([]float64, n)}, prior: make([]float64, n)}, nil
}

func roomFor(n int, matrices float64) error {
	if err := memory.Check(matrices * float64(n) * float64(n)); err != nil {
		return fmt.Errorf("an exact model of %d rows %w: call Fit without Exact, or give New the option gp.Neighbours() or gp.Inducing(500)", n, err)
	}
	return nil
}

// timeToFactor estimates how long the Cholesky factor of n rows takes, from the pace of a small one.
func timeToFactor(n int) time.Duration { return time.Duration(pace() * math.Pow(float64(n), 3)) }

var pace = sync.OnceValue(func() float64 {
	const n = 640
	a, least := linalg.NewMatrix(n, n), time.Hour
	for range 3 {
		for i := range n {
			a.Set(i, i, 1)
		}
		began := time.Now()
		_ = linalg.Cholesky(context.Background(), a) // the identity has a factor
		least = min(least, time.Since(began))
	}
	return float64(least) / (n * n * n)
})

func (e *exact) solve(ctx context.Context, m *model, d *data) error {
	if err := m.covariance().Gram(ctx, e.seen.U, d.points); err != nil {
		return err
	}
	return e.complete(ctx, m, d, 0)
}

// complete finishes the factor and the whitened values. Their first rows are done, and the square below those holds K.
func (e *exact) complete(ctx context.Context, m *model, d *data, first int) error {
	n := d.len()
	u, rest := e.seen.U, e.seen.U.Slice(first, n, first, n)
	var scratch linalg.Scratch
	defer scratch.Release()
	d.addNoise(rest, first, d.noise(scratch.Vector(n), m))
	largest := 0.0
	for i := range n {
		if i >= first {
			e.prior[i] = u.At(i, i)
		}
		largest = max(largest, e.prior[i])
	}
	for i := first; i < n; i++ {
		if e.prior[i] == 0 && e.jitter > 0 { // as a linear kernel has at the origin
			e.prior[i] = cmp.Or(largest, 1)
		}
		u.Row(i)[i] += e.jitter * e.prior[i]
	}
	if first > 0 {
		linalg.AddSymTN(rest, -1, u.Slice(0, first, first, n))
	}
	if err := linalg.Cholesky(ctx, rest); err != nil {
		return err
	}
	// A pivot of the size of rounding is as likely to have been negative.
	rounding := 0x1p-50 * math.Sqrt(float64(n))
	for i := first; i < n; i++ {
		if left := u.At(i, i) * u.At(i, i); left < rounding*e.prior[i] {
			return &linalg.PivotError{Index: i, Value: left}
		}
	}
	z := e.seen.Z[first:]
	copy(z, d.residual[first:])
	linalg.AddMulTVec(z, -1, u.Slice(0, first, first, n), e.seen.Z[:first])
	linalg.SolveUTVec(rest, z)
	e.points = d.points
	return nil
}

// solveSomehow solves with the least jitter that will do, which is usually none.
func (e *exact) solveSomehow(ctx context.Context, m *model, d *data) (err error) {
	if d.len() > tableRows {
		task := progress.Start(ctx, fmt.Sprintf("solving for %d rows", d.len()), 0)
		defer task.Finish()
		task.Expect(timeToFactor(d.len()))
	}
	for _, e.jitter = range [...]float64{0, traceOfJitter, 1e-11, 1e-9, 1e-7} {
		if err = e.solve(ctx, m, d); !isPivot(err) {
			break
		}
		if e.jitter == 0 {
			if err := contradiction(m, d); err != nil {
				return err
			}
		}
	}
	if err == nil && !condition.Finite(linalg.Dot(e.seen.Z, e.seen.Z)) {
		return errors.New("the values are too large for the kernel's variance: rescale them, or Scale the kernel")
	}
	return explainPivot(err)
}

// extend returns the solution for d, whose first rows e has solved, by adding
// columns to the factor.
func (e *exact) extend(ctx context.Context, m *model, d *data) (*exact, error) {
	old, n := e.points.Len(), d.len()
	next, err := newExact(n, 1+float64(old)/float64(n)) // with the old factor, and its covariances with the new rows
	if err != nil {
		return nil, err
	}
	next.stages = append(slices.Clip(e.stages), old)
	if e.jitter == 0 {
		var scratch linalg.Scratch
		defer scratch.Release()
		u, added, k, cross := next.seen.U, d.points.Slice(old, n), m.covariance(), scratch.Matrix(old, n-old)
		copy(next.prior, e.prior)
		copy(next.seen.Z, e.seen.Z)
		if err := errors.Join(k.Cross(ctx, cross, e.points, added), k.Gram(ctx, u.Slice(old, n, old, n), added)); err != nil {
			return nil, context.Cause(ctx)
		}
		parallel.For(2, 10*old*old, func(task int) { // for a few rows both only wait for memory
			if task == 0 {
				linalg.SolveUT(e.seen.U, cross)
			} else {
				u.Slice(0, old, 0, old).CopyUpper(e.seen.U)
			}
		})
		u.Slice(0, old, old, n).Copy(cross)
		if err := next.complete(ctx, m, d, old); !isPivot(err) {
			return next, err
		}
	}
	return next, next.solveSomehow(ctx, m, d)
}

func (e *exact) logLikelihood() float64 { return e.seen.LogDensity() }
func (e *exact) support() gram.Points   { return e.points }
func (e *exact) weights() []float64     { return e.seen.Coefficients() }

func (e *exact) weigh(context.Context, *model, *data) (weights, variances []float64, err error) {
	return e.weights(), e.prior, nil
}

func (e *exact) predict(ctx context.Context, q query, variance []float64) error {
	return predictThrough(ctx, e, q, variance)
}

func (e *exact) covary(ctx context.Context, q query, cov linalg.Matrix) error {
	return covaryThrough(ctx, e, q, cov)
}

func (e *exact) update(cross linalg.Matrix, mean, variance []float64) {
	u := e.seen.Update(cross)
	u.Mean(mean)
	u.Variance(variance)
}

func (e *exact) updateCov(cross, cov linalg.Matrix) { e.seen.Update(cross).Cov(cov) }

// differentiate uses ∂L/∂θ = ½ Σᵢⱼ Wᵢⱼ·∂Kᵢⱼ/∂θ, with W = ααᵀ − K⁻¹ and α = K⁻¹y.
// Each row of W is made just before it is used.
func (e *exact) differentiate(ctx context.Context, m *model, d *data, s sensitivity, spend bool) error {
	var scratch linalg.Scratch
	defer scratch.Release()
	n, inverse := d.len(), e.seen.U
	alpha := scratch.Vector(n)
	copy(alpha, e.seen.Z)
	linalg.SolveUVec(e.seen.U, alpha)
	if !spend {
		if err := roomFor(n, 2); err != nil {
			return err
		}
		inverse = scratch.Matrix(n, n)
	}
	if err := linalg.Inverse(ctx, inverse, e.seen.U); err != nil {
		return err
	}
	clear(s.covariance)
	err := m.covariance().Pull(ctx, s.covariance, d.points, d.points, func(i int) (int, []float64) {
		negated := inverse.Row(i)[i:]
		linalg.AddScaled(negated, -alpha[i], alpha[i:])
		negated[0] *= (1 + e.jitter) / 2 // the other entries stand for two
		s.noise[i] = -negated[0]
		return i, negated
	})
	linalg.Affine(s.covariance, -1, s.covariance, 0)
	return err
}

func (e *exact) leaveOneOut(ctx context.Context, _ *model, _ *data, miss, variance []float64) error {
	if err := linalg.InverseDiagonal(ctx, variance, e.seen.U); err != nil {
		return err
	}
	for i, alpha := range e.weights() {
		variance[i] = 1 / variance[i]
		miss[i] = alpha * variance[i]
	}
	return nil
}

func (e *exact) notes(_ *model, d *data) []string {
	if e.jitter == 0 {
		return nil
	}
	return []string{e.jitterNote(d)}
}
