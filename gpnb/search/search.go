// Package search says which experiment to run next.
//
// [ByGP] is Bayesian optimisation and [ByGMR] adaptive design by a Gaussian mixture. Both take a model,
// a [Goal] and the same options, and return a [Suggestion]. [AtRandom] gives the first experiments, and
// a baseline. The loop is the caller's: fit, ask, measure, append the row, and fit again.
package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// belief is what a model expects of experiments, in the light of a goal.
type belief interface {
	// rank orders the rows of x: more is better.
	rank(x *table.Table) ([]float64, error)
	// predict returns the columns that describe the outcome at the rows of x.
	predict(x *table.Table) ([]result, error)
}

// result is a column of a suggestion's table.
type result struct {
	name   string
	values []float64
}

func outcome(output string, mean, sd []float64) []result {
	return []result{{output + " mean", mean}, {output + " sd", sd}}
}

// AtRandom suggests experiments without a model: a Latin hypercube within the [Bounds], which spreads
// a [Batch] evenly along every input, or rows drawn from [Among] the candidates.
func AtRandom(options ...Option) (_ *Suggestion, err error) {
	defer blame(&err)
	s, err := gather(options)
	if err != nil {
		return nil, err
	}
	inputs := s.bounded
	if s.candidates != nil {
		inputs = s.candidates.NumericNames()
	}
	sp, err := newSpace(inputs, nil, s)
	if err != nil {
		return nil, err
	}
	suggestion := &Suggestion{space: sp}
	if n := sp.capacity(s.batch); s.candidates == nil {
		suggestion.points = sp.points(latinHypercube(n, len(inputs), s.random))
	} else {
		for _, i := range s.random.Perm(len(sp.open))[:n] {
			suggestion.rows = append(suggestion.rows, sp.open[i])
		}
	}
	return suggestion.finish(s)
}

// checkRanks returns an error where a user's acquisition function has failed.
func checkRanks(ranks []float64, a Acquisition) error {
	if slices.ContainsFunc(ranks, math.IsNaN) {
		return fmt.Errorf("the acquisition function %q returned NaN", a.name)
	}
	return nil
}

// bestFirst returns the positions of ranks from the highest down; ties keep their order.
func bestFirst(ranks []float64) []int {
	order := make([]int, len(ranks))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(ranks[b], ranks[a]), a-b) })
	return order
}

func blame(err *error) {
	if *err != nil {
		*err = fmt.Errorf("search: %w", *err)
	}
}
