package search

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// mostListed is the size of a space of labels and steps up to which every experiment is scored.
const mostListed = 20000

// listIfSmall lists the experiments that are left, if the space has few.
func (sp *space) listIfSmall() error {
	if sp.count() > mostListed {
		return nil
	}
	points := sp.blank(int(sp.count()))
	for i, p := range points {
		for j, in := range sp.inputs {
			n := int(in.count())
			p[j], i = in.at((float64(i%n)+0.5)/float64(n)), i/n
		}
	}
	if points = condition.Take(points, sp.allowed(points, sp.sums.hold)); len(points) == 0 {
		return sp.empty()
	}
	sp.list = sp.table(points)
	for i, key := range keys(sp.list, sp.known) {
		if !sp.tried[key] {
			sp.open = append(sp.open, i)
		}
	}
	if len(sp.open) == 0 {
		return fmt.Errorf("no experiment is left: the table has all %d that the labels, steps and bounds allow", len(points))
	}
	return nil
}

// listCandidates makes the space that of the candidates that can still be chosen.
func (sp *space) listCandidates(columns []string, data *table.Table, s *settings) error {
	c := s.candidates
	for _, st := range s.stated {
		if st.descriptors != nil {
			return errors.New("candidates bring their own descriptors: join them to that table, and leave out Describe")
		}
	}
	for _, name := range union(columns, s.named()) {
		switch {
		case !c.Has(name) && !slices.Contains(columns, name):
			return unknownInput(name, columns)
		case !c.Has(name):
			return fmt.Errorf("the candidates: %w", c.Check(name))
		case data != nil && data.Has(name) && (data.Kind(name) == table.Label) != (c.Kind(name) == table.Label):
			return fmt.Errorf("%q holds %vs in the data, but %vs in the candidates", name, data.Kind(name), c.Kind(name))
		}
	}
	ruledOut, err := ruledOut(c, s)
	if err != nil {
		return err
	}
	sp.list = c.Select(columns...)
	sp.remember(columns, data)
	gaps, listed := gapsIn(sp.list), newKeySet(c.Len()+len(sp.tried))
	for key := range sp.tried {
		listed.add(key)
	}
	var incomplete, beyond, tried, repeated int
	sp.open = make([]int, 0, c.Len())
	for i, key := range keys(c, sp.known) {
		switch {
		case gaps[i]:
			incomplete++
		case ruledOut[i] || sp.rules != nil && !sp.allows(c.Row(i)):
			beyond++
		case listed.add(key):
			sp.open = append(sp.open, i)
		case sp.tried[key]:
			tried++
		default:
			repeated++
		}
	}
	why := counted(count{tried, "tried or waiting for a result"}, count{repeated, "listed twice"},
		count{beyond, "ruled out by the options"}, count{incomplete, "with an input missing"})
	if len(sp.open) == 0 {
		return fmt.Errorf("none of the %d candidates is left: %s", c.Len(), why)
	}
	if len(sp.open) < c.Len() {
		sp.notes.add("Of %d candidates, %d were passed over: %s.", c.Len(), c.Len()-len(sp.open), why)
	}
	open := sp.rows(sp.open)
	for _, name := range columns {
		in := input{name: name, date: open.Kind(name) == table.Date}
		if open.Kind(name) != table.Label {
			in.interval = rangeOf(open.View(name))
		} else if in, err = newInput(statement{name: name}, open); err != nil {
			return err
		}
		sp.inputs = append(sp.inputs, in)
	}
	return nil
}

// rows returns some rows of the list.
func (sp *space) rows(rows []int) *table.Table {
	if len(rows) == sp.list.Len() && slices.IsSorted(rows) { // no row is asked for twice
		return sp.list
	}
	return sp.list.Rows(rows...)
}

// gapsIn reports whether each row of x lacks a value.
func gapsIn(x *table.Table) []bool {
	gaps := make([]bool, x.Len())
	for _, name := range x.Names() {
		if x.Kind(name) == table.Label {
			mark(gaps, x.Labels(name), func(label string) bool { return label == "" })
		} else {
			mark(gaps, x.View(name), func(v float64) bool { return !condition.Finite(v) })
		}
	}
	return gaps
}

func mark[T any](marks []bool, values []T, marked func(T) bool) {
	for i, v := range values {
		marks[i] = marks[i] || marked(v)
	}
}

// exclude marks the rows of x that break the statement.
func (st statement) exclude(marks []bool, x *table.Table) {
	if x.Kind(st.name) == table.Label {
		mark(marks, x.Labels(st.name), func(label string) bool { return st.labels != nil && !slices.Contains(st.labels, label) })
		return
	}
	mark(marks, x.View(st.name), func(v float64) bool {
		return st.bounds != nil && !st.bounds.holds(v) || st.step > 0 && math.Abs(math.Remainder(v, st.step)) > 1e-6*st.step
	})
}

// ruledOut reports whether each candidate breaks a bound, a step, a list of labels or a sum.
func ruledOut(c *table.Table, s *settings) ([]bool, error) {
	out := make([]bool, c.Len())
	for _, st := range s.stated {
		if err := st.suits(c); err != nil {
			return nil, err
		}
		if st.labels != nil {
			levels := schema.Describe(c, st.name).Levels
			if unknown := without(st.labels, levels); len(unknown) > 0 {
				return nil, fmt.Errorf("no candidate has the %s %q; they have %s", st.name, unknown[0], condition.List(levels))
			}
		}
		st.exclude(out, c)
	}
	for _, constraint := range s.constraints {
		if err := c.Check(constraint.Sum.Names()...); err != nil {
			return nil, fmt.Errorf("in %v: %w", constraint, err)
		}
		totals, slack := make([]float64, c.Len()), 0.0
		for _, t := range constraint.Sum {
			for i, v := range c.View(t.Name) {
				totals[i] += t.Weight * v
			}
		}
		if constraint.Lo == constraint.Hi {
			slack = 0.011 * math.Abs(constraint.Lo) // thirds written as 0.33 still make a whole
		}
		mark(out, totals, func(v float64) bool {
			slack := slack + 1e-12*max(math.Abs(v), 1)
			return !(constraint.Lo-slack <= v && v <= constraint.Hi+slack)
		})
	}
	return out, nil
}
