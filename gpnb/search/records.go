package search

import (
	"math"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// records is the table of a campaign, sorted by what became of each experiment. Rows that lack a setting are in no list.
type records struct {
	table                     *table.Table // nil if the model has no data
	inputs                    []string     // the settings that the model uses
	measured, waiting, failed []int
	incomplete                int // the rows that have a result, but lack a setting
}

func readRecords(d *table.Table, inputs, outputs []string, s *settings) records {
	r := records{table: d, inputs: inputs}
	if d == nil {
		return r
	}
	failed := make([]bool, d.Len())
	for i := 0; s.failed != nil && i < d.Len(); i++ {
		failed[i] = s.failed(d.Row(i))
	}
	for _, name := range statusColumns(d) {
		mark(failed, d.Labels(name), func(label string) bool { return s.failed == nil && schema.SaysFailed(label) })
	}
	measured := make([]bool, d.Len())
	for _, name := range within(d, outputs) {
		mark(measured, d.View(name), func(y float64) bool { return !math.IsNaN(y) })
	}
	for i, gap := range gapsIn(d.Select(inputs...)) {
		switch {
		case gap && measured[i]:
			r.incomplete++
		case gap:
		case failed[i]:
			r.failed = append(r.failed, i)
		case measured[i]:
			r.measured = append(r.measured, i)
		default:
			r.waiting = append(r.waiting, i)
		}
	}
	return r
}

// statusColumns returns the columns of d that say of some run that it failed.
func statusColumns(d *table.Table) []string {
	return slices.DeleteFunc(d.Names(), func(name string) bool {
		return d.Kind(name) != table.Label || !slices.ContainsFunc(d.Labels(name), schema.SaysFailed)
	})
}

func (r records) rows(rows ...[]int) *table.Table { return r.table.Rows(slices.Concat(rows...)...) }

// areEqual reports whether there are results, and all of them are the same.
func (r records) areEqual(outputs []string) bool {
	return len(r.measured) > 0 && len(slices.Compact(keys(r.table.Select(outputs...).Rows(r.measured...), outputs))) == 1
}

// all returns every experiment that has its settings, or nil.
func (r records) all() *table.Table {
	if r.table == nil {
		return nil
	}
	return r.rows(r.measured, r.waiting, r.failed)
}

// circumstances splits a model's inputs into settings, and those that only record a run: its date beside other inputs, or its
// status. Those are held at their latest values, in the one row returned, unless an option or the candidates set them.
func circumstances(d *table.Table, inputs []string, s *settings) (settings []string, held *table.Table) {
	if d == nil {
		return inputs, table.New()
	}
	var columns []table.Column
	for _, name := range inputs {
		set := slices.Contains(s.named(), name) || s.candidates != nil && s.candidates.Has(name)
		switch {
		case !set && d.Kind(name) == table.Date && len(inputs) > 1:
			columns = append(columns, table.Years(name, rangeOf(d.View(name)).hi))
		case !set && slices.Contains(statusColumns(d), name):
			status := schema.Describe(d, name)
			columns = append(columns, table.Labels(name, status.Levels[status.Succeeded()]))
		default:
			settings = append(settings, name)
		}
	}
	return settings, table.New(columns...)
}

// unmodelled returns the columns that an experiment has to set although the model does not use them, since the results
// so far have one value of them, or each a label of its own.
func (r records) unmodelled(inputs, outputs []string, s *settings) (names []string) {
	if r.table == nil || len(r.measured) == 0 {
		return nil
	}
	measured := r.rows(r.measured)
	for _, name := range without(r.table.Names(), slices.Concat(inputs, outputs, statusColumns(r.table))) {
		c, inCandidates := schema.Describe(measured, name), s.candidates != nil && s.candidates.Has(name)
		constant := c.Present == measured.Len() && !c.Varies() && c.Kind != table.Date
		switch {
		case s.candidates != nil && !inCandidates:
		case slices.Contains(s.named(), name):
			names = append(names, name)
		case inCandidates && c.Kind == table.Label && c.Present == measured.Len() && (constant || c.Distinct == c.Present):
			if all := schema.Describe(s.candidates, name); all.Kind == table.Label && 2*all.Distinct <= all.Present { // not the candidates' names
				names = append(names, name)
			}
		case constant && c.Kind == table.Number && measured.Len() > 1 && (!inCandidates || s.candidates.Kind(name) == table.Number):
			names = append(names, name)
		}
	}
	return names
}

// unrepeated returns the columns of labels that are not set, because each row has its own, but that do not look numbered.
func (r records) unrepeated(set []string) []string {
	if len(r.measured) < 2 {
		return nil
	}
	x := r.rows(r.measured)
	return slices.DeleteFunc(without(x.Names(), set), func(name string) bool {
		return x.Kind(name) != table.Label || schema.Describe(x, name).Distinct < x.Len() ||
			!slices.ContainsFunc(x.Labels(name), func(label string) bool { return !strings.ContainsAny(label, "0123456789") })
	})
}

// beyond reports whether the bounds, labels, inequalities or rules exclude each measured experiment.
func (r records) beyond(sp *space, s *settings) []bool {
	out := make([]bool, len(r.measured))
	if len(out) == 0 {
		return nil
	}
	x := r.rows(r.measured)
	for _, st := range s.stated {
		if x.Has(st.name) && st.suits(x) == nil {
			statement{name: st.name, bounds: st.bounds, labels: st.labels}.exclude(out, x)
		}
	}
	if s.candidates == nil {
		points := slices.DeleteFunc(sp.points(x), func(p point) bool { return slices.ContainsFunc(p, math.IsNaN) })
		if len(points) == len(out) {
			for _, i := range condition.Rest(len(out), sp.allowed(points, sp.sums.holdRanges)) {
				out[i] = true
			}
		}
	}
	return out
}

// success returns the belief about a number that is positive where runs succeed, or nil if none has failed.
func (r records) success(s *settings) (belief, error) {
	if len(r.failed) == 0 || len(r.measured) == 0 {
		return nil, nil
	}
	x := r.rows(r.measured, r.failed).Select(r.inputs...)
	outcome := unusedName(x, "success")
	signs := slices.Concat(slices.Repeat([]float64{1}, len(r.measured)), slices.Repeat([]float64{-1}, len(r.failed)))
	model, err := gp.Fit(x.With(outcome, signs...), outcome, gp.Context(s.ctx))
	if err != nil {
		return nil, err
	}
	return newProcessBelief(model), nil
}
