package gp

import (
	"context"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// SDAfter returns the sd that p will have at the rows of x once the observations
// are made. They may come from [Plan], since it does not depend on their values.
// That of a [Fit] does a little, and takes them to come out as predicted.
func (p *Process) SDAfter(x *table.Table, obs ...Observations) (_ []float64, err error) {
	defer blame(&err)
	q, ctx := new(Process), progress.Context()
	if p.fit == nil {
		q.gaussian, err = p.planned(ctx, obs)
	} else if obs, err = p.expected(ctx, obs); err == nil {
		q, err = p.told(ctx, obs)
	}
	if err != nil {
		return nil, err
	}
	at, err := q.prediction(ctx, x)
	if err != nil {
		return nil, err
	}
	return at.SD(), nil
}

// expected returns the observations with the medians of p as their values.
func (p *Process) expected(ctx context.Context, obs []Observations) ([]Observations, error) {
	obs = slices.Clone(obs)
	for i, o := range obs {
		c, err := p.channelOf(o)
		if err != nil {
			return nil, err
		}
		at, err := p.showing(view{c.Output, o.slope, whole}).prediction(ctx, o.x)
		if err != nil {
			return nil, err
		}
		obs[i].y = at.rowwise(at.median)
	}
	return obs, nil
}

// planned returns p given observations whose values are not known. Its variances
// are right, and its means are not.
func (p *gaussian) planned(ctx context.Context, obs []Observations) (*gaussian, error) {
	// With every value at the prior mean, none can contradict another.
	blank := *p
	blank.means = make([]mean, len(p.means))
	if p.data != nil {
		d := *p.data
		d.y, d.residual = make([]float64, d.len()), make([]float64, d.len())
		blank.data = &d
		if e, ok := p.post.(*exact); ok {
			zeroed := *e
			zeroed.seen.Z = d.residual
			blank.post = &zeroed
		}
	}
	obs = slices.Clone(obs)
	for i := range obs {
		obs[i].y = make([]float64, len(obs[i].y))
	}
	return blank.given(ctx, obs)
}
