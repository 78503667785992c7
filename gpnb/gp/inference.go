package gp

import (
	"context"
	"fmt"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
)

// inference is a way to condition a model on data.
type inference interface {
	// solve conditions afresh, in the memory of its last solution. It returns a
	// *linalg.PivotError if the covariance is not positive definite.
	solve(ctx context.Context, m *model, d *data) error
	logLikelihood() float64
	// differentiate sets s. If spend is set it may spoil the solution.
	differentiate(ctx context.Context, m *model, d *data, s sensitivity, spend bool) error

	// predict turns q's prior means into posterior ones, and likewise the
	// variances at its points, unless they are nil.
	predict(ctx context.Context, q query, variance []float64) error
	// covary does the same with the upper triangle of their covariance.
	covary(ctx context.Context, q query, cov linalg.Matrix) error

	// leaveOneOut sets, for each row, its value less its mean given all the
	// others, and the variance of that difference.
	leaveOneOut(ctx context.Context, m *model, d *data, miss, variance []float64) error

	// notes says how the solution departs from the formulas.
	notes(m *model, d *data) []string
}

// way names an inference. It is saved with a model.
type way string

const (
	byAnyExact   way = "" // whichever exact one is quicker
	byCholesky   way = "cholesky"
	byStates     way = "state space"
	byNeighbours way = "neighbours"
	byInducing   way = "inducing points"
)

// chosen returns the way in which p is conditioned on its data.
func (p *gaussian) chosen() way {
	switch {
	case p.inducing.wanted():
		return byInducing
	case p.way == byCholesky || p.way == byNeighbours:
		return p.way
	case p.way == byAnyExact && p.data.len() <= fewestFiltered:
		return byCholesky
	}
	if states, ok := statesOf(p.model, p.data); ok && (p.way == byStates || states*rowsForEachState <= p.data.len()) {
		return byStates
	}
	return byCholesky
}

// infer conditions p's model on its data. It keeps the inducing points of like,
// if that has any.
func (p *gaussian) infer(ctx context.Context, like inference) (inference, error) {
	if err := checkKernel(ctx, p.model.covariance(), p.data.points); err != nil {
		return nil, err
	}
	var post inference
	var err error
	switch p.chosen() {
	case byStates:
		post = newSeries(p.data)
	case byNeighbours:
		post, err = new(nearest), needNoise("nearest neighbours", p.model, p.data)
	case byInducing:
		var z gram.Points
		if s, ok := like.(*sparse); ok {
			z = s.z
		} else if z, err = p.inducing.choose(ctx, p.model, p.data, p.inputs); err != nil {
			return nil, err
		}
		post, err = newSparse(z, p.model, p.data)
	default:
		e, err := newExact(p.data.len(), 1)
		if err != nil {
			return nil, err
		}
		return e, e.solveSomehow(ctx, p.model, p.data)
	}
	if err != nil {
		return nil, err
	}
	return post, explainPivot(post.solve(ctx, p.model, p.data))
}

// needNoise says why the named methods cannot take some data: each row must have noise of its own.
func needNoise(methods string, m *model, d *data) error {
	if slices.ContainsFunc(d.batches, func(b batch) bool { return b.cov.Rows > 0 }) {
		return fmt.Errorf("%s need independent noise: use NoiseSD in place of NoiseCov", methods)
	}
	for i, level := range d.level {
		if level == stated && d.variance[i] == 0 || level != stated && m.noises[level].Value == 0 {
			return fmt.Errorf("%s need noise, and row %d is exact: state it with NoiseSD", methods, i+1)
		}
	}
	return nil
}

// weighing is an exact inference.
type weighing interface {
	// weigh returns (K + N)⁻¹y and the diagonal of K + N.
	weigh(ctx context.Context, m *model, d *data) (weights, variances []float64, err error)
}

// supported is an inference in which the data bear on any point through the same few.
type supported interface {
	support() gram.Points
	// weights returns w such that the posterior mean is the prior's plus k(x, support)·w.
	weights() []float64
	// update turns prior moments into posterior ones, given the covariances with
	// the support, which it overwrites.
	update(cross linalg.Matrix, mean, variance []float64)
	updateCov(cross, cov linalg.Matrix)
}

// predictThrough takes a few points at a time, so that working memory does not grow with their number.
func predictThrough(ctx context.Context, s supported, q query, variance []float64) error {
	support, count := s.support(), q.points.Len()
	var weights []float64
	if variance == nil {
		weights = s.weights()
	}
	n := support.Len()
	width := linalg.SolveWidth(n)
	blocks := (count + width - 1) / width
	return parallel.Try(ctx, blocks, count/max(blocks, 1)*n*(n+50), func(block int) error {
		var scratch linalg.Scratch
		defer scratch.Release()
		lo, hi := block*width, min((block+1)*width, count)
		cross := scratch.Matrix(n, hi-lo)
		if err := q.k.Cross(ctx, cross, support, q.points.Slice(lo, hi)); err != nil {
			return err
		}
		if variance == nil {
			linalg.AddMulTVec(q.mean[lo:hi], 1, cross, weights)
		} else {
			s.update(cross, q.mean[lo:hi], variance[lo:hi])
		}
		return nil
	})
}

func covaryThrough(ctx context.Context, s supported, q query, cov linalg.Matrix) error {
	var scratch linalg.Scratch
	defer scratch.Release()
	cross := scratch.Matrix(s.support().Len(), q.points.Len())
	if err := q.k.Cross(ctx, cross, s.support(), q.points); err != nil {
		return err
	}
	s.updateCov(cross, cov)
	return nil
}
