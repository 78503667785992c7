package gp

import (
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// data is every observation of a process, as one vector.
type data struct {
	points   gram.Points
	y        []float64
	residual []float64 // y less the prior mean
	level    []int     // the model's noise level of each row, or stated
	variance []float64 // of the noise, beyond that of its level
	batches  []batch
	beyond   []censoring // in the order of their rows
}

// stated marks a row whose noise is not a parameter.
const stated = -1

// batch is the rows that came from one [Observations].
type batch struct {
	from int
	x    *table.Table
	cov  linalg.Matrix // of the noise, if it is correlated
}

func (d *data) len() int {
	if d == nil {
		return 0
	}
	return len(d.y)
}

// append returns the rows of d followed by those of e.
func (d *data) append(e *data) *data {
	if d == nil {
		return e
	}
	all := &data{
		d.points.Append(e.points), slices.Concat(d.y, e.y), slices.Concat(d.residual, e.residual),
		slices.Concat(d.level, e.level), slices.Concat(d.variance, e.variance), slices.Concat(d.batches, e.batches), slices.Concat(d.beyond, e.beyond),
	}
	for i := range e.beyond {
		all.beyond[len(d.beyond)+i].row += d.len()
	}
	for i := range e.batches {
		all.batches[len(d.batches)+i].from += d.len()
	}
	return all
}

// first returns the rows of the first so many batches.
func (d *data) first(batches int) *data {
	if batches == len(d.batches) {
		return d
	}
	n := d.batches[batches].from
	return &data{d.points.Slice(0, n), d.y[:n], d.residual[:n], d.level[:n], d.variance[:n], d.batches[:batches], nil}
}

// take returns some rows, with their noise made independent.
func (d *data) take(rows []int) *data {
	some := &data{
		points: d.points.Take(rows), y: condition.Take(d.y, rows), residual: condition.Take(d.residual, rows),
		level: condition.Take(d.level, rows), variance: condition.Take(d.variance, rows),
	}
	for i, row := range rows {
		if at, found := d.amongCensored(row); found {
			c := d.beyond[at]
			c.row = i
			some.beyond = append(some.beyond, c)
		}
	}
	return some
}

// scatter returns count of n rows drawn at random, or all of them shuffled.
func scatter(n, count int, seed uint64) []int {
	return condition.Random(seed).Perm(n)[:min(count, n)]
}

// noise sets dst to the noise variance of each row.
func (d *data) noise(dst []float64, m *model) []float64 {
	last, variance := stated, 0.0
	for i, level := range d.level {
		if level == stated {
			dst[i] = d.variance[i]
			continue
		}
		if level != last {
			last, variance = level, m.noises[level].Raised()
		}
		dst[i] = variance + d.variance[i]
	}
	return dst
}

// addNoise adds to k, the covariance of the rows from first on, that of their noise.
func (d *data) addNoise(k linalg.Matrix, first int, variances []float64) {
	for i, v := range variances[first:] {
		k.Row(i)[i] += v
	}
	for _, b := range d.batches {
		if at := b.from - first; at >= 0 {
			for i := range b.cov.Rows {
				linalg.AddScaled(k.Row(at + i)[at+i+1:at+b.cov.Rows], 1, b.cov.Row(i)[i+1:])
			}
		}
	}
}

// rowsOf returns the rows that observe a channel.
func (d *data) rowsOf(c gram.Channel) []int { return d.points.Of(c) }

// inputs returns the inputs of the rows of the wanted channels as they were given, or nil.
func (d *data) inputs(want func(gram.Channel) bool) (x *table.Table) {
	for _, b := range d.batches {
		switch {
		case !want(d.points.Channel(b.from)):
		case x == nil:
			x = b.x
		default:
			x = x.Append(b.x)
		}
	}
	return x
}

// Data is observations of one output or slope.
type Data struct {
	X       *table.Table // the inputs; nil if there are no observations
	Y       []float64
	NoiseSD []float64 // 0 where a value is exact
}

// followedBy returns the inputs and values of d, and then more.
func (d Data) followedBy(x *table.Table, y []float64) Data {
	if d.X != nil {
		x = d.X.Append(x)
	}
	return Data{X: x, Y: slices.Concat(d.Y, y)}
}

// Data returns the observations of what p predicts. A term has none.
func (p *Process) Data() Data {
	if p.data == nil || p.view.term != whole || p.view.output == unchosen {
		return Data{}
	}
	c, o := p.channel(p.inputs), p.outlook()
	g := o.best
	rows := g.data.rowsOf(g.channel(g.inputs))
	d := Data{Y: condition.Take(g.data.y, rows), NoiseSD: make([]float64, len(rows))}
	if p.fit == nil {
		d.X = g.data.inputs(func(of gram.Channel) bool { return of == c })
	} else {
		d.X, d.Y = p.fit.seen[c].X, slices.Clone(p.fit.seen[c].Y)
	}
	for j, i := range rows {
		variance := g.data.variance[i]
		if level := g.data.level[i]; level != stated {
			variance = g.model.noises[level].Raised()
		}
		d.NoiseSD[j] = o.widen * math.Sqrt(variance) / o.link.slope(d.Y[j])
	}
	return d
}

// ObservedInputs returns the inputs of the observations of every output and slope,
// whatever p predicts; for a prior, nil.
func (p *Process) ObservedInputs() *table.Table {
	if p.data == nil {
		return nil
	} else if p.fit == nil {
		return p.data.inputs(func(gram.Channel) bool { return true })
	}
	var all Data
	for output := range p.fit.targets {
		for slope := gram.Level; slope < len(p.inputs); slope++ {
			if seen := p.fit.seen[gram.Channel{Output: output, Slope: slope}]; seen.X != nil {
				all = all.followedBy(seen.X, nil)
			}
		}
	}
	return all.X
}

// channel returns what p's view refers to, among inputs that hold its slope.
func (p *gaussian) channel(inputs []string) gram.Channel {
	if p.view.slope == "" {
		return gram.Channel{Output: p.view.output, Slope: gram.Level}
	}
	return gram.Channel{Output: p.view.output, Slope: slices.Index(inputs, p.view.slope)}
}

// tableOf returns points under the names of p's inputs.
func (p *gaussian) tableOf(at gram.Points) *table.Table {
	columns := make([]table.Column, len(p.inputs))
	for j, name := range p.inputs {
		columns[j] = table.Numbers(name, at.X.Row(j)...)
	}
	return table.New(columns...)
}
