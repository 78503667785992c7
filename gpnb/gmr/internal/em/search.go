package em

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
)

// Best runs every start, and returns the best fit.
func (p Problem) Best(ctx context.Context, starts []Start, stop Stop) (*Fit, error) {
	fits, err := p.ranked(ctx, len(starts), func(i int) Start { return starts[i] }, stop)
	if err != nil {
		return nil, err
	}
	return fits[0], nil
}

// ranked runs n starts, and returns the fits that did not turn singular, best first.
func (p Problem) ranked(ctx context.Context, n int, start func(i int) Start, stop Stop) ([]*Fit, error) {
	fits := make([]*Fit, n)
	err := parallel.Try(ctx, n, parallel.Heavy, func(i int) (err error) {
		if fits[i], err = p.Run(ctx, start(i), stop); errors.Is(err, ErrSingular) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if fits = slices.DeleteFunc(fits, func(f *Fit) bool { return f == nil }); len(fits) == 0 {
		return nil, ErrSingular
	}
	slices.SortStableFunc(fits, func(f, g *Fit) int {
		if f.Better(g) {
			return -1
		} else if g.Better(f) {
			return 1
		}
		return 0
	})
	return fits, nil
}

// Search fits k components from starts of its own. They race for a few steps, on
// a sample if the rows are many, and the leader goes on to the stop. If it
// collapses the next are tried, and then the leader with its smallest component moved.
func (p Problem) Search(ctx context.Context, k, restarts int, seed uint64, stop Stop) (*Fit, error) {
	const runnersUp, repairs = 2, 3
	random := func(i int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(k)<<32|uint64(i))) }
	if k == 1 {
		return p.Run(ctx, Start{Labels: make([]int, p.Data.Len()), K: 1}, stop)
	}
	heat, rng := p, random(restarts)
	if size := max(3000, 15*k*(p.Data.Dim()+1)); p.Data.Len() > 2*size && !stop.Exact {
		heat.Data = p.Data.sample(size, rng)
	}
	race := Stop{Steps: min(50, stop.Steps), Gain: 3e-4 * float64(heat.Data.Len())}
	labels := make([][]int, restarts)
	err := parallel.Try(ctx, restarts, parallel.Heavy, func(i int) error {
		find := sync.OnceValue(func() []int { return kMeans(heat.Data.x, k, i%2 == 0, random(i)) })
		if view := i - (restarts - p.Shape.Views()); view >= 0 && restarts > 2*views {
			find = func() []int { return kMeans(heat.Data.view(view, k), k, true, random(i)) }
		} else if !stop.Exact { // which races on all the rows, too many to keep for every size
			shared, _ := heat.Data.partitions.LoadOrStore([...]uint64{seed, uint64(k), uint64(i)}, find)
			find, _ = shared.(func() []int)
		}
		labels[i] = find()
		return nil
	})
	if err != nil {
		return nil, err
	}
	labels = distinct(labels, k)
	leaders, err := heat.ranked(ctx, len(labels), func(i int) Start { return Start{Labels: labels[i], K: k, pooled: true} }, race)
	if err != nil {
		return nil, err
	}
	var best, last *Fit
	for try := range 1 + runnersUp + repairs {
		var f *Fit
		switch {
		case try > runnersUp && last != nil:
			f, err = p.Run(ctx, Start{Components: repaired(last.Components, rng)}, stop)
		case try > runnersUp || try >= len(leaders) || try > 0 && leaders[try].Collapsed:
			continue
		case heat.Data == p.Data:
			f, err = p.Continue(ctx, leaders[try], stop)
		default:
			f, err = p.Run(ctx, Start{Components: leaders[try].Components}, stop)
		}
		switch {
		case errors.Is(err, ErrSingular):
			continue
		case err != nil:
			return nil, err
		case !f.Collapsed:
			return f, nil
		case f.Better(best):
			best = f
		}
		last = f
	}
	if best == nil {
		return nil, ErrSingular
	}
	return best, nil
}

// repaired replaces the lightest component by splitting the heaviest in two.
func repaired(components []Component, rng *rand.Rand) []Component {
	components = cloneComponents(components)
	slices.SortStableFunc(components, func(a, b Component) int { return cmp.Compare(b.Weight, a.Weight) })
	heavy, light := &components[0], &components[len(components)-1]
	heavy.Cov.Mirror()
	// Σ·z, for random z, leans towards the long axes.
	z, step := make([]float64, len(heavy.Mean)), make([]float64, len(heavy.Mean))
	for i := range z {
		z[i] = rng.NormFloat64()
	}
	linalg.AddMulVec(step, 1, heavy.Cov, z)
	size := 0.7 / math.Sqrt(linalg.Dot(z, step))
	copy(light.Mean, heavy.Mean)
	light.Cov.Copy(heavy.Cov)
	linalg.AddScaled(light.Mean, size, step)
	linalg.AddScaled(heavy.Mean, -size, step)
	heavy.Weight = (heavy.Weight + light.Weight) / 2
	light.Weight = heavy.Weight
	return components
}
