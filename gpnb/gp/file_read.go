package gp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/saved"
	"github.com/gpnb/gpnotes/gpnb/table"
	"github.com/gpnb/gpnotes/internal/memory"
)

// reader makes a process of a file, and trusts nothing in it.
type reader struct {
	*settings // with the Go functions that were supplied
	tables    []*table.Table
	numbers   float64 // that what was read so far takes in memory
}

func (f *processFile) restore(ctx context.Context, s *settings) (p *Process, err error) {
	r := &reader{settings: s, tables: f.Tables}
	switch p = (&Process{notes: f.Notes}); {
	case len(f.Models) == 0 || f.Fit == nil && len(f.Models) > 1:
		return nil, fmt.Errorf("it has %d models", len(f.Models))
	case f.Fit == nil:
		p.gaussian, err = r.gaussian(ctx, f.Models[0])
	default:
		err = r.fit(ctx, p, f.Fit, f.Models)
	}
	if err != nil {
		return nil, err
	}
	v := view{p.view.output, f.View.Slope, whole}
	if f.View.Of != "" {
		if v.output, err = p.find(f.View.Of); err != nil {
			return nil, err
		}
	}
	if f.View.Term != "" {
		v.term = slices.Index(p.showing(v).Terms(), f.View.Term)
	}
	if f.View.Term != "" && v.term < 0 || v.slope != "" && p.inputs != nil && !slices.Contains(p.inputs, v.slope) {
		return nil, errors.New("it shows a term or a slope that it does not have")
	}
	return p.showing(v), nil
}

// reserve counts memory before it is taken, since a small file can ask for much.
func (r *reader) reserve(numbers float64) error {
	r.numbers += numbers
	if err := memory.Check(r.numbers); err != nil {
		return unusable{fmt.Errorf("the process %w", err)}
	}
	return nil
}

// table returns one that has rows.
func (r *reader) table(n tableNumber) (*table.Table, error) {
	if n < 1 || int(n) > len(r.tables) || r.tables[n-1] == nil || r.tables[n-1].Len() == 0 {
		return nil, fmt.Errorf("table %d is missing or empty", n)
	}
	t := r.tables[n-1]
	return t, r.reserve(float64(t.Len()) * float64(len(t.Names())))
}

// gaussian returns the most probable one of a model, conditioned on its observations.
func (r *reader) gaussian(ctx context.Context, f modelFile) (*gaussian, error) {
	p, err := r.prior(f)
	if err != nil {
		return nil, err
	}
	if len(f.Observations) == 0 {
		return p, unless(f.Inputs == nil && len(f.Noises) == 0, "a model has inputs or noise, but no observations")
	}
	if err := r.observations(p, f); err != nil {
		return nil, err
	}
	if p.search, err = f.Search.record(p.model.params()); err != nil {
		return nil, err
	}
	if f.LogNoise != nil && len(f.LogNoise) != len(f.Outputs) {
		return nil, errors.New("the noise varies, but not for every output")
	}
	for _, each := range f.LogNoise {
		g, err := r.gaussian(ctx, each)
		if err != nil {
			return nil, err
		} else if len(each.Outputs) > 1 || !slices.Equal(g.inputs, p.inputs) {
			return nil, errors.New("the noise is no function of the inputs")
		}
		p.logNoise = append(p.logNoise, g)
	}
	return r.solved(ctx, p, f)
}

// prior returns a model with its parameters, and without its observations.
func (r *reader) prior(f modelFile) (*gaussian, error) {
	var names []string
	for _, o := range f.Outputs {
		names = append(names, o.Name)
	}
	if len(names) == 0 || len(f.Correlations) != pair(len(names), 0) || slices.Contains(names, "") || repeated(names) != "" || f.Outputs[0].Scale != 1 {
		return nil, errors.New("the outputs do not agree with their correlations and scales")
	}
	if !slices.Contains([]way{byAnyExact, byCholesky, byStates, byNeighbours}, f.Solution) || f.InducingCount < 0 {
		return nil, fmt.Errorf("no solution is %q with %d inducing points", f.Solution, f.InducingCount)
	}
	k, err := r.supplied(f.Kernel)
	if err == nil && f.Inputs != nil {
		if err = unless(len(f.Inputs) > 0 && repeated(f.Inputs) == "", "the inputs are %q", f.Inputs); err == nil {
			k, err = k.Bind(f.Inputs)
		}
	}
	if err != nil {
		return nil, err
	}
	p := newGaussian(k, names...)
	p.inputs, p.way, p.inducing.count = f.Inputs, f.Solution, f.InducingCount
	if f.InducingAt != 0 {
		if p.inducing.at, err = r.table(f.InducingAt); err != nil {
			return nil, err
		}
	}
	for o, each := range f.Outputs {
		p.model.scales[o] = float64(each.Scale)
		if p.means[o], err = r.mean(each); err != nil {
			return nil, err
		}
	}
	for _, n := range f.Noises {
		level := noiseLevel{Param: gram.Param{Name: n.Name, Role: noise, Value: float64(n.Value), Power: 2, Stated: !n.Default}}
		if n.Precision {
			level.Power = -1
		}
		if level.channel, err = n.in(p); err != nil {
			return nil, err
		}
		p.model.noises = append(p.model.noises, level)
	}
	copy(p.model.corr, f.Correlations)
	p.model.couple()
	if err := admitsAll(p.model.params()); err != nil {
		return nil, err
	}
	return p, p.model.check()
}

func (r *reader) mean(f outputFile) (mean, error) {
	switch {
	case f.MeanFunction < 0 || !condition.Finite(float64(f.Mean)):
		return mean{}, fmt.Errorf("%q has no mean", f.Name)
	case f.MeanFunction > len(r.meanFunctions):
		return mean{}, unusable{fmt.Errorf("the mean of %q is a Go function, which no file can hold: supply it again, as in gp.Load(path, gp.Mean(f))", f.Name)}
	case f.MeanFunction > 0:
		return mean{function: r.meanFunctions[f.MeanFunction-1]}, nil
	}
	return mean{constant: float64(f.Mean)}, nil
}

func (f channelFile) in(p *gaussian) (gram.Channel, error) {
	return p.channelOf(Observations{output: f.Of, slope: f.Slope})
}

func (r *reader) points(p *gaussian, f pointsFile) (x *table.Table, at gram.Points, err error) {
	c, err := f.in(p)
	if err == nil {
		x, err = r.table(f.X)
	}
	if err == nil {
		err = unless(len(x.Names()) == len(p.inputs), "table %d does not have the inputs %q", f.X, p.inputs)
	}
	if err == nil {
		at, err = gram.Read(x, p.inputs, c)
	}
	return x, at, err
}

// observations gives p its data, and checks by them that its Go functions are the ones that it was saved with.
func (r *reader) observations(p *gaussian, f modelFile) error {
	for _, b := range f.Observations {
		d, err := r.batch(p, b)
		if err != nil {
			return err
		}
		p.data = p.data.append(d)
	}
	last := 0
	for _, c := range f.Censored {
		if c.Row <= last || c.Row > p.data.len() || c.Doubt < 0 {
			return fmt.Errorf("row %d cannot be on a limit", c.Row)
		}
		side := 1.0
		if last = c.Row; c.Above {
			side = -1
		}
		p.data.beyond = append(p.data.beyond, censoring{c.Row - 1, float64(c.Limit), side, c.Doubt})
	}
	if !alike(p.kernelCheck(), f.KernelCheck, floats.Norm(f.KernelCheck, 2)) {
		return unusable{errors.New("the kernel's function gives other covariances than the one that the process was saved with")}
	}
	return nil
}

// alike reports whether two lists agree far beyond rounding, for numbers of some size.
func alike(a, b []float64, size float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= 1e-6*size })
}

func (r *reader) batch(p *gaussian, f batchFile) (*data, error) {
	x, points, err := r.points(p, f.pointsFile)
	if err != nil {
		return nil, err
	}
	n, c := x.Len(), points.Channel(0)
	d := &data{points: points, y: f.Y, residual: f.Residuals, level: slices.Repeat([]int{f.Noise - 1}, n), variance: f.Variances, batches: []batch{{x: x}}}
	if d.residual == nil {
		d.residual = p.lessConstant(d.y, c)
	}
	if d.variance == nil {
		d.variance = make([]float64, n)
	}
	for _, values := range [][]float64{d.y, d.residual, d.variance} {
		if len(values) != n || gram.NotFinite(values) >= 0 {
			return nil, fmt.Errorf("the observations at table %d lack a finite number for each of its %d rows", f.X, n)
		}
	}
	if f.Noise < 0 || f.Noise > len(p.model.noises) || slices.Min(d.variance) < 0 || f.NoiseCov != nil && len(f.NoiseCov) != n*(n+1)/2 {
		return nil, fmt.Errorf("the noise of the observations at table %d does not suit them", f.X)
	}
	if rest := f.NoiseCov; rest != nil {
		cov := linalg.NewMatrix(n, n)
		for i := range n {
			for j := i; j < n; j, rest = j+1, rest[1:] {
				cov.Set(i, j, rest[0])
				cov.Set(j, i, rest[0])
			}
		}
		d.batches[0].cov = cov
	}
	if m := p.means[c.Output]; c.Slope == gram.Level { // a function's slope is only found roughly
		y := make([]float64, n)
		err := m.at(y, points, p.model.kernel)
		if floats.Add(y, d.residual); err != nil || !alike(y, d.y, floats.Norm(d.y, math.Inf(1))+floats.Norm(d.residual, math.Inf(1))) {
			return nil, unusable{fmt.Errorf("the mean of %q has other values than the one that the process was saved with", p.nameOf(c))}
		}
	}
	return d, nil
}

// solved returns p conditioned on the data that it holds, in the stages in which it first was.
func (r *reader) solved(ctx context.Context, p *gaussian, f modelFile) (*gaussian, error) {
	q, size := *p, 0
	if q.post, q.held = nil, new(heldOut); p.chosen() == byCholesky {
		size = p.data.len()
	} else if p.chosen() == byInducing {
		s := new(sparse)
		for _, each := range f.Inducing {
			_, z, err := r.points(p, each)
			if err != nil {
				return nil, err
			}
			s.z = s.z.Append(z)
		}
		if q.post, size = s, s.z.Len(); size == 0 {
			return nil, errors.New("it lacks its inducing points")
		}
	}
	if err := r.reserve(float64(size)*float64(size) + float64(p.data.len())); err != nil {
		return nil, err
	}
	for count := 1; count <= len(f.Observations); count++ {
		if count < len(f.Observations) && !f.Observations[count].Later {
			continue
		}
		var err error
		q.data = p.data.first(count)
		if _, ok := q.post.(*sparse); ok {
			q.post, err = q.infer(ctx, q.post)
		} else {
			q.post, err = q.continuing(ctx, q.post)
		}
		if err != nil {
			return nil, err
		}
	}
	return &q, nil
}

// record returns what notes and tables need of a search among the first of some parameters.
func (f *searchFile) record(params []gram.Param) (*record, error) {
	if f == nil {
		return nil, nil
	}
	bad := errors.New("the record of the search does not agree with the parameters")
	if len(f.Parameters) > len(params) || len(f.Paths) == 0 {
		return nil, bad
	}
	r := &record{space: new(space)}
	if f.Prior {
		r.prior = new(hyperprior) // after a search it only matters that there was one
	}
	for i, b := range f.Parameters {
		v := variable{Param: params[i], lower: float64(b.Lower), upper: float64(b.Upper), fixed: b.Fixed, bounded: b.Bounded}
		if v.Name = cmp.Or(b.Name, v.Name); !v.fixed {
			r.free = append(r.free, i)
		}
		r.vars = append(r.vars, v)
	}
	for _, path := range f.Paths {
		if len(path) == 0 || slices.ContainsFunc(path, func(step saved.Floats) bool { return len(step) != len(r.vars)+1 }) {
			return nil, bad
		}
		c := climb{converged: f.Converged}
		for _, step := range path {
			c.path = append(c.path, step)
		}
		r.climbs = append(r.climbs, c)
	}
	return r, nil
}
