package search

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// ByGMR suggests the experiments that a mixture expects most of: adaptive design.
//
// Within bounds it runs the mixture backwards, from the goal to recipes that could meet it, and then forwards
// to score them. So every suggestion keeps the exact relations in the data, such as fractions that sum to one.
// The inputs are the mixture's variables that the goal is not about; [gmr.Mixture.Marginal] leaves out any
// that cannot be set. With [Among] they are those of them that the candidates have.
func ByGMR(model *gmr.Mixture, goal Goal, options ...Option) (_ *Suggestion, err error) {
	defer blame(&err)
	s, err := gather(options)
	if err != nil {
		return nil, err
	}
	if model == nil {
		return nil, errors.New("ByGMR needs a mixture; AtRandom suggests the first experiments")
	}
	if err := goal.check(model.Names(), s); err != nil {
		return nil, err
	}
	var inputs, absent []string
	for _, name := range model.Names() {
		switch {
		case slices.Contains(goal.outputs(), name):
		case s.candidates == nil || s.candidates.Has(name):
			inputs = append(inputs, name)
		default:
			absent = append(absent, name)
		}
	}
	sp, err := newSpace(inputs, model.Data(), s)
	if err != nil {
		return nil, err
	}
	if len(absent) > 0 {
		sp.note("The candidates lack %s, which the model took as unknown.", strings.Join(absent, ", "))
	}
	b, err := newMixtureBelief(model, inputs, goal, s)
	if err != nil {
		return nil, err
	}
	suggestion := &Suggestion{space: sp, goal: goal, criteria: b.criteria, belief: b, mixture: model}
	if err := suggestion.chooseRecipes(b, s); err != nil {
		return nil, err
	}
	if suggestion, err = suggestion.finish(s); err != nil {
		return nil, err
	}
	return suggestion, suggestion.noteOutside(b)
}

// chooseRecipes takes the highest of the candidates or, within bounds, of the recipes that the mixture proposes.
func (s *Suggestion) chooseRecipes(b *mixtureBelief, set *settings) (err error) {
	sp := s.space
	task := progress.Start(set.ctx, "choosing experiments", 0)
	defer task.Finish()
	var pool *table.Table
	if sp.candidates != nil {
		pool = sp.rows(sp.open)
	} else if pool, err = b.propose(task, sp, set); err != nil {
		return err
	}
	ranks, err := b.rank(pool)
	if err != nil {
		return err
	}
	chosen := bestFirst(ranks)[:min(set.batch, pool.Len())]
	s.points = pool.Rows(chosen...)
	if sp.candidates != nil {
		for _, i := range chosen {
			s.rows = append(s.rows, sp.open[i])
		}
	}
	return task.Err()
}

func (s *Suggestion) noteOutside(b *mixtureBelief) error {
	p, err := b.model.Predict(s.points, b.outputs...)
	if err != nil {
		return err
	}
	s.outside = p.Outside()
	if slices.Contains(s.outside, true) {
		s.space.note("Where an experiment lies outside the data, its prediction is an extrapolation.")
	}
	return nil
}

// mixtureBelief takes the outputs to be independent of each other within a component.
type mixtureBelief struct {
	model    *gmr.Mixture
	outputs  []string
	criteria []criterion
	given    []gmr.Component // over the outputs, given any inputs: the covariances do not depend on their values
}

func newMixtureBelief(model *gmr.Mixture, inputs []string, goal Goal, s *settings) (*mixtureBelief, error) {
	b := &mixtureBelief{model: model, outputs: goal.outputs()}
	for _, a := range goal.aims {
		var results []float64
		if d := model.Data(); d != nil {
			results = d.View(a.output)
		}
		c, err := a.criterion(results, s)
		if err != nil {
			return nil, err
		}
		b.criteria = append(b.criteria, c)
	}
	centre, mean := gmr.Values{}, model.Mean()
	for _, name := range inputs {
		centre[name] = mean[slices.Index(model.Names(), name)]
	}
	given, err := model.Given(centre)
	if err == nil {
		given, err = given.Marginal(b.outputs...)
	}
	if err != nil {
		return nil, err
	}
	b.given = given.Components()
	return b, nil
}

// rank averages an expectation over the components, since a prediction with two peaks is far from normal.
// Any other acquisition function is given the mean and sd of the whole.
func (b *mixtureBelief) rank(x *table.Table) ([]float64, error) {
	p, err := b.model.Predict(x, b.outputs...)
	if err != nil {
		return nil, err
	}
	ranks := make([]float64, x.Len())
	if c := b.criteria[0]; !c.expectation {
		sd := p.SD(c.output)
		for i, mean := range p.Mean(c.output) {
			ranks[i] = c.rankOf(mean, sd[i])
		}
		return ranks, checkRanks(ranks, c.Acquisition)
	}
	terms := p.Weights().Matrix() // a row for each experiment and a column for each component
	terms.Apply(func(_, _ int, weight float64) float64 { return math.Log(weight) }, terms)
	for j, c := range b.criteria {
		means := p.ComponentMeans(c.output).Matrix()
		terms.Apply(func(i, k int, term float64) float64 {
			return term + c.rankOf(means.At(i, k), math.Sqrt(b.given[k].Cov.At(j, j)))
		}, terms)
	}
	for i := range ranks {
		ranks[i] = floats.LogSumExp(terms.RawRowView(i))
	}
	return ranks, checkRanks(ranks, b.criteria[0].Acquisition)
}

func (b *mixtureBelief) predict(x *table.Table) ([]result, error) {
	p, err := b.model.Predict(x, b.outputs...)
	if err != nil {
		return nil, err
	}
	var results []result
	for _, name := range b.outputs {
		results = append(results, outcome(name, p.Mean(name), p.SD(name))...)
	}
	return results, nil
}
