package gmr

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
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
}

// Answer is one set of values that meets the demands.
type Answer struct {
	Weight    float64 // its share of the probability, given the demands
	Values    Values  // of every variable, the fixed ones too
	SD        Values  // the spread of each about this answer, within the demands
	Low, High Values  // the ends of a 95% interval for each

	// Predicted is the forward check: the mean of each variable that has a demand
	// of its own, given all the answer's other values; or, with [Outputs], of those
	// variables given the rest. It tends to be less extreme than an extreme target.
	Predicted, PredictedSD Values

	// Unaided is the mean of the fixed variables given only the others, so that one
	// target does not vouch for another. It is set when several are fixed and [Outputs] is not used.
	Unaided, UnaidedSD Values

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
	for _, v := range []*Values{&a.Values, &a.SD, &a.Low, &a.High, &a.Predicted, &a.PredictedSD, &a.Unaided, &a.UnaidedSD} {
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

// demanded returns the variables that have a demand of their own.
func (a *Answers) demanded() (variables []int) {
	for _, d := range a.demands {
		if name, _, _, ok := d.Range(); ok {
			variables = append(variables, a.mixture.index(name))
		}
	}
	slices.Sort(variables)
	return slices.Compact(variables)
}

// check runs every answer forward, and flags those outside the data.
func (a *Answers) check(constraints []constraint, outputs []int) error {
	points := a.Points()
	if err := a.flag(points); err != nil {
		return err
	}
	for i := range a.answers {
		a.answers[i].Predicted, a.answers[i].PredictedSD = Values{}, Values{}
	}
	predicted := func(answer *Answer) (mean, sd Values) { return answer.Predicted, answer.PredictedSD }
	if a.targets = outputs; outputs != nil {
		return a.forward(points, outputs, predicted)
	}
	// A variable that a relation determines from the others would only be predicted back.
	checked := slices.DeleteFunc(a.demanded(), func(j int) bool {
		return len(a.mixture.names) == 1 || slices.ContainsFunc(constraints, func(c constraint) bool { return c.fromData && c.coefficients[j] != 0 })
	})
	for _, j := range checked {
		if err := a.forward(points, []int{j}, predicted); err != nil {
			return err
		}
	}
	if a.targets = slices.DeleteFunc(slices.Clone(checked), func(j int) bool { return !slices.Contains(a.fixed, j) }); len(a.targets) == 0 {
		a.targets = checked
	} else if len(a.targets) > 1 {
		return a.forward(points, a.targets, func(answer *Answer) (mean, sd Values) {
			answer.Unaided, answer.UnaidedSD = Values{}, Values{}
			return answer.Unaided, answer.UnaidedSD
		})
	}
	return nil
}

// forward predicts some variables of each answer from its others, into the maps that into returns.
func (a *Answers) forward(points *table.Table, outputs []int, into func(*Answer) (mean, sd Values)) error {
	names := condition.Take(a.mixture.names, outputs)
	p, err := a.mixture.Predict(points, names...)
	if err != nil {
		return err
	}
	for row := range a.answers {
		mean, sd := into(&a.answers[row])
		for i, name := range names {
			mean[name], sd[name] = p.mean.At(i, row), p.sd.At(i, row)
		}
		if p.outside[row] {
			a.answers[row].flag("the data has nothing like these settings")
		}
	}
	return nil
}

// flag tests the values against their columns' ranges, with no margin since
// someone is to act on them; then the density of what was demanded, and of the whole answer.
func (a *Answers) flag(points *table.Table) error {
	m, demanded := a.mixture, a.demanded()
	for row := range a.answers {
		answer := &a.answers[row]
		for _, j := range slices.Concat(demanded, condition.Rest(len(m.names), demanded)) {
			name := m.names[j]
			if lo, hi := m.source.span(name, 1e-6); answer.Values[name] < lo || answer.Values[name] > hi {
				lo, hi = m.source.span(name, 0)
				answer.flag(fmt.Sprintf("%s is %.6g, and in the data runs from %.6g to %.6g", name, answer.Values[name], lo, hi))
			}
		}
	}
	asked := slices.Concat(condition.Take(m.names, demanded), slices.Sorted(maps.Keys(m.conditions)))
	if len(asked) > 0 {
		if err := a.flagRare(points, demanded, "the data has few rows, if any, with such "+strings.Join(asked, ", ")); err != nil {
			return err
		}
	}
	return a.flagRare(points, condition.Rest(len(m.names), nil), "the data has nothing like these values together")
}

func (a *Answers) flagRare(points *table.Table, variables []int, why string) error {
	q, err := a.mixture.query(points, variables)
	if err != nil {
		return err
	}
	outside := make([]bool, q.n)
	if err := q.each(nil, a.mixture.flagging(outside, func(*batch) {})); err != nil {
		return err
	}
	for row, is := range outside {
		if is {
			a.answers[row].flag(why)
		}
	}
	return nil
}

// flag marks the answer as outside, keeping the first reason.
func (a *Answer) flag(why string) {
	if !a.Outside {
		a.Outside, a.Why = true, why
	}
}
