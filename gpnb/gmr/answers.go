package gmr

import (
	"maps"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// Answers is the result of [Mixture.Solve].
type Answers struct {
	mixture *Mixture
	demands []Demand
	answers []Answer
	omitted int   // those too light to list
	fixed   []int // the variables that the demands fix
	targets []int // the variables whose predictions the summary shows
	guessed []int // the fixed variables that were taken to be settings
}

// Answer is one set of values that meets the demands.
type Answer struct {
	Weight    float64 // its share of the probability, given the demands
	Values    Values  // of every variable, the fixed ones too
	SD        Values  // the spread of each about this answer, within the demands
	Low, High Values  // the ends of a 95% interval for each

	// Predicted is the forward check: the mean of the outputs given the answer's
	// other values. It tends to be less extreme than an extreme target. Unless
	// [Outputs] names them, the outputs are the variables fixed by [Equal], leaving
	// out any that look like settings; and each variable held to a range is predicted from all the rest.
	Predicted, PredictedSD Values

	Outside bool   // whether the demands or the answer lie outside the data
	Why     string // if so, in what way

	names []string
}

// Mixture returns the mixture that was solved.
func (a *Answers) Mixture() *Mixture { return a.mixture }

// Demands returns what was asked.
func (a *Answers) Demands() []Demand { return slices.Clone(a.demands) }

// Len returns the number of answers, which is at least one.
func (a *Answers) Len() int { return len(a.answers) }

// Best returns the answer of largest weight.
func (a *Answers) Best() Answer { return a.answers[0].clone() }

// All returns the answers, heaviest first.
func (a *Answers) All() []Answer {
	return collect(a.answers, Answer.clone)
}

func (a Answer) clone() Answer {
	for _, v := range []*Values{&a.Values, &a.SD, &a.Low, &a.High, &a.Predicted, &a.PredictedSD} {
		*v = maps.Clone(*v)
	}
	return a
}

// Points returns one row for each answer, with a column for every variable and nothing else.
func (a *Answers) Points() *table.Table {
	columns := make([]table.Column, len(a.mixture.names))
	for j, name := range a.mixture.names {
		columns[j] = table.Numbers(name, collect(a.answers, func(answer Answer) float64 { return answer.Values[name] })...)
	}
	return table.New(columns...)
}
