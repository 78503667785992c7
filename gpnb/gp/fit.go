package gp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// origin is how [Fit] turned a table into observations.
type origin struct {
	kernel      gram.Kernel // as it was stated
	noiseColumn string
	logNoise    []*Process // of each output's noise variance, if it varies
	notes       []string
}

// Fit models the target column of d as a function of its other numeric columns.
//
// The model is the target's average, plus a squared exponential with a length
// scale for each input, plus constant noise. Its parameters maximise the marginal
// likelihood. Starts and bounds come from each column's spread, so results do not
// depend on units or offsets, and are all in the data's own.
//
// Rows with missing values, columns of labels and constant columns are left out,
// and [Process.Notes] says so.
func Fit(d *table.Table, target string, options ...FitOption) (*Process, error) {
	return FitJoint(d, []string{target}, options...)
}

// FitJoint is [Fit] for several targets that share one kernel. It also fits their
// correlations and scales. A row counts for each target that it has a value of.
func FitJoint(d *table.Table, targets []string, options ...FitOption) (_ *Process, err error) {
	defer blame(&err)
	s, err := gather(forFit, options)
	if err != nil {
		return nil, err
	}
	if s.noiseColumn != "" && (s.varying || len(targets) > 1) {
		return nil, errors.New("NoiseColumn states the noise of one target, and cannot go with VaryingNoise or several targets")
	}
	from := origin{kernel: gram.Kernel(s.kernel), noiseColumn: s.noiseColumn}
	switch {
	case !from.kernel.IsZero():
	case s.from == nil:
		from.kernel = gram.Kernel(cov.SE())
	case s.from.origin.kernel.IsZero():
		from.kernel = s.from.model.kernel
	default:
		from.kernel = s.from.origin.kernel
	}
	obs, err := from.read(d, targets, s.inputs)
	if err != nil {
		return nil, err
	}

	p := Joint(cov.Kernel(from.kernel), targets...)
	for o := range obs {
		if p.means[o].constant = stat.Mean(obs[o].y, nil); s.noiseColumn == "" {
			obs[o] = obs[o].NoiseSD(spreadOf(obs[o].y).sd)
			obs[o].noise.level.Stated = false
		}
	}
	p.origin = from
	if p, err = p.configured(s).holding(obs); err != nil {
		return nil, err
	}
	centre, _, _ := p.data.measure()
	p.model.kernel.Centre(centre)

	task := progress.Start(s.ctx, "fitting "+list(targets), 0)
	defer task.Finish()
	if p, err = p.optimize(task, suitable(p.model, p.data, fitNoiseFloor), s); err != nil || !s.varying {
		return p, err
	}
	return p.learnNoise(task, s)
}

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
		inputs = o.usable(d, slices.DeleteFunc(d.Names(), taken), named)
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("no column is left as an input: besides %s, the table needs a column of numbers that vary", quoted(targets))
	}
	obs, err := o.observations(d, inputs, targets)
	if err != nil {
		return nil, err
	}
	for _, each := range obs {
		switch size := spreadOf(each.y).sd; {
		case len(each.y) < 2:
			return nil, fmt.Errorf("fitting %q needs at least 2 complete rows, and there are %d%s", each.output, len(each.y), emptiest(d, append(inputs, each.output)))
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
func (o *origin) usable(d *table.Table, columns, named []string) (inputs []string) {
	var labels, level []string
	for _, name := range columns {
		if d.Kind(name) == table.Label && !slices.Contains(named, name) {
			labels = append(labels, name)
		} else {
			inputs = append(inputs, name)
		}
	}
	if o.kernel.Dim() != len(inputs) || len(inputs) == 1 {
		inputs = slices.DeleteFunc(inputs, func(name string) bool {
			if slices.Contains(named, name) || varies(d.View(name)) {
				return false
			}
			level = append(level, name)
			return true
		})
	}
	if labels != nil {
		o.notes = append(o.notes, fmt.Sprintf("Left out as labels, not numbers: %s.", quoted(labels)))
	}
	if level != nil {
		o.notes = append(o.notes, fmt.Sprintf("Left out as constant or empty: %s.", quoted(level)))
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

// Update returns p given more rows of a table like the one it was fitted to, with
// its parameters unchanged. The rows have the noise of a new observation, and
// those with missing values are left out. For a few rows this takes O(n²) time.
func (p *Process) Update(d *table.Table) (_ *Process, err error) {
	defer blame(&err)
	if err := p.observed("Update"); err != nil {
		return nil, err
	}
	if d == nil {
		return nil, errors.New("the table is nil")
	}
	targets := slices.DeleteFunc(p.Outputs(), func(name string) bool { return !d.Has(name) })
	if len(targets) == 0 {
		return nil, fmt.Errorf("the table has no column of observed values, named %s", quoted(p.model.outputs))
	}
	q, ctx := *p, progress.Context()
	obs, err := q.origin.observations(d, p.inputs, targets)
	if err != nil {
		return nil, err
	}
	for i := range obs {
		if p.origin.noiseColumn == "" {
			if obs[i].noise, err = p.ownNoise(ctx, p.mustFind(obs[i].output), obs[i].x); err != nil {
				return nil, err
			}
		}
	}
	return q.given(ctx, obs)
}

// ownNoise returns the noise of new observations of an output at the rows of x.
func (p *Process) ownNoise(ctx context.Context, output int, x *table.Table) (statedNoise, error) {
	n, known, err := p.newNoise(ctx, gram.Channel{Output: output, Slope: gram.Level}, x)
	if err == nil && !known {
		err = fmt.Errorf("the observations do not say what noise a new one of %q has: use Given, and state it", p.model.outputs[output])
	}
	return n, err
}

func quoted(names []string) string { return condition.List(names) }
