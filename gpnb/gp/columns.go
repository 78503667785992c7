package gp

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// read chooses the inputs, and returns the observations of each target.
func (o *origin) read(d *table.Table, targets, inputs []string) ([]Observations, error) {
	if d == nil || d.Len() == 0 {
		return nil, errors.New("the table has no rows")
	}
	if len(targets) == 0 || repeated(targets) != "" {
		return nil, fmt.Errorf("name at least one target, and each once; got %q", targets)
	}
	if err := d.Check(targets...); err != nil {
		return nil, err
	}
	taken := func(name string) bool { return slices.Contains(targets, name) || name == o.noiseColumn }
	named, only := o.kernel.Columns()
	if inputs == nil && only {
		inputs = named
	}
	if i := slices.IndexFunc(inputs, taken); i >= 0 {
		return nil, fmt.Errorf("%q is an input, and also a target or its noise", inputs[i])
	}
	if inputs == nil {
		inputs = o.usable(d, slices.DeleteFunc(d.Names(), taken), named, targets)
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("no column is left as an input: besides %s, the table needs a column of numbers that vary", condition.List(targets))
	}
	obs, err := o.observations(d, inputs, targets)
	if err != nil {
		return nil, err
	}
	for _, each := range obs {
		switch size := spreadOf(each.y).sd; {
		case len(each.y) < 2:
			return nil, fmt.Errorf("fitting %q needs at least 2 complete rows, and there are %d%s", each.output, len(each.y), emptiest(d, append(slices.Clip(inputs), each.output)))
		case slices.Min(each.y) == slices.Max(each.y):
			return nil, fmt.Errorf("%q is %g in every row, so there is nothing to fit", each.output, each.y[0])
		case !(size > 1e-100 && size < 1e100):
			return nil, fmt.Errorf("the values of %q are too large or small to square: change their units", each.output)
		}
		for _, name := range inputs {
			values := each.x.View(name)
			if reach := slices.Max(values) - slices.Min(values); reach > 1e100 || reach > 0 && reach < 1e-100 {
				return nil, fmt.Errorf("the values of %q are too large or small to square: change their units", name)
			}
		}
	}
	return obs, nil
}

// usable returns the columns that can be inputs, and notes the others. Those that
// the kernel names stay, as do all if it counts on their number.
func (o *origin) usable(d *table.Table, columns, named, targets []string) (inputs []string) {
	var labels, level []string
	for _, name := range columns {
		if d.Kind(name) == table.Label && !slices.Contains(named, name) {
			labels = append(labels, name)
		} else {
			inputs = append(inputs, name)
		}
	}
	dropLevel := func(rows *table.Table) {
		inputs = slices.DeleteFunc(inputs, func(name string) bool {
			if slices.Contains(named, name) || varies(rows.View(name)) {
				return false
			}
			level = append(level, name)
			return true
		})
	}
	if o.kernel.Dim() != len(inputs) || len(inputs) == 1 {
		dropLevel(d)
		// A column may vary only in rows that cannot be used.
		if rows := d.Complete(slices.Concat(inputs, targets)...); len(targets) == 1 && rows.Len() > 1 && rows.Len() < d.Len() {
			dropLevel(rows)
		}
	}
	if labels != nil {
		o.notes = append(o.notes, fmt.Sprintf("Left out as labels, not numbers: %s.", condition.List(labels)))
	}
	if level != nil {
		o.notes = append(o.notes, fmt.Sprintf("Left out as constant or empty: %s.", condition.List(level)))
	}
	return inputs
}

// varies reports whether two of the values that are not missing differ by more than rounding.
func varies(values []float64) bool {
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			least, most = min(least, v), max(most, v)
		}
	}
	return least < most && !(most-least < 0x1p-50*math.Abs(most))
}

// observations returns the complete rows of each target, and notes the others.
func (o *origin) observations(d *table.Table, inputs, targets []string) ([]Observations, error) {
	needed := slices.Clone(inputs)
	if o.noiseColumn != "" {
		needed = append(needed, o.noiseColumn)
	}
	all := slices.Concat(needed, targets)
	if err := d.Check(all...); err != nil {
		return nil, err
	}
	for _, name := range all {
		bad := func(v float64) bool { return math.IsInf(v, 0) || name == o.noiseColumn && v < 0 }
		if i := slices.IndexFunc(d.View(name), bad); i >= 0 {
			return nil, fmt.Errorf("row %d of column %q is %g: mend it, or leave the row out with Filter", i+1, name, d.View(name)[i])
		}
	}
	var obs []Observations
	for _, target := range targets {
		columns := append(slices.Clip(needed), target)
		rows := d.Select(columns...).Complete()
		each := Observe(rows.Select(inputs...), rows.View(target)).Of(target)
		if o.noiseColumn != "" {
			each.noise.sds = rows.Col(o.noiseColumn)
		}
		if obs = append(obs, each); rows.Len() < d.Len() {
			o.notes = append(slices.Clip(o.notes), fmt.Sprintf("%d of %d rows were left out for %q because a value is missing%s.",
				d.Len()-rows.Len(), d.Len(), target, emptiest(d, columns)))
		}
	}
	return obs, nil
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
