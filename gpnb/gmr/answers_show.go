package gmr

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// mostDetailed is how many answers are shown with their intervals.
const mostDetailed = 4

// Table returns one row for each answer: its "weight", the check of each target as
// "predicted NAME" and "NAME sd", "data": "inside" or "outside", and then the
// variables that the demands leave open.
func (a *Answers) Table() *table.Table {
	names, h := a.mixture.names, headings(a.mixture.Names())
	columns := []table.Column{table.Numbers(h.unused("answer"), counting(a.Len())...)}
	add := func(heading string, of func(Answer) float64) {
		columns = append(columns, table.Numbers(heading, collect(a.answers, of)...))
	}
	add(h.unused("weight"), func(answer Answer) float64 { return answer.Weight })
	for _, name := range condition.Take(names, a.targets) {
		add(h.unused("predicted "+name), func(answer Answer) float64 { return answer.Predicted[name] })
		add(h.unused(name+" sd"), func(answer Answer) float64 { return answer.PredictedSD[name] })
	}
	outside := collect(a.answers, func(answer Answer) bool { return answer.Outside })
	columns = append(columns, table.Labels(h.unused("data"), insideOrOutside(outside)...))
	for _, name := range condition.Take(names, condition.Rest(len(names), a.fixed)) {
		add(name, func(answer Answer) float64 { return answer.Values[name] })
	}
	return table.New(columns...)
}

// Details returns answer i with one row for each variable: its value, its 95%
// interval, and its forward check if it has one. It panics if there is no such answer.
func (a *Answers) Details(i int) *table.Table {
	if i < 0 || i >= a.Len() {
		panic(fmt.Errorf("gmr: there is no answer %d among %d, counted from 0", i, a.Len()))
	}
	return a.answers[i].details()
}

func (a Answer) details() *table.Table {
	names := a.names
	numbers := func(heading string, v Values) table.Column {
		return table.Numbers(heading, collect(names, func(name string) float64 { return v[name] })...)
	}
	t := table.New(table.Labels("variable", names...), numbers("value", a.Values), numbers("2.5%", a.Low), numbers("97.5%", a.High))
	if len(a.Predicted) == 0 {
		return t
	}
	return t.WithColumns(table.Labels("predicted ± sd", collect(names, func(name string) string {
		if _, checked := a.Predicted[name]; !checked {
			return ""
		}
		return plusMinus(a.Predicted[name], a.PredictedSD[name])
	})...))
}

// plusMinus gives the spread two digits, and the mean as many places.
func plusMinus(mean, sd float64) string {
	place := math.Pow(10, math.Floor(math.Log10(sd))-1)
	return number(math.Round(mean/place)*place+0) + " ± " + number(math.Round(sd/place)*place)
}

// String returns the answers, the intervals of the first few, and the notes as aligned text.
func (a *Answers) String() string { return a.report().String() }

// HTML returns what [Answers.String] shows as HTML.
func (a *Answers) HTML() string { return a.report().HTML() }

func (a *Answers) report() table.Report {
	r := table.Report{Title: count(a.Len(), "answer"), Sections: []table.Section{{Table: a.Table()}}}
	asked := collect(slices.DeleteFunc(a.Demands(), func(d Demand) bool { return d.kind == namesOutputs }), Demand.String)
	if len(a.mixture.conditions) > 0 {
		asked = append(asked, a.mixture.conditions.String())
	}
	if len(asked) > 0 {
		r.Title += " for " + strings.Join(asked, ", ")
	}
	for i, answer := range a.answers {
		if i < mostDetailed {
			r.Sections = append(r.Sections, table.Section{Caption: fmt.Sprintf("Answer %d, weight %.3g", i, answer.Weight), Table: a.Details(i)})
		}
		if answer.Outside {
			r.Notes = append(r.Notes, fmt.Sprintf("Answer %d is outside the data: %s.", i, answer.Why))
		}
	}
	if len(a.guessed) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Taken as set and not measured, having few values in the data: %s. The demand Outputs says otherwise.",
			condition.List(condition.Take(a.mixture.names, a.guessed))))
	}
	if a.Len() > mostDetailed {
		r.Notes = append(r.Notes, "Details(i) gives the intervals of the other answers.")
	}
	if a.omitted > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Not listed: %s of weight below %v.", count(a.omitted, "answer"), leastWeight))
	}
	return r
}

// String returns the answer's values, intervals and checks as aligned text.
func (a Answer) String() string { return a.report().String() }

// HTML returns what [Answer.String] shows as HTML.
func (a Answer) HTML() string { return a.report().HTML() }

func (a Answer) report() table.Report {
	r := table.Report{Title: fmt.Sprintf("Answer of weight %.3g", a.Weight), Sections: []table.Section{{Table: a.details()}}}
	if a.Outside {
		r.Notes = []string{"Outside the data: " + a.Why + "."}
	}
	return r
}
