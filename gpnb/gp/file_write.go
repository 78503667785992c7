package gp

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/saved"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// writer numbers what several parts of a file may share.
type writer struct {
	tables []*table.Table
	means  []*meanFunction
}

func (p *Process) file() (*processFile, error) {
	if p == nil || p.gaussian == nil {
		return nil, errors.New("the process is nil")
	} else if p.err != nil {
		return nil, p.err
	}
	w, f := new(writer), &processFile{Notes: p.notes}
	if f.View.Slope = p.view.slope; p.view.output != unchosen {
		f.View.Of = p.model.outputs[p.view.output]
	}
	if p.view.term != whole {
		f.View.Term = p.Terms()[p.view.term]
	}
	if p.fit == nil {
		f.Models = []modelFile{w.model(p.gaussian)}
	} else {
		f.Fit = w.fit(p)
		for _, b := range p.fit.beliefs {
			f.Models = append(f.Models, w.belief(b))
		}
	}
	f.Tables = w.tables
	return f, nil
}

func (w *writer) table(t *table.Table) tableNumber {
	if t == nil {
		return 0
	}
	names := t.Names()
	i := slices.IndexFunc(w.tables, func(u *table.Table) bool {
		if u.Len() != t.Len() || !slices.Equal(u.Names(), names) {
			return false
		}
		same, row := sameRows(t, u, names), 0
		for row < t.Len() && same(row, row) {
			row++
		}
		return row == t.Len()
	})
	if i < 0 {
		i, w.tables = len(w.tables), append(w.tables, t)
	}
	return tableNumber(i + 1)
}

// sameRows returns a test of whether a row of a and one of b agree in the named columns.
func sameRows(a, b *table.Table, names []string) func(i, j int) bool {
	var differ []func(i, j int) bool
	for _, name := range names {
		switch {
		case a.Kind(name) != b.Kind(name):
			return func(int, int) bool { return false }
		case a.Kind(name) == table.Label:
			x, y := a.Labels(name), b.Labels(name)
			differ = append(differ, func(i, j int) bool { return x[i] != y[j] })
		default:
			x, y := a.View(name), b.View(name)
			differ = append(differ, func(i, j int) bool { return cmp.Compare(x[i], y[j]) != 0 })
		}
	}
	return func(i, j int) bool {
		return !slices.ContainsFunc(differ, func(f func(i, j int) bool) bool { return f(i, j) })
	}
}

func (p *gaussian) channelFile(c gram.Channel) channelFile {
	f := channelFile{Of: p.model.outputs[c.Output]}
	if c.Slope != gram.Level {
		f.Slope = p.inputs[c.Slope]
	}
	return f
}

func (w *writer) model(p *gaussian) modelFile {
	m := p.model
	f := modelFile{
		Inputs: p.inputs, Kernel: m.kernel.File(), Correlations: m.corr, KernelCheck: p.kernelCheck(),
		Solution: p.way, InducingCount: p.inducing.count, InducingAt: w.table(p.inducing.at), Search: p.search.file(),
	}
	for o, name := range m.outputs {
		function := p.means[o].function
		if function != nil && !slices.Contains(w.means, function) {
			w.means = append(w.means, function)
		}
		f.Outputs = append(f.Outputs, outputFile{name, saved.Float(m.scales[o]), saved.Float(p.means[o].constant), slices.Index(w.means, function) + 1})
	}
	for _, n := range m.noises {
		f.Noises = append(f.Noises, noiseFile{n.Name, p.channelFile(n.channel), saved.Float(n.Value), n.Power < 0, !n.Stated})
	}
	if p.data == nil {
		return f
	}
	for i := range p.data.batches {
		f.Observations = append(f.Observations, w.batch(p, i))
	}
	for _, c := range p.data.beyond {
		f.Censored = append(f.Censored, censoredFile{c.row + 1, saved.Float(c.limit), c.side < 0, c.doubt})
	}
	if s, ok := p.post.(*sparse); ok {
		for lo, hi := range condition.Runs(s.z.Len(), s.z.Channel) {
			f.Inducing = append(f.Inducing, pointsFile{p.channelFile(s.z.Channel(lo)), w.table(p.tableOf(s.z.Slice(lo, hi)))})
		}
	}
	for _, g := range p.logNoise {
		f.LogNoise = append(f.LogNoise, w.model(g))
	}
	return f
}

func (w *writer) batch(p *gaussian, i int) batchFile {
	d, b := p.data, p.data.batches[i]
	lo, hi, c := b.from, b.from+b.x.Len(), d.points.Channel(b.from)
	f := batchFile{pointsFile: pointsFile{p.channelFile(c), w.table(b.x)}, Y: d.y[lo:hi], Noise: d.level[lo] + 1}
	if !slices.Equal(d.residual[lo:hi], p.lessConstant(f.Y, c)) {
		f.Residuals = d.residual[lo:hi]
	}
	if slices.Max(d.variance[lo:hi]) > 0 {
		f.Variances = d.variance[lo:hi]
	}
	for j := range b.cov.Rows {
		f.NoiseCov = append(f.NoiseCov, b.cov.Row(j)[j:]...)
	}
	if e, ok := p.post.(*exact); ok {
		f.Later = slices.Contains(e.stages, lo)
	}
	return f
}

// lessConstant returns values of a channel less the constant of its mean.
func (p *gaussian) lessConstant(y []float64, c gram.Channel) []float64 {
	y = slices.Clone(y)
	if c.Slope == gram.Level {
		for i := range y {
			y[i] -= p.means[c.Output].constant
		}
	}
	return y
}

// kernelCheck returns the covariances of the first observation with a few others, if a Go function computes them.
func (p *gaussian) kernelCheck() []float64 {
	if p.data == nil || p.model.kernel.Trusted() {
		return nil
	}
	at, check := p.data.points, make([]float64, min(p.data.len(), 8))
	_ = p.model.covariance().Cross(context.Background(), linalg.Wrap(1, len(check), check), at.Slice(0, 1), at.Slice(0, len(check))) // it fails only if stopped
	return check
}

func (r *record) file() *searchFile {
	if r == nil {
		return nil
	}
	f := &searchFile{Prior: r.prior != nil, Converged: r.climbs[0].converged}
	for _, v := range r.vars {
		f.Parameters = append(f.Parameters, boundsFile{v.Name, saved.Float(v.lower), saved.Float(v.upper), v.fixed, v.bounded})
	}
	for _, c := range r.climbs {
		path := make([]saved.Floats, len(c.path))
		for i, step := range c.path {
			path[i] = step
		}
		if len(path) > 0 {
			f.Paths = append(f.Paths, path)
		}
	}
	return f
}

func (w *writer) belief(b belief) modelFile {
	f := w.model(b.best)
	f.Donors = w.table(b.frame.donors)
	for _, a := range b.frame.axes {
		f.Axes = append(f.Axes, axisFile{a.Name, fileOfWarp(a.warp), saved.Float(a.reach)})
	}
	if len(b.draws) > 1 {
		for _, draw := range b.draws {
			f.Draws = append(f.Draws, valuesOf(draw.model.params()))
		}
	}
	return f
}

func fileOfWarp(w schema.Warp) warpFile {
	return warpFile{saved.Float(w.Power), saved.Float(w.Shift), saved.Float(w.Floor), saved.Float(w.Pivot)}
}

func (w *writer) fit(p *Process) *fitFile {
	f := &fitFile{Table: w.table(p.fit.table), Schema: p.fit.schema, NoiseColumn: p.fit.noiseColumn, Stated: p.fit.stated}
	if !p.fit.kernel.IsZero() {
		f.Kernel = new(p.fit.kernel.File())
	}
	for o, t := range p.fit.targets {
		l := t.link
		f.Targets = append(f.Targets, targetFile{
			t.name, t.belief + 1, fileOfWarp(l.warp), l.mirrored, saved.Float(l.lower), saved.Float(l.upper), saved.Float(t.widen), shifted(t.wild, 1),
		})
		for slope := gram.Level; slope < len(p.inputs); slope++ {
			if c := (gram.Channel{Output: o, Slope: slope}); len(p.fit.seen[c].Y) > 0 {
				f.Seen = append(f.Seen, w.seen(p.channelFile(c), p.fit.seen[c], p.fit.table))
			}
		}
	}
	return f
}

// seen refers to the rows of t for as many of the observations as follow each other there.
func (w *writer) seen(c channelFile, d Data, t *table.Table) seenFile {
	f, found := seenFile{channelFile: c}, 0
	same, y := sameRows(d.X, t, d.X.Names()), t.View(c.Of)
	for row := 0; row < len(y) && found < len(d.Y); row++ {
		if math.Float64bits(y[row]) == math.Float64bits(d.Y[found]) && same(found, row) {
			for f.First++; f.First <= row; f.First++ {
				f.Except = append(f.Except, f.First)
			}
			found++
		}
	}
	if found < len(d.Y) {
		f.X, f.Y = w.table(d.X.Rows(condition.Rest(len(d.Y), nil)[found:]...)), d.Y[found:]
	}
	return f
}

func shifted(rows []int, by int) []int {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i] += by
	}
	return rows
}
