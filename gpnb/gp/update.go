package gp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Given returns the posterior: p conditioned on the observations. The first
// observations of a process name its inputs. Adding a few rows to an exact
// posterior of n takes O(n²) time.
func (p *Process) Given(obs ...Observations) (_ *Process, err error) {
	defer blame(&err)
	if slices.ContainsFunc(obs, func(o Observations) bool { return o.planned }) {
		return nil, errors.New("planned observations have no values: use SDAfter, or Observe")
	}
	return p.told(progress.Context(), obs)
}

// Update returns p given more rows of a table like the one it was fitted to, with
// its parameters unchanged. The rows have the noise of a new observation, and
// those without a result are left out. For a few rows this takes O(n²) time,
// or O(n³) if the fit has values on a limit, which are weighed again.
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
		return nil, fmt.Errorf("the table has no column of observed values, named %s", condition.List(p.model.outputs))
	}
	var obs []Observations
	var noiseColumn string
	if p.fit != nil {
		noiseColumn = p.fit.noiseColumn
	}
	var notes []string
	for _, name := range targets {
		rows, err := readSample(d, name, p.inputs, noiseColumn, p.fit != nil)
		if err != nil {
			return nil, err
		}
		each := Observe(rows.x, rows.y).Of(name)
		each.noise = statedNoise{sds: rows.sds, usual: rows.sds == nil}
		obs, notes = append(obs, each), append(notes, rows.notes...)
	}
	q, err := p.told(progress.Context(), obs)
	if err != nil {
		return nil, err
	}
	if q.notes = slices.Concat(q.notes, notes); q.fit == nil {
		return q, nil
	}
	for i, b := range q.fit.beliefs {
		if q.fit.beliefs[i], err = b.resettled(progress.Context()); err != nil {
			return nil, err
		}
	}
	q.gaussian, q.fit.table = q.fit.beliefs[0].best.seen(p.view), appended(q.fit.table, p.frame().conform(d))
	return q, nil
}

// appended returns the rows of t and then those of more, in the columns of t that are of the same sort in both.
func appended(t, more *table.Table) *table.Table {
	return t.Append(more.Select(slices.DeleteFunc(more.Names(), func(name string) bool {
		return !t.Has(name) || (t.Kind(name) == table.Label) != (more.Kind(name) == table.Label)
	})...))
}

// told returns p given observations in the user's units.
func (p *Process) told(ctx context.Context, obs []Observations) (*Process, error) {
	if p.fit == nil {
		g, err := p.learn(ctx, slices.Clone(obs))
		return p.only(g, err)
	}
	f, obs := p.fit.clone(), slices.Clone(obs)
	for i, o := range obs {
		c, err := p.channelOf(o)
		if err == nil {
			err = o.check()
		}
		if err != nil {
			return nil, err
		}
		if _, err := p.frame().numbers(o.x, 0); err != nil {
			return nil, err
		}
		obs[i].output = p.model.outputs[c.Output]
		f.seen[c] = f.seen[c].followedBy(p.frame().conform(o.x).Select(p.inputs...), o.y)
	}
	for i, b := range f.beliefs {
		var own []Observations
		for _, o := range obs {
			if slices.Contains(b.best.model.outputs, o.output) {
				translated, err := b.translate(ctx, o, f.targets[p.mustFind(o.output)].link)
				if err != nil {
					return nil, err
				}
				own = append(own, translated)
			}
		}
		var err error
		if f.beliefs[i], err = b.learn(ctx, own); err != nil {
			return nil, err
		}
	}
	notes := slices.Clone(p.notes)
	for o, t := range f.targets { // a value beyond a limit shows that there is none
		l, seen, b := &f.targets[o].link, f.seen[gram.Channel{Output: o, Slope: gram.Level}].Y, f.beliefs[t.belief]
		d, output := b.best.data, b.best.mustFind(t.name)
		if slices.Min(seen) < l.lower {
			l.lower, d = math.Inf(-1), d.uncensored(output, 1)
		}
		if slices.Max(seen) > l.upper {
			l.upper, d = math.Inf(1), d.uncensored(output, -1)
		}
		if d != b.best.data {
			var err error
			if f.beliefs[t.belief], err = b.each(func(g *gaussian) (*gaussian, error) { return g.on(ctx, d) }); err != nil {
				return nil, err
			}
		}
		for _, old := range t.link.notes(t.name, false) {
			if i := slices.Index(notes, old); i >= 0 {
				notes = slices.Replace(notes, i, i+1, l.notes(t.name, false)...)
			}
		}
	}
	return &Process{f.beliefs[0].best.seen(p.view), f, notes}, nil
}

// learn returns b given observations as its gaussians read them.
func (b belief) learn(ctx context.Context, obs []Observations) (belief, error) {
	best, err := b.best.learn(ctx, obs)
	if err != nil || best.data == b.best.data {
		return b, err
	}
	return b.led(best, func(draw *gaussian) (*gaussian, error) { return draw.following(ctx, best) })
}

// led returns b with another best gaussian, and its other draws changed to follow that.
func (b belief) led(best *gaussian, follow func(draw *gaussian) (*gaussian, error)) (belief, error) {
	return b.each(func(g *gaussian) (*gaussian, error) {
		if g == b.best {
			return best, nil
		}
		return follow(g)
	})
}

// translate returns observations as the gaussians of b read them.
func (b belief) translate(ctx context.Context, o Observations, l link) (Observations, error) {
	x, err := b.frame.read(o.x, b.best.data.len())
	if err != nil {
		return o, err
	}
	if o.slope != "" && !l.warp.IsIdentity() {
		return o, fmt.Errorf("a slope of %q cannot be given to a fit that models it on another scale: state a Kernel in Fit", o.output)
	}
	z, rates := make([]float64, len(o.y)), make([]float64, len(o.y))
	sds := o.noise.sdsOf(len(o.y))
	for i, y := range o.y {
		if z[i], rates[i] = l.at(y), l.noiseRate(y, sds[i]); o.slope != "" {
			rates[i] = 1 / b.frame.axis(o.slope).rate(o.x.View(o.slope)[i])
			z[i] = y * rates[i]
		} else if !l.warp.IsIdentity() && l.sign()*y < -l.warp.Shift {
			return o, fmt.Errorf("%q is %g in row %d, but the fit took it never to pass 0: fit again with that row", o.output, y, i+1)
		}
	}
	onLimits, g := l.onLimits(o.y), b.best.seen(view{output: b.best.mustFind(o.output), term: whole})
	o.x, o.y, o.noise = x.x, z, o.noise.scaled(rates)
	doubt, err := x.doubt(ctx, g)
	if doubt != nil {
		o.noise.extra = make([]float64, len(z))
		for k, row := range x.gaps.rows {
			o.noise.extra[row] = doubt[k]
		}
	}
	if err != nil || onLimits == nil || g.data.beyond == nil || !o.noise.usual {
		return o, err
	}
	rows := make([]int, len(onLimits)) // the fit took such values to lie beyond the limit
	for k, c := range onLimits {
		rows[k] = c.row
	}
	at, err := g.predict(ctx, x.x.Rows(rows...))
	if err != nil {
		return o, err
	}
	return o.censored(onLimits, func(k int) distuv.Normal {
		return distuv.Normal{Mu: at.mean[k], Sigma: math.Hypot(at.sd[k], at.noise[0])}
	}), nil
}

// learn is given for observations, which it may change, of which some may have the usual noise.
func (p *gaussian) learn(ctx context.Context, obs []Observations) (*gaussian, error) {
	for i, o := range obs {
		if !o.noise.usual {
			continue
		}
		noise, known, err := p.newNoise(ctx, gram.Channel{Output: p.mustFind(o.output), Slope: gram.Level}, o.x)
		if err != nil {
			return nil, err
		} else if !known {
			return nil, fmt.Errorf("the observations do not say what noise a new one of %q has: use Given, and state it", o.output)
		}
		noise.extra = o.noise.extra
		obs[i].noise = noise
	}
	return p.given(ctx, obs)
}
