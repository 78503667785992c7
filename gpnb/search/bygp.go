package search

import (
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
			next, err = sp.maximise(task.Context(), b, b.tried, s.random)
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

// processBelief takes the outputs of a joint process to be independent of each other at any one point.
type processBelief struct {
	model    *gp.Process
	criteria []criterion
	tried    *table.Table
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
// but the sd falls around x, and with it the reason to look there again.
func (b *processBelief) believing(x *table.Table, goal Goal, s *settings) (*processBelief, error) {
	var observations []gp.Observations
	for _, c := range b.criteria {
		p, err := b.model.Output(c.output).Predict(x)
		if err != nil {
			return nil, err
		}
		// A trace of noise keeps the covariance positive definite however close the points come.
		noise := math.Max(1e-3*p.SD()[0], 1e-6*priorSD(b.model, x))
		observations = append(observations, gp.Observe(x, p.Mean()).Of(c.output).NoiseSD(noise))
	}
	model, err := b.model.Given(observations...)
	if err != nil {
		return nil, err
	}
	return newProcessBelief(model, goal, s)
}

func priorSD(model *gp.Process, x *table.Table) float64 {
	point := x.Matrix(model.Inputs()...).RawRowView(0)
	return math.Sqrt(model.Kernel().At(point, point))
}
