package gp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
)

// design is all that is chosen before the parameters are.
type design struct {
	kernel  gram.Kernel
	frame   *frame
	samples []sample // one for each target
	links   []link
	expect  *expectation // nil for no prior
}

// trial is a design with its most probable parameters.
type trial struct {
	design
	*gaussian
	height float64 // the log of their posterior density, up to a constant; comparable for the same values
}

// effort is how hard a trial looks for its parameters.
type effort struct {
	from      *gaussian // where to start, or nil
	restarts  int
	tolerance float64
}

// observed returns the design's prior, holding its rows but not yet conditioned on them.
func (st *study) observed(d design) (_ *gaussian, inputs []framed, err error) {
	var names []string
	var obs []Observations
	var centres []float64
	held := 0
	for o, rows := range d.samples {
		x, err := d.frame.read(rows.x, held)
		if err != nil {
			return nil, nil, err
		}
		z := make([]float64, len(rows.y))
		for i, y := range rows.y {
			z[i] = d.links[o].at(y)
		}
		onLimits := d.links[o].onLimits(rows.y)
		if !worthCensoring(len(onLimits), len(z)) || rows.sds != nil || st.varying || rows.isLevel() {
			onLimits = nil
		}
		normal := beneath(z, onLimits)
		each := Observe(x.x, z).Of(rows.name)
		if each.noise.sds = rows.sds; rows.sds == nil {
			each = each.NoiseSD(cmp.Or(normal.Sigma, 1))
			each.noise.level.Stated = false
		}
		each = each.censored(onLimits, func(int) distuv.Normal { return normal })
		names, obs, inputs, centres, held = append(names, rows.name), append(obs, each), append(inputs, x), append(centres, normal.Mu), held+len(z)
	}
	p := newGaussian(d.kernel.Nominal(d.frame.labels()...), names...)
	for o, centre := range centres {
		p.means[o].constant = centre
	}
	p = p.configured(st.settings)
	if p.inducing.at != nil {
		z, err := d.frame.read(p.inducing.at, held)
		if p.inducing.at = z.x; err != nil {
			return nil, nil, fmt.Errorf("the inducing points: %w", err)
		}
	}
	if p, err = p.holding(obs); err != nil {
		return nil, nil, err
	}
	centre, _, _ := p.data.measure()
	p.model.kernel.Centre(centre)
	p.settleWay()
	return p, inputs, nil
}

// try finds the most probable parameters of a design.
func (st *study) try(d design, e effort) (*trial, error) {
	p, inputs, err := st.observed(d)
	if err != nil {
		return nil, err
	}
	s, vars, ctx := *st.settings, suitable(p.model, p.data), st.task.Context()
	s.from, s.restarts, s.tolerance, s.expect, s.tied = e.from, e.restarts, e.tolerance, d.expect, st.kernel.IsZero()
	if p, err = p.optimize(st.task, vars, &s); err != nil {
		return nil, err
	}
	q, err := p.weighingDoubts(ctx, inputs)
	if s.from, s.restarts = p, 0; err == nil && q != p {
		p, err = q.optimize(st.task, vars, &s)
	}
	if err != nil {
		return nil, err
	}
	var gain float64
	if !p.isLong() { // whose search has counted it
		_, gain, err = p.sweep(ctx)
	}
	t, first := &trial{d, p, p.search.climbs[0].height + gain}, 0
	for o, rows := range d.samples { // a link keeps the density of all the values, but these have none
		for i, y := range rows.y {
			if p.data.censored(first + i) {
				t.height -= math.Log(d.links[o].slope(y))
			}
		}
		first += len(rows.y)
	}
	return t, err
}

// weighingDoubts returns p with what gaps and limits leave in doubt, or p itself if there are
// none. That depends on the function, so it is weighed once the parameters are known.
func (p *gaussian) weighingDoubts(ctx context.Context, inputs []framed) (*gaussian, error) {
	q, err := p.doubting(ctx, inputs)
	if err != nil || q.isLong() { // whose search weighs the limits
		return q, err
	}
	return q.censor(ctx)
}

// level returns the model of a target that is the same in every row. Such values
// say nothing of how large a change could be, so their own size stands for it.
func (st *study) level(d design) (*trial, error) {
	rows := &d.samples[0]
	rows.notes = append(slices.Clip(rows.notes), fmt.Sprintf(
		"%q is %g in every row that was fitted, so the model only says that it may be anything away from them.", rows.name, rows.y[0]))
	p, _, err := st.observed(d)
	if err != nil {
		return nil, err
	}
	size, vars := cmp.Or(math.Abs(rows.y[0]), 1), suitable(p.model, p.data)
	values := make([]float64, len(vars))
	for i, v := range vars {
		switch values[i] = v.Typical; v.Role {
		case noise:
			values[i] = size * 0.03
		case gram.Length:
			values[i] = v.at(0.5 * math.Log(float64(v.Among)))
		case gram.Amplitude, gram.Slope:
			values[i] *= math.Pow(size, v.rate)
		}
	}
	p.model.set(values)
	p, err = p.on(st.task.Context(), p.data)
	return &trial{design: d, gaussian: p}, err
}

// plainFrame returns the frame that warps no input.
func (st *study) plainFrame() *frame {
	f := &frame{donors: st.used.Rows(scatter(st.used.Len(), donorRows, 0)...)}
	for _, c := range st.schema.Columns {
		a := axis{Column: c}
		if st.choosesScales() {
			a.reach = trendReach
		}
		f.axes = append(f.axes, a)
	}
	return f
}

// plainLink returns the link that has only the limits of some values.
func (st *study) plainLink(rows sample) link {
	l, y := direct, rows.y
	if st.limits != nil {
		return *st.limits
	} else if st.plain {
		return l
	}
	if slices.Max(y) > 0 {
		l.lower, l.upper = schema.Limits(rows.name, y)
	} else if lower, _ := schema.Limits(rows.name, negated(y)); lower == 0 {
		l.upper = 0
	}
	return l
}

func negated(values []float64) []float64 {
	other := make([]float64, len(values))
	for i, v := range values {
		other[i] = -v
	}
	return other
}
