package gp

import (
	"math"
	"slices"
	"strconv"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
)

// seriesTerm is Matérn kernels, a cycle, or their product.
type seriesTerm struct {
	name          string
	matern, cycle gram.Kernel // of a product, the cycle has the amplitudes
	sds           []float64   // of its waves, as the periodogram shows them
}

func (t seriesTerm) kernel() gram.Kernel {
	switch {
	case t.cycle.IsZero():
		return t.matern.Named(t.name)
	case t.matern.IsZero():
		return t.cycle.Named(t.name)
	}
	return t.cycle.Times(t.matern).Named(t.name)
}

// seriesModel is some terms, and how well they fit.
type seriesModel struct {
	terms  []seriesTerm // the first is the trend
	model  *model
	height float64
	search *record
}

func periodOf(cycle gram.Kernel) float64 { return cycle.Params()[cycle.Len()-1].Value }

// forEachParameter is the log likelihood that one must gain to earn its place.
const forEachParameter = 1.5

// isAsGoodAs reports whether m loses less than its fewer parameters explain.
func (m seriesModel) isAsGoodAs(other seriesModel) bool {
	return m.height > other.height-forEachParameter*float64(other.model.kernel.Len()-m.model.kernel.Len())
}

// with returns the model of some terms, with the noise of another.
func (f seriesFit) with(other *model, terms []seriesTerm) seriesModel {
	k, periodic := terms[0].kernel(), 0
	for _, t := range terms[1:] {
		if !t.cycle.IsZero() {
			periodic++
			t.name = "cycle" + strconv.Itoa(periodic)
		}
		k = k.Plus(t.kernel())
	}
	k, _ = k.Bind(f.inputs) // it names no column, so any will do
	return seriesModel{terms: terms, model: other.withKernel(k)}
}

// climb returns m with the parameters that fit best.
func (f seriesFit) climb(m seriesModel) (seriesModel, error) {
	vars := suitable(m.model, f.data)
	// One series shows its slowest changes only once, and their likeliest size is often none, which would make
	// forecasts far too sure. So the trend is never left out, and a flat prior keeps it about as large as the rows allow.
	trend, rest := vars[:m.terms[0].matern.Len()], vars[m.terms[0].matern.Len():]
	for i := range trend {
		if trend[i].fixed = trend[i].Role == gram.Length; !trend[i].fixed {
			trend[i].prior = math.Log
		}
	}
	for _, t := range m.terms[1:] {
		shortest := 2 * f.spacing // anything quicker is noise
		if !t.cycle.IsZero() {
			shortest = periodOf(t.cycle)
			period := &rest[t.cycle.Len()-1]
			if period.fixed = f.dated && period.Value == 1; t.matern.IsZero() {
				period.rate /= 100 // a cycle that cannot drift settles it far more sharply
			}
		}
		if rest = rest[t.kernel().Len()-1:]; !t.matern.IsZero() {
			rest[0].lower = shortest
		}
		rest = rest[1:]
	}
	for i := range vars {
		vars[i].Stated, vars[i].Value = true, min(max(vars[i].Value, vars[i].lower), vars[i].upper)
	}
	for i := range rest { // a jagged term can always stand in for the noise, but no noise at all is unlikely
		rest[i].prior = math.Log
	}
	sp, err := newSpace(m.model, vars, &settings{rules: f.rules})
	if err != nil {
		return seriesModel{}, err
	}
	s := searcher{&gaussian{model: m.model}, sp, f.task}
	c, err := newObjective(sp, m.model, f.data, newSeries(f.data)).climb(f.task.Context(), sp.first(nil, 0), f.tolerance, s.step)
	if err != nil {
		return seriesModel{}, err
	} else if len(c.path) == 0 {
		return seriesModel{}, errNoStart
	}

	values := c.path[len(c.path)-1]
	m = seriesModel{terms: slices.Clone(m.terms), model: s.modelAt(c.end), height: values[len(vars)], search: &record{sp, []climb{c}}}
	for i, t := range m.terms {
		own := values[:t.kernel().Len()]
		if values = values[len(own):]; !t.cycle.IsZero() {
			t.cycle = t.cycle.Clone()
			t.cycle.Set(own)
			own = append([]float64{1}, own[t.cycle.Len():]...)
		}
		if !t.matern.IsZero() {
			t.matern = t.matern.Clone()
			t.matern.Set(own)
		}
		m.terms[i] = t
	}
	return m, nil
}
