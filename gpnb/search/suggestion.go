package search

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Suggestion is the experiments to run next, the most promising first, and why.
type Suggestion struct {
	space      *space
	candidates *table.Table
	points     *table.Table
	rows       []int // in the space's list
	notes      notes

	// The rest is empty for a suggestion made at random.
	goal     Goal
	records  records
	scorer   *scorer
	process  *gp.Process
	mixture  *gmr.Mixture
	expected *table.Table // each output's mean and sd, and the score
	repeats  []int        // the row of the model's table that each repeats, or −1
	outside  []bool
	rivals   func() []point
}

// adopt makes some picks the suggestion's, and works out what is expected of them.
func (s *Suggestion) adopt(picks []pick) error {
	var points []point
	for _, p := range picks {
		points = append(points, p.point)
	}
	ranks, err := s.rank(s.space.table(points))
	if err != nil {
		return err
	}
	order := bestFirst(ranks)
	scores := make([]float64, len(picks))
	for k, i := range order {
		repeats := picks[i].repeats
		if repeats >= 0 {
			repeats = s.records.measured[repeats]
		}
		scores[k], s.repeats, s.rows = s.scorer.score(ranks[i]), append(s.repeats, repeats), append(s.rows, picks[i].row)
	}
	if s.points = s.space.table(condition.Take(points, order)); s.space.list != nil {
		s.points = s.space.rows(s.rows)
	}
	var columns []table.Column
	for j, output := range s.scorer.outputs {
		p, err := s.scorer.beliefs[j].predict(s.points)
		if err != nil {
			return err
		}
		columns = append(columns, table.Numbers(output+" mean", p.mean...), table.Numbers(output+" sd", p.sd...))
	}
	s.expected = table.New(append(columns, table.Numbers(s.Criterion(), scores...))...)
	s.noteChoice(scores[0])
	return nil
}

// Points returns the settings of the experiments, a row for each. Append them to your table, and fill in the results as they come.
func (s *Suggestion) Points() *table.Table { return s.points }

// Rows returns the experiments' positions among the candidates, counted from 0, or nil if there were none.
func (s *Suggestion) Rows() []int {
	if s.candidates == nil {
		return nil
	}
	return slices.Clone(s.rows)
}

// Inputs returns the names of the inputs.
func (s *Suggestion) Inputs() []string { return s.points.Names() }

// Outputs returns the names of the outputs that the goal is about.
func (s *Suggestion) Outputs() []string { return s.goal.outputs() }

// Front returns [Goal.Front] of the model's table.
func (s *Suggestion) Front() (*Front, error) { return s.goal.Front(s.records.table) }

// Progress returns [Goal.Progress] of the model's table.
func (s *Suggestion) Progress() (*Progress, error) { return s.goal.Progress(s.records.table) }

// Range returns the values of a numeric input between which the search looked. It panics if there is no such input.
func (s *Suggestion) Range(input string) (lo, hi float64) {
	for _, in := range s.space.inputs {
		r := in.interval
		if in.choices != nil && in.choices.Check(input) == nil {
			r = rangeOf(in.choices.View(input))
		} else if in.choices != nil || in.name != input {
			continue
		}
		return r.lo, r.hi
	}
	panic(fmt.Sprintf("search: there is no numeric input %q; the inputs are %q", input, s.Inputs()))
}

// Choices returns the labels of an input among which the search looked, beside their descriptors, or nil if it is a number.
func (s *Suggestion) Choices(name string) *table.Table {
	if j := slices.IndexFunc(s.space.inputs, func(in input) bool { return in.name == name }); j >= 0 {
		return s.space.inputs[j].choices
	}
	return nil
}

// Candidates returns the table given to [Among], or nil.
func (s *Suggestion) Candidates() *table.Table { return s.candidates }

// Process returns the model given to [ByGP], or nil.
func (s *Suggestion) Process() *gp.Process { return s.process }

// Mixture returns the model given to [ByGMR], or nil.
func (s *Suggestion) Mixture() *gmr.Mixture { return s.mixture }

// Best returns the value to beat for [Maximize] or [Minimize]. It is NaN for other goals, and while no result keeps the limits.
func (s *Suggestion) Best() float64 {
	if sc := s.scorer; sc != nil && len(sc.objectives) == 1 && sc.climbs() && len(sc.reached) > 0 {
		return sc.objectives[0].direction * sc.best()[0]
	}
	return math.NaN()
}

// Criterion names what [Suggestion.Score] returns, such as "expected improvement"; it is "" without a model.
func (s *Suggestion) Criterion() string {
	if s.scorer == nil {
		return ""
	}
	return s.scorer.name()
}

// Score returns the acquisition function at the rows of x, before any waiting or suggested experiment is run.
// More is always better, so for [Minimize] a confidence bound is that of the negated output.
func (s *Suggestion) Score(x *table.Table) (_ []float64, err error) {
	defer blame(&err)
	if s.scorer == nil || x == nil {
		return nil, errors.New("a score needs a model and a table of points")
	}
	for _, name := range s.records.inputs {
		if !x.Has(name) {
			return nil, x.Check(name)
		}
	}
	if x = x.Select(within(x, s.Inputs())...); x.Len() == 0 {
		return nil, nil
	} else if slices.Contains(gapsIn(x), true) {
		return nil, errors.New("some points lack an input: leave them out with Complete")
	}
	if lacking := without(s.Inputs(), x.Names()); len(lacking) > 0 {
		x = x.Cross(s.points.Select(lacking...).Head(1))
	}
	scores, err := s.rank(x)
	for i, rank := range scores {
		scores[i] = s.scorer.score(rank)
	}
	return scores, err
}

func (s *Suggestion) rank(x *table.Table) ([]float64, error) {
	doubts, err := s.scorer.look(x)
	if err != nil {
		return nil, err
	}
	return s.scorer.rank(doubts)
}

// Replicates reports whether each experiment repeats one that has a result, as a noisy one may be worth. Without a model it is nil.
func (s *Suggestion) Replicates() (replicates []bool) {
	for _, row := range s.repeats {
		replicates = append(replicates, row >= 0)
	}
	return replicates
}

// Outside reports, for [ByGMR], whether each experiment lies outside the data. Otherwise it is nil.
func (s *Suggestion) Outside() []bool { return slices.Clone(s.outside) }
