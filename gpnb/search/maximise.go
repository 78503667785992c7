package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/optim"
	"github.com/gpnb/gpnotes/gpnb/table"
)

const (
	spreadPoints = 1000 // over the whole box
	nearbyPoints = 200  // around the experiments made, where the peaks are narrow
	climbs       = 6
)

// maximise returns the point of the box that ranks highest, and is none of those tried (which may be nil).
// An acquisition function has many peaks, so it looks at many points and climbs from the best few.
func (sp *space) maximise(ctx context.Context, b belief, tried *table.Table, random *rand.Rand) (*table.Table, error) {
	pool := latinHypercube(spreadPoints, len(sp.inputs), random)
	for i := 0; tried != nil && i < nearbyPoints; i++ {
		u := sp.unit(tried.Row(random.IntN(tried.Len())))
		reach := math.Pow(10, -1-2*random.Float64())
		for j := range u {
			u[j] = min(max(u[j]+reach*random.NormFloat64(), 0), 1)
		}
		pool = append(pool, u)
	}
	ranks, err := b.rank(sp.points(pool))
	if err != nil {
		return nil, err
	}
	// The climb's tolerances are absolute, and a confidence bound has the output's units.
	order := bestFirst(ranks)
	origin, scale := ranks[order[0]], ranks[order[0]]-ranks[order[len(order)/10]]
	if !condition.Finite(scale) || scale == 0 {
		scale = 1
	}
	for _, start := range apart(pool, order) {
		top, err := optim.Minimize(ctx, sp.descent(b, origin, scale), start)
		if err != nil {
			return nil, err
		}
		pool, ranks = append(pool, top.X), append(ranks, origin-scale*top.Value)
	}
	return sp.untried(sp.points(pool).Rows(bestFirst(ranks)[:len(pool)/10]...), tried).Head(1), nil
}

// nearlyRepeats reports whether a row is within a hundredth of each input's range of one that was tried.
func (sp *space) nearlyRepeats(row table.Row, tried *table.Table) bool {
	u := sp.unit(row)
	for i := range tried.Len() {
		if floats.Distance(u, sp.unit(tried.Row(i)), math.Inf(1)) < 0.01 {
			return true
		}
	}
	return false
}

// apart returns the first few points, in the given order, that are not close to one before them.
func apart(points [][]float64, order []int) (chosen [][]float64) {
	for _, i := range order {
		near := func(u []float64) bool { return floats.Distance(u, points[i], math.Inf(1)) < 0.1 }
		if len(chosen) < climbs && !slices.ContainsFunc(chosen, near) {
			chosen = append(chosen, points[i])
		}
	}
	return chosen
}

// descent is the problem of climbing the rank in the unit cube. One prediction gives its central differences.
func (sp *space) descent(b belief, origin, scale float64) optim.Problem {
	const step = 1e-5
	dim := len(sp.inputs)
	return optim.Problem{
		Lower: make([]float64, dim), Upper: slices.Repeat([]float64{1}, dim),
		MaxStep: 0.1, Tolerance: 1e-8, MaxSteps: 100,
		Func: func(u, grad []float64) (float64, error) {
			around := slices.Collect(slices.Chunk(slices.Repeat(u, 2*dim+1), dim))
			for j := range dim {
				around[j][j], around[dim+j][j] = min(u[j]+step, 1), max(u[j]-step, 0)
			}
			ranks, err := b.rank(sp.points(around))
			if err != nil {
				return 0, err
			}
			for j := range dim {
				grad[j] = (ranks[dim+j] - ranks[j]) / (around[j][j] - around[dim+j][j]) / scale
			}
			return (origin - ranks[2*dim]) / scale, nil
		},
	}
}
