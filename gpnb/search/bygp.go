package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// ByGP suggests the experiments that a posterior expects most of: Bayesian optimisation.
//
// The value to beat is the best posterior mean at the experiments made, so that one lucky measurement does
// not set the bar. A [Batch] is chosen one by one, each in the belief that those before it came out as predicted.
// Unless [Using] names the acquisition function, a search that would only repeat an experiment whose
// outcome is known asks for a margin of improvement, and says so.
func ByGP(model *gp.Process, goal Goal, options ...Option) (_ *Suggestion, err error) {
	defer blame(&err)
	s, err := gather(options)
	if err != nil {
		return nil, err
	}
	if model == nil || model.Inputs() == nil {
		return nil, errors.New("ByGP needs a process with observations; AtRandom suggests the first experiments")
	}
	if err := goal.check(model.Outputs(), s); err != nil {
		return nil, err
	}
	b, err := newProcessBelief(model, goal, s)
	if err != nil {
		return nil, err
	}
	sp, err := newSpace(model.Inputs(), b.tried, s)
	if err == nil && sp.candidates == nil && b.tried != nil {
		err = sp.keepBlendsOf(b.tried)
	}
	if err != nil {
		return nil, err
	}
	suggestion := &Suggestion{space: sp, goal: goal, criteria: b.criteria, belief: b, process: model, points: &table.Table{}}
	n := sp.capacity(s.batch)
	task := progress.Start(s.ctx, "choosing experiments", n)
	defer task.Finish()
	for i := range n {
		var next *table.Table
		if sp.candidates != nil {
			next, err = suggestion.takeBestCandidate(b)
		} else {
			next, err = suggestion.takeBestPoint(task.Context(), b, s)
		}
		if err == nil && i < n-1 {
			b, err = b.believing(next, goal, s)
		}
		if err = errors.Join(err, task.Step()); err != nil {
			return nil, err
		}
		suggestion.points = suggestion.points.Append(next)
	}
	return suggestion.finish(s)
}

// takeBestCandidate adds the best candidate that is not yet in the suggestion, and returns its inputs.
func (s *Suggestion) takeBestCandidate(b belief) (*table.Table, error) {
	left := slices.DeleteFunc(slices.Clone(s.space.open), func(row int) bool { return slices.Contains(s.rows, row) })
	x := s.space.rows(left)
	ranks, err := b.rank(x)
	if err != nil {
		return nil, err
	}
	best := floats.MaxIdx(ranks)
	s.rows = append(s.rows, left[best])
	return x.Rows(best), nil
}

// takeBestPoint returns the best point within the bounds. Expected improvement stalls where a model is too sure
// of itself: it asks for the same point for ever. A growing margin then sends it to where less is known.
func (s *Suggestion) takeBestPoint(ctx context.Context, b *processBelief, set *settings) (*table.Table, error) {
	const mostRounds = 8
	c, bolder, margin := b.criteria[0], *b, 0.0
	for round := 1; ; round++ {
		next, err := s.space.maximise(ctx, &bolder, b.tried, set.random)
		if err != nil || c.direction == 0 || set.acquisition.rank != nil {
			return next, err
		}
		p, err := b.model.Output(c.output).Predict(next)
		if err != nil {
			return nil, err
		}
		known := p.NoiseKnown() && p.SD()[0] < p.NoiseSD()[0]/2
		if known && s.space.nearlyRepeats(next.Row(0), b.tried) && round < mostRounds {
			margin = max(4*margin, p.NoiseSD()[0])
			bolder.criteria = []criterion{{c.aim, c.Margin(margin), c.best}}
			continue
		}
		if margin > 0 && s.points.Len() == 0 {
			s.belief = &bolder
			s.space.note("The best point would repeat an experiment whose outcome is known, so only an improvement of %.2g or more was counted.", margin)
		}
		return next, nil
	}
}

// processBelief takes the outputs of a joint process to be independent of each other at any one point.
type processBelief struct {
	model    *gp.Process
	criteria []criterion
	tried    *table.Table

	// pending is, for a batch aimed at a target, the model that also believes the experiments chosen so far.
	pending *gp.Process
}

func newProcessBelief(model *gp.Process, goal Goal, s *settings) (*processBelief, error) {
	b := &processBelief{model: model}
	for _, a := range goal.aims {
		output := model.Output(a.output)
		if output.Name() != a.output {
			return nil, fmt.Errorf("the process is a view of %q: give the process of %q itself", output.Name(), a.output)
		}
		var results []float64
		if x := output.Data().X; x != nil {
			p, err := output.Predict(x)
			if err != nil {
				return nil, err
			}
			results = p.Mean()
			if b.tried == nil {
				b.tried = x
			}
		}
		c, err := a.criterion(results, s)
		if err != nil {
			return nil, err
		}
		b.criteria = append(b.criteria, c)
	}
	return b, nil
}

func (b *processBelief) rank(x *table.Table) ([]float64, error) {
	ranks := make([]float64, x.Len())
	for _, c := range b.criteria {
		p, err := b.model.Output(c.output).Predict(x)
		if err != nil {
			return nil, err
		}
		sd := p.SD()
		for i, mean := range p.Mean() {
			ranks[i] += c.rankOf(mean, sd[i])
		}
		if b.pending == nil {
			continue
		}
		if p, err = b.pending.Output(c.output).Predict(x); err != nil {
			return nil, err
		}
		for i, left := range p.SD() {
			if sd[i] > 0 {
				ranks[i] += 2 * math.Log(left/sd[i])
			}
		}
	}
	return ranks, checkRanks(ranks, b.criteria[0].Acquisition)
}

func (b *processBelief) predict(x *table.Table) ([]result, error) {
	var results []result
	for _, c := range b.criteria {
		p, err := b.model.Output(c.output).Predict(x)
		if err != nil {
			return nil, err
		}
		results = append(results, outcome(c.output, p.Mean(), p.SD())...)
	}
	return results, nil
}

// believing returns the belief after an experiment at x has come out as predicted. The mean stays as it is,
// but the sd falls around x, and with it the hope of an improvement there. A target would only seem surer
// to be hit, so its score is instead multiplied by the share of the variance that is left.
func (b *processBelief) believing(x *table.Table, goal Goal, s *settings) (*processBelief, error) {
	before := cmp.Or(b.pending, b.model)
	var observations []gp.Observations
	for _, c := range b.criteria {
		p, err := before.Output(c.output).Predict(x)
		if err != nil {
			return nil, err
		}
		// A trace of noise keeps the covariance positive definite however close the points come.
		noise := max(1e-3*p.SD()[0], 1e-6*priorSD(before, x))
		observations = append(observations, gp.Observe(x, p.Mean()).Of(c.output).NoiseSD(noise))
	}
	after, err := before.Given(observations...)
	if err != nil {
		return nil, err
	}
	if b.criteria[0].direction != 0 {
		return newProcessBelief(after, goal, s)
	}
	return &processBelief{b.model, b.criteria, after.Output(b.criteria[0].output).Data().X, after}, nil
}

func priorSD(model *gp.Process, x *table.Table) float64 {
	point := x.Matrix(model.Inputs()...).RawRowView(0)
	return math.Sqrt(model.Kernel().At(point, point))
}
