package gp

import (
	"context"
	"math"
)

// In a long fit, stand-ins for the values on a limit and parameters are improved
// by turns on some of the rows. The stand-ins of all the rows are then settled under those parameters.

// settled returns d with stand-ins that suit m, and the log marginal likelihood of its
// true values. The inference is left solved for them.
func (d *data) settled(ctx context.Context, in inference, m *model) (_ *data, height float64, err error) {
	const mostSweeps, little = 12, 1e-3 // a gain for each value on a limit
	miss, variance := make([]float64, d.len()), make([]float64, d.len())
	for sweep, before := 1, math.Inf(-1); ; sweep++ {
		if err := in.solve(ctx, m, d); err != nil {
			return nil, 0, explainPivot(err)
		} else if d.beyond == nil {
			return d, in.logLikelihood(), nil
		}
		if err := in.leaveOneOut(ctx, m, d, miss, variance); err != nil {
			return nil, 0, err
		}
		better, gain := d.swept(miss, variance)
		if height = in.logLikelihood() + gain; sweep == mostSweeps || math.Abs(height-before) < little*float64(len(d.beyond)) {
			return d, height, nil
		}
		d, before = better, height
	}
}

// byTurns settles d's stand-ins under m and has climb fit a model to them, until that gains little.
// It returns how far the log likelihood of the true values then exceeds that of the stand-ins.
func (d *data) byTurns(ctx context.Context, in inference, m *model, climb func(*data) (*model, error)) (gain float64, err error) {
	const mostTurns, little = 16, 3e-5 // a gain for each value on a limit; less than a sweep's, since the noise creeps up over many turns
	if d.beyond == nil {
		return 0, nil
	}
	height := math.Inf(-1)
	for range mostTurns {
		before := height
		if d, height, err = d.settled(ctx, in, m); err != nil {
			return 0, err
		}
		gain = height - in.logLikelihood()
		if m, err = climb(d); err != nil || height-before < little*float64(len(d.beyond)) {
			break
		}
	}
	return gain, err
}

// settledUnder is [gaussian.under] for a long process, with stand-ins that suit m. r is how m was found.
func (p *gaussian) settledUnder(ctx context.Context, m *model, r *record) (_ *gaussian, err error) {
	q := *p
	if p.data.beyond != nil {
		var in inference = new(blocks)
		if p.chosen() == byStates {
			in = newSeries(p.data)
		}
		if q.data, _, err = p.data.settled(ctx, in, m); err != nil {
			return nil, err
		}
	}
	next, err := q.under(ctx, m)
	next.search = r
	return next, err
}
