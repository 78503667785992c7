package gp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// fit makes p the process that [Fit] made.
func (r *reader) fit(ctx context.Context, p *Process, f *fitFile, models []modelFile) (err error) {
	fit := &fitted{schema: f.Schema, noiseColumn: f.NoiseColumn, stated: f.Stated, seen: map[gram.Channel]Data{}}
	for _, c := range f.Schema.Columns {
		if c.Kind < table.Number || c.Kind > max(table.Label, table.Date) || len(c.Counts) != len(c.Levels) || !slices.IsSorted(c.Levels) || c.Min > c.Max {
			return fmt.Errorf("the column %q is of no kind, or its levels or range are out of order", c.Name)
		}
	}
	if fit.table, err = r.inputTable(f.Table, f.Schema); err != nil {
		return err
	}
	for _, m := range models {
		b, err := r.belief(ctx, m, f.Schema)
		if err != nil {
			return err
		}
		fit.beliefs = append(fit.beliefs, b)
	}
	if f.Kernel != nil {
		if fit.kernel, err = r.supplied(*f.Kernel); err != nil {
			return err
		}
	}
	p.gaussian, p.fit = fit.beliefs[0].best, fit
	if !slices.EqualFunc(f.Targets, p.model.outputs, func(t targetFile, name string) bool { return t.Name == name }) {
		return errors.New("the targets are not the outputs")
	}
	for _, each := range f.Targets {
		t, err := each.target(fit)
		if err != nil {
			return err
		}
		fit.targets = append(fit.targets, t)
	}
	for _, each := range f.Seen {
		c, err := each.in(p.gaussian)
		if err == nil {
			fit.seen[c], err = r.seen(each, fit)
		}
		if err != nil {
			return err
		}
	}
	return fit.agrees()
}

// agrees says whether the models have other observations than the fit has seen.
func (f *fitted) agrees() error {
	for o, t := range f.targets {
		g := f.beliefs[t.belief].best
		for slope := gram.Level; slope < len(g.inputs); slope++ {
			seen, held := f.seen[gram.Channel{Output: o, Slope: slope}].Y, g.data.rowsOf(gram.Channel{Output: g.mustFind(t.name), Slope: slope})
			if len(seen) != len(held) || slope == gram.Level && len(seen) == 0 || gram.NotFinite(seen) >= 0 {
				return fmt.Errorf("the model of %q has %d observations, which are not the %d of its table", t.name, len(held), len(seen))
			}
		}
	}
	return nil
}

// inputTable returns a table that has the inputs of a fit.
func (r *reader) inputTable(n tableNumber, s schema.Schema) (*table.Table, error) {
	t, err := r.table(n)
	if err != nil {
		return nil, err
	}
	for _, c := range s.Columns {
		if !t.Has(c.Name) || (t.Kind(c.Name) == table.Label) != (c.Kind == table.Label) {
			return nil, fmt.Errorf("table %d lacks the %v column %q", n, c.Kind, c.Name)
		}
	}
	return t, nil
}

func (r *reader) belief(ctx context.Context, f modelFile, s schema.Schema) (b belief, err error) {
	if len(f.Observations) == 0 || !slices.Equal(f.Inputs, s.Variables()) || len(f.Axes) != len(s.Columns) {
		return b, errors.New("a model does not have the inputs of the fit")
	}
	b.frame = new(frame)
	for j, each := range f.Axes {
		a := axis{Column: s.Columns[j], reach: float64(each.Reach)}
		if a.warp, err = each.Warp.warp(); err != nil {
			return b, err
		}
		b.frame.axes = append(b.frame.axes, a)
	}
	if b.frame.donors, err = r.inputTable(f.Donors, s); err != nil {
		return b, err
	}
	if b.best, err = r.gaussian(ctx, f); err != nil {
		return b, err
	}
	if len(f.Draws) == 0 {
		b.draws = []*gaussian{b.best}
	}
	for _, values := range f.Draws {
		if len(values) != len(b.best.model.params()) {
			return b, errors.New("a draw lacks a value for each parameter")
		}
		draw := *b.best
		draw.model, draw.search = draw.model.clone(), nil
		draw.model.set(values)
		if err := admitsAll(draw.model.params()); err != nil {
			return b, err
		}
		solved, err := r.solved(ctx, &draw, f)
		if err != nil {
			return b, err
		}
		b.draws = append(b.draws, solved)
	}
	return b, nil
}

func (f warpFile) warp() (schema.Warp, error) {
	w := schema.Warp{Power: float64(f.Power), Shift: float64(f.Shift), Floor: float64(f.Floor), Pivot: float64(f.Pivot)}
	usable := isRung(w.Power) && w.Floor+w.Shift >= 0 && w.Pivot > w.Floor && condition.Finite(w.Pivot+w.Shift)
	return w, unless(usable || w.IsIdentity(), "%+v is no change of scale", w)
}

func (f targetFile) target(fit *fitted) (target, error) {
	warp, err := f.Warp.warp()
	t := target{f.Name, link{warp, f.Mirrored, float64(f.Lower), float64(f.Upper)}, f.Model - 1, float64(f.Widen), shifted(f.Wild, -1)}
	switch {
	case err != nil:
		return t, err
	case t.belief < 0 || t.belief >= len(fit.beliefs) || !slices.Contains(fit.beliefs[t.belief].best.model.outputs, t.name):
		return t, fmt.Errorf("no model predicts %q", t.name)
	case !(t.link.lower < t.link.upper && t.widen > 0 && condition.Finite(t.widen)):
		return t, fmt.Errorf("the limits or the widening of %q are impossible", t.name)
	case slices.ContainsFunc(t.wild, func(row int) bool { return row < 0 || row >= fit.table.Len() }):
		return t, fmt.Errorf("a wild value of %q is in no row of the table", t.name)
	}
	return t, fit.table.Check(t.name)
}

func (r *reader) seen(f seenFile, fit *fitted) (d Data, err error) {
	if f.First < 0 || f.First > fit.table.Len() || f.Of == "" {
		return d, fmt.Errorf("the table lacks the first %d rows of %q", f.First, f.Of)
	}
	inputs := fit.schema.Variables()
	if f.First > 0 {
		rows := fit.table.Rows(slices.DeleteFunc(condition.Rest(f.First, nil), func(row int) bool {
			_, left := slices.BinarySearch(f.Except, row+1)
			return left
		})...)
		d = Data{X: rows.Select(inputs...), Y: rows.View(f.Of)}
	}
	if f.X == 0 {
		return d, nil
	}
	x, err := r.inputTable(f.X, fit.schema)
	if err != nil {
		return d, err
	}
	return d.followedBy(x.Select(inputs...), f.Y), unless(x.Len() == len(f.Y), "table %d lacks a row for each value of %q", f.X, f.Of)
}
