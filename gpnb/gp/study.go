package gp

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// study is one call of [Fit]: a table, read for its inputs and targets.
type study struct {
	*settings
	task    *progress.Task
	table   *table.Table
	schema  schema.Schema
	kernel  gram.Kernel  // as it was stated, or zero
	used    *table.Table // the inputs of the rows that have any result
	samples []sample     // one for each target
	notes   []string
}

// sample is the rows that count for one target.
type sample struct {
	name  string
	rows  []int // of the table
	x     *table.Table
	y     []float64
	sds   []float64 // of the noise, if a column states them
	wild  []int
	notes []string
}

// take returns some of s, by their positions in it.
func (s sample) take(at []int) sample {
	s.rows, s.x, s.y = condition.Take(s.rows, at), s.x.Rows(at...), condition.Take(s.y, at)
	if s.sds != nil {
		s.sds = condition.Take(s.sds, at)
	}
	return s
}

// without returns s less some positions, and with a note of why.
func (s sample) without(at []int, note string) sample {
	gone := make([]bool, len(s.y))
	for _, i := range at {
		gone[i] = true
	}
	s.notes = append(slices.Clip(s.notes), note)
	return s.take(slices.DeleteFunc(condition.Rest(len(s.y), nil), func(i int) bool { return gone[i] }))
}

// atMost returns s, or that many of its rows drawn at random.
func (s sample) atMost(count int, seed uint64) sample {
	if len(s.y) <= count {
		return s
	}
	return s.take(slices.Sorted(slices.Values(scatter(len(s.y), count, seed))))
}

func (s sample) isLevel() bool { return slices.Min(s.y) == slices.Max(s.y) }

func newStudy(d *table.Table, targets []string, s *settings) (*study, error) {
	if d == nil || d.Len() == 0 {
		return nil, errors.New("the table has no rows")
	}
	if len(targets) == 0 || repeated(targets) != "" {
		return nil, fmt.Errorf("name at least one target, and each once; got %q", targets)
	}
	if err := d.Check(targets...); err != nil {
		return nil, err
	}
	if !s.plain {
		s.expect = &measured
	}
	st := &study{settings: s, table: d, kernel: s.statedKernel()}
	if err := st.chooseInputs(targets); err != nil {
		return nil, err
	}
	for _, name := range targets {
		rows, err := readSample(d, name, st.schema.Variables(), s.noiseColumn, true)
		switch size := spreadOf(rows.y).sd; {
		case err != nil:
			return nil, err
		case len(rows.y) == 0:
			return nil, fmt.Errorf("no row has both a value of %q and an input%s", name, emptiest(d, append(st.schema.Variables(), name)))
		case !rows.isLevel() && !(size > 1e-100 && size < 1e100):
			return nil, fmt.Errorf("the values of %q are too large or small to square: change their units", name)
		case s.limits != nil:
			if i := slices.IndexFunc(rows.y, func(y float64) bool { return y < s.limits.lower || y > s.limits.upper }); i >= 0 {
				return nil, fmt.Errorf("Limits: row %d of %q is %g, which is beyond %g to %g: mend it, or widen the limits",
					rows.rows[i]+1, name, rows.y[i], s.limits.lower, s.limits.upper)
			}
		}
		if !s.plain && !s.keepAll && s.noiseColumn == "" {
			rows = rows.withoutCopies(st.plainLink(rows))
		}
		st.samples = append(st.samples, rows)
	}
	return st, nil
}

// chooseInputs sets the schema. Columns that the kernel names stay, as do all if it counts on their number.
func (st *study) chooseInputs(targets []string) error {
	d, inputs := st.table, st.inputs
	taken := func(name string) bool {
		return slices.Contains(targets, name) || name == st.noiseColumn || name == st.groups && !slices.Contains(st.inputs, name)
	}
	var named []string
	if !st.kernel.IsZero() {
		var only bool
		if named, only = st.kernel.Columns(); only && inputs == nil {
			inputs = named
		}
	}
	if i := slices.IndexFunc(inputs, taken); i >= 0 {
		return fmt.Errorf("%q is an input, and also a target or its noise", inputs[i])
	}
	if i := slices.IndexFunc(inputs, func(name string) bool { return !d.Has(name) }); i >= 0 {
		return d.Check(inputs[i])
	}
	candidates := slices.DeleteFunc(d.Names(), taken)
	if inputs != nil {
		candidates, named = inputs, inputs
	} else if !st.kernel.IsZero() && len(candidates) > 1 && st.kernel.Dim() == len(candidates) {
		named = candidates
	}
	// A column may vary only in rows that have no result.
	st.used = d.Filter(func(r table.Row) bool {
		return slices.ContainsFunc(targets, func(name string) bool { return !math.IsNaN(r.Num(name)) })
	})
	if st.schema = schema.InferPart(st.used, d, candidates, named...); len(st.schema.Columns) == 0 {
		st.schema = schema.Infer(d, candidates) // as a campaign's first result has it
	}
	if len(st.schema.Columns) == 0 {
		return fmt.Errorf("no column is left as an input: besides %s, the table needs a column whose values vary", condition.List(targets))
	}
	for _, c := range st.schema.Columns {
		if reach := c.Max - c.Min; reach > 1e100 || reach > 0 && reach < 1e-100 {
			return fmt.Errorf("the values of %q are too large or small to square: change their units", c.Name)
		}
	}
	st.used, st.notes = st.used.Select(st.schema.Variables()...), st.schema.Notes()
	return nil
}

// readSample returns the rows of d that have a value of the target, and any input
// if gaps are allowed or else all.
func readSample(d *table.Table, target string, inputs []string, noiseColumn string, gaps bool) (sample, error) {
	s, needed := sample{name: target}, []string{target}
	if noiseColumn != "" {
		needed = append(needed, noiseColumn)
	}
	if err := d.Check(needed...); err != nil {
		return s, err
	}
	lacks := make([]int, d.Len())
	for _, name := range slices.Concat(needed, inputs) {
		if !d.Has(name) {
			return s, d.Check(name)
		}
		values, _, err := schema.Column{Name: name, Kind: d.Kind(name)}.Encode(d)
		if err != nil {
			return s, err
		}
		for i, v := range values {
			switch {
			case name == noiseColumn && v < 0:
				return s, fmt.Errorf("row %d of column %q is %g: mend it, or leave the row out with Filter", i+1, name, v)
			case !math.IsNaN(v):
			case gaps && !slices.Contains(needed, name):
				lacks[i]++
			default:
				lacks[i] = len(inputs)
			}
		}
	}
	partial := 0
	for i, count := range lacks {
		if count < len(inputs) {
			s.rows, partial = append(s.rows, i), partial+min(count, 1)
		}
	}
	rows := d.Rows(s.rows...)
	if s.x, s.y = rows.Select(inputs...), rows.View(target); noiseColumn != "" {
		s.sds = rows.View(noiseColumn)
	}
	if len(s.rows) < d.Len() {
		s.notes = append(s.notes, fmt.Sprintf("%d of %d rows were left out for %q because a value is missing%s.",
			d.Len()-len(s.rows), d.Len(), target, emptiest(d, slices.Concat(needed, inputs))))
	}
	if partial > 0 {
		s.notes = append(s.notes, fmt.Sprintf("An input is missing in %s of %q%s: those count for less, with the doubt that the gap leaves.",
			counted(partial, "row"), target, emptiest(rows, inputs)))
	}
	return s, nil
}

// emptiest names the column that lacks most values, for the end of a sentence.
func emptiest(d *table.Table, columns []string) (text string) {
	most := 0
	for _, name := range columns {
		if missing := d.Len() - d.Select(name).Complete().Len(); missing > most {
			most, text = missing, fmt.Sprintf(" (%q lacks %d)", name, missing)
		}
	}
	return text
}
