package gmr

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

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
	if a.targets = outputs; outputs != nil {
		return a.forward(points, outputs)
	}
	// A variable that a relation determines from the others would only be predicted back.
	checked := slices.DeleteFunc(a.demanded(), func(j int) bool {
		return len(a.mixture.names) == 1 || slices.ContainsFunc(constraints, func(c constraint) bool { return c.fromData && c.coefficients[j] != 0 })
	})
	var ranged []int
	for _, j := range checked {
		switch {
		case !slices.Contains(a.fixed, j):
			ranged = append(ranged, j)
			if err := a.predict(points, []int{j}); err != nil {
				return err
			}
		case a.mixture.looksSet(j):
			a.guessed = append(a.guessed, j)
		default:
			outputs = append(outputs, j)
		}
	}
	if a.targets = outputs; outputs == nil { // then the target is among the rest
		outputs, a.guessed = a.guessed, nil
		if a.targets = slices.Concat(outputs, ranged); len(outputs) == 0 {
			return nil
		}
	}
	return a.forward(points, outputs)
}

// looksSet reports whether a variable takes few enough values in the data to have been set and not measured.
func (m *Mixture) looksSet(j int) bool {
	if m.Data() == nil {
		return false
	}
	values := slices.DeleteFunc(m.Data().Col(m.names[j]), math.IsNaN)
	slices.Sort(values)
	return 4*len(slices.Compact(values)) <= len(values)
}

// forward predicts the outputs of each answer, and flags those whose other values are outside the data.
func (a *Answers) forward(points *table.Table, outputs []int) error {
	for row := range a.answers {
		if err := a.flagRare(points, row, condition.Rest(len(a.mixture.names), outputs), "the data has nothing like these settings"); err != nil {
			return err
		}
	}
	return a.predict(points, outputs)
}

// predict predicts some variables of each answer from its others.
func (a *Answers) predict(points *table.Table, outputs []int) error {
	names := condition.Take(a.mixture.names, outputs)
	p, err := a.mixture.Predict(points, names...)
	if err != nil {
		return err
	}
	for row, answer := range a.answers {
		for i, name := range names {
			answer.Predicted[name], answer.PredictedSD[name] = p.mean.At(i, row), p.sd.At(i, row)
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
				why := fmt.Sprintf("%s is %.6g, and in the data runs from %.6g to %.6g", name, answer.Values[name], lo, hi)
				if !slices.Contains(demanded, j) {
					why += "; the demand WithinData keeps to such ranges"
				}
				answer.flag(why)
			}
		}
	}
	for row := range a.answers {
		pressed := a.pressed(a.answers[row])
		asked := slices.Concat(condition.Take(m.names, pressed), slices.Sorted(maps.Keys(m.conditions)))
		if len(asked) > 0 {
			if err := a.flagRare(points, row, pressed, "the data has few rows, if any, with such "+strings.Join(asked, ", ")); err != nil {
				return err
			}
		}
		if err := a.flagRare(points, row, condition.Rest(len(m.names), nil), "the data has nothing like these values together"); err != nil {
			return err
		}
	}
	return nil
}

// pressed returns the variables that a demand fixes or holds at the end of a range.
// A bound that an answer does not touch has no say in whether it is outside.
func (a *Answers) pressed(answer Answer) []int {
	return slices.DeleteFunc(a.demanded(), func(j int) bool {
		return !slices.ContainsFunc(a.demands, func(d Demand) bool {
			name, lo, hi, ok := d.Range()
			v := answer.Values[name]
			return ok && name == a.mixture.names[j] && min(v-lo, hi-v) <= 1e-6*answer.SD[name]
		})
	})
}

// flagRare flags an answer if the given variables of it are outside the data.
func (a *Answers) flagRare(points *table.Table, row int, variables []int, why string) error {
	if a.answers[row].Outside {
		return nil
	}
	q, err := a.mixture.query(points.Rows(row), variables)
	if err != nil {
		return err
	}
	outside, err := q.outside()
	if err == nil && outside[0] {
		a.answers[row].flag(why)
	}
	return err
}

// flag marks the answer as outside, keeping the first reason.
func (a *Answer) flag(why string) {
	if !a.Outside {
		a.Outside, a.Why = true, why
	}
}
