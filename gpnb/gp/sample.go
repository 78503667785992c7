package gp

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
	"github.com/gpnb/gpnotes/internal/memory"
)

// Sample returns count paths of p, each with a value for every row of x. They are
// paths of f, without noise, and the same on every call unless a [Seed] is given.
// The rows may be as close together as one likes.
func (p *Process) Sample(x *table.Table, count int, seed ...Seed) (_ [][]float64, err error) {
	defer blame(&err)
	if count < 0 {
		return nil, fmt.Errorf("the number of paths is %d", count)
	}
	ctx, random := progress.Context(), condition.RandomOf(seed)
	if p.fit == nil {
		return p.sample(ctx, x, count, random)
	}
	predicted, err := p.prediction(ctx, x)
	if err != nil {
		return nil, err
	}
	if err := memory.Check(3 * float64(count) * float64(x.Len()+1)); err != nil {
		return nil, fmt.Errorf("drawing %d paths at %d points %w: draw fewer", count, x.Len(), err)
	}
	o := p.outlook()
	inputs, err := o.read(x)
	if err != nil {
		return nil, err
	}
	beneath := predicted.moments
	if p.view.slope != "" { // whose moments have been carried to the user's units
		if beneath, err = o.moments(ctx, inputs); err != nil {
			return nil, err
		}
	}
	paths, err := o.paths(ctx, inputs, beneath.mean, count, random)
	for _, path := range paths {
		for i, z := range path {
			path[i] = predicted.function(i, (z-beneath.mean[i])/max(beneath.sd[i], math.SmallestNonzeroFloat64))
		}
	}
	return paths, err
}

// paths draws from the Gaussian beneath a fit, which has the given mean.
func (o outlook) paths(ctx context.Context, x framed, mean []float64, count int, random *rand.Rand) ([][]float64, error) {
	if len(o.draws) == 1 && x.gaps.rows == nil || len(mean) == 0 { // its own way may need no matrix
		paths, err := o.best.sample(ctx, x.x, count, random)
		for _, path := range paths {
			for i, z := range path {
				path[i] = mean[i] + o.widen*(z-mean[i])
			}
		}
		return paths, err
	}
	cov, prior, err := o.covariance(ctx, x, mean)
	if err != nil {
		return nil, err
	}
	draws, paths := condition.NewRoot(cov, prior).Sample(mean, count, random), make([][]float64, count)
	for j := range paths {
		paths[j] = draws.Col(make([]float64, len(mean)), j)
	}
	return paths, nil
}
