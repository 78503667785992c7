package search

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Suggestion is the experiments to run next, the most promising first, and why.
type Suggestion struct {
	space   *space
	points  *table.Table
	rows    []int
	results []result

	// The rest is empty for a suggestion made at random.
	goal     Goal
	criteria []criterion
	belief   belief
	process  *gp.Process
	mixture  *gmr.Mixture
	outside  []bool
}

// finish works out what is expected of the chosen points.
func (s *Suggestion) finish(set *settings) (*Suggestion, error) {
	if s.rows != nil {
		s.points = s.space.rows(s.rows)
	}
	if s.points.Len() < set.batch {
		s.space.note("Only %d of the %d different experiments asked for could be found.", s.points.Len(), set.batch)
	}
	if s.belief == nil {
		return s, nil
	}
	results, err := s.belief.predict(s.points)
	if err != nil {
		return nil, err
	}
	scores, err := s.score(s.points)
	if err != nil {
		return nil, err
	}
	if s.criteria[0].expectation && slices.Max(scores) < 1e-300 {
		s.space.note("The model sees no chance of reaching the goal; these are only the least unlikely experiments.")
	}
	s.results = append(results, result{s.Criterion(), scores})
	return s, nil
}

// Points returns the inputs of the experiments, a row for each.
func (s *Suggestion) Points() *table.Table { return s.points }

// Rows returns the experiments' positions among the candidates, counted from 0, or nil if there were none.
func (s *Suggestion) Rows() []int { return slices.Clone(s.rows) }

// Inputs returns the names of the inputs.
func (s *Suggestion) Inputs() []string { return slices.Clone(s.space.inputs) }

// Outputs returns the names of the outputs that the goal is about.
func (s *Suggestion) Outputs() []string { return s.goal.outputs() }

// Range returns the values of an input between which the search looked. It panics if there is no such input.
func (s *Suggestion) Range(input string) (lo, hi float64) {
	j := slices.Index(s.space.inputs, input)
	if j < 0 {
		panic(fmt.Sprintf("search: there is no input %q; the inputs are %q", input, s.space.inputs))
	}
	return s.space.box[j].lo, s.space.box[j].hi
}

// Candidates returns the table given to [Among], or nil.
func (s *Suggestion) Candidates() *table.Table { return s.space.candidates }

// Process returns the model given to [ByGP], or nil.
func (s *Suggestion) Process() *gp.Process { return s.process }

// Mixture returns the model given to [ByGMR], or nil.
func (s *Suggestion) Mixture() *gmr.Mixture { return s.mixture }

// Best returns the value to beat for [Maximize] or [Minimize], and otherwise NaN.
func (s *Suggestion) Best() float64 {
	if len(s.criteria) == 0 || s.criteria[0].direction == 0 {
		return math.NaN()
	}
	return s.criteria[0].best
}

// Criterion names what [Suggestion.Score] returns, such as "expected improvement"; it is "" without a model.
func (s *Suggestion) Criterion() string {
	if len(s.criteria) == 0 {
		return ""
	}
	if len(s.criteria) > 1 && slices.ContainsFunc(s.criteria, func(c criterion) bool { return c.lo == c.hi }) {
		return "score"
	}
	return s.criteria[0].name
}

// Score returns the acquisition function at the rows of x, before any of the batch is run. More is always
// better, so for [Minimize] a confidence bound is that of the negated output.
func (s *Suggestion) Score(x *table.Table) (_ []float64, err error) {
	defer blame(&err)
	if s.belief == nil || x == nil {
		return nil, errors.New("a score needs a model and a table of points")
	}
	if err := x.Check(s.space.inputs...); err != nil || x.Len() == 0 {
		return nil, err
	}
	if x.Complete(s.space.inputs...).Len() < x.Len() {
		return nil, errors.New("some points lack an input: leave them out with Complete")
	}
	return s.score(x.Select(s.space.inputs...))
}

func (s *Suggestion) score(x *table.Table) ([]float64, error) {
	scores, err := s.belief.rank(x)
	for i, rank := range scores {
		scores[i] = s.criteria[0].valueOf(rank)
	}
	return scores, err
}

// Notes says what the search assumed or passed over.
func (s *Suggestion) Notes() []string { return slices.Clone(s.space.notes) }

// Table returns the experiments with the candidates' labels, each output's predicted mean and sd, and the score.
// A name that an input has already gains a "_".
func (s *Suggestion) Table() *table.Table {
	t := s.points
	if c := s.space.candidates; c != nil {
		unused := slices.DeleteFunc(c.NumericNames(), func(name string) bool { return slices.Contains(s.space.inputs, name) })
		t = c.Drop(unused...).Rows(s.rows...)
	}
	for _, r := range s.results {
		t = t.With(unusedName(t, r.name), r.values...)
	}
	if s.outside != nil {
		words := make([]string, len(s.outside))
		for i, outside := range s.outside {
			words[i] = map[bool]string{false: "inside", true: "outside"}[outside]
		}
		t = t.WithColumns(table.Labels(unusedName(t, "data"), words...))
	}
	return t
}

func unusedName(t *table.Table, name string) string {
	for t.Has(name) {
		name += "_"
	}
	return name
}

// Outside reports, for [ByGMR], whether each experiment lies outside the data. Otherwise it is nil.
func (s *Suggestion) Outside() []bool { return slices.Clone(s.outside) }

func (s *Suggestion) report() table.Report {
	r := table.Report{Title: "Experiments chosen at random", Sections: []table.Section{{Table: s.Table()}}, Notes: s.space.notes}
	if s.belief != nil {
		r.Title = "What to try next, to " + s.goal.String()
	}
	if best := s.Best(); !math.IsNaN(best) {
		r.Sections[0].Caption = fmt.Sprintf("The value to beat is %.6g.", best)
	}
	return r
}

// String returns the suggestion as aligned text.
func (s *Suggestion) String() string { return s.report().String() }

// HTML returns the suggestion as HTML.
func (s *Suggestion) HTML() string { return s.report().HTML() }
