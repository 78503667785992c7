package gp

import (
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gp/internal/cycles"
	"github.com/gpnb/gpnotes/gpnb/gp/internal/statespace"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/progress"
)

// mostWaves limits the sine waves of a fitted series. Its time goes with their square.
const mostWaves = 16

const daysInYear = 365.2425

// seriesFit chooses the kernel of a series: a trend, quicker changes of up to three
// degrees of smoothness, and the cycles that it shows, each of which may drift.
type seriesFit struct {
	*gaussian // holds the excerpts
	task      *progress.Task
	rules     []rule // of the noise
	dated     bool   // the input is in years
	spacing   float64
	span      float64
	tolerance float64 // of a climb
}

// seriesDraft is a model with every term that may be needed, which is enough to compare scales by.
type seriesDraft struct {
	seriesModel
	fit   seriesFit
	fresh []seriesTerm // those that are no cycles, as they started
	gain  float64      // of the stand-ins for values on a limit
}

// draftSeries fits p's data, whose one input is taken as time. All the
// rows show the cycles, and the excerpts settle the parameters.
func (p *gaussian) draftSeries(task *progress.Task, excerpts []int, dated bool, s *settings) (seriesDraft, error) {
	order, n := statespace.Sort(p.data.points.X.Row(0)), p.data.len()
	times, values := make([]float64, n), make([]float64, n)
	for i := range n {
		times[i], values[i] = p.data.points.X.At(0, order.Row(i)), p.data.residual[order.Row(i)]
	}
	from, to := bulk(times)
	times, values = times[from:to], values[from:to]
	var calendar []float64
	if dated {
		calendar = []float64{1 / daysInYear, 7 / daysInYear}
	}
	found, err := cycles.Find(task.Context(), times, values, mostWaves, calendar...)
	if err != nil {
		return seriesDraft{}, err
	}
	some := *p
	some.data = p.data.take(excerpts)
	f := seriesFit{&some, task, s.rules, dated, cycles.Spacing(times), times[len(times)-1] - times[0], roughly}

	if dated {
		found = withYear(found, f.span, spreadOf(values).sd)
	}

	start := f.start(found, values, false)
	best, err := f.climb(start)
	if err == nil && f.leansOnJagged(best) {
		var smoother seriesModel
		if smoother, err = f.climb(f.start(found, values, true)); err == nil && smoother.height > best.height {
			best = smoother
		}
	}
	if err != nil {
		return seriesDraft{}, err
	}
	gain, err := f.data.byTurns(task.Context(), newSeries(f.data), best.model, func(d *data) (_ *model, err error) {
		f.data = d
		best, err = f.climb(best)
		return best.model, err
	})
	return seriesDraft{best, f, start.terms[:len(start.terms)-len(found)], gain}, err
}

// polished returns the model without what it does not need.
func (d seriesDraft) polished() (seriesModel, error) {
	f, best := d.fit, d.fit.prune(d.seriesModel)
	// Slow changes can pass for a cycle, and the terms that it has left idle take its place only from a fresh start.
	for i := 1; i <= len(best.terms); i++ {
		periodic := slices.DeleteFunc(slices.Clone(best.terms), func(t seriesTerm) bool { return t.cycle.IsZero() })
		if at := len(periodic) - i; at >= 0 && periodOf(periodic[at].cycle)*cycles.Doubtful > f.span {
			without, err := f.climb(f.with(best.model, slices.Concat(d.fresh, periodic[:at], periodic[at+1:])))
			if err != nil {
				return seriesModel{}, err
			}
			without = f.prune(without)
			credited := without
			if !f.dated || periodOf(periodic[at].cycle) != 1 { // a period that was looked for must beat the luck of the search
				credited.height += clearly
			}
			if credited.isAsGoodAs(best) {
				best, i = without, i-1
			}
		}
	}
	// The slow terms' likelihood is so flat that rounding decides the third digit of a rough climb's parameters. That
	// changes no prediction, so it is settled only where the parameters are few; with many it would double the time.
	const few = 20
	if best.model.kernel.Len() <= few {
		f.tolerance = finely / 10
	}
	return f.climb(best)
}

// withYear returns the cycles of a series of a few years with one of exactly a year. So few
// turns show a period roughly, if at all, but dates say where to look. The likelihood decides.
func withYear(found []cycles.Cycle, years, sd float64) []cycles.Cycle {
	last := len(found) - 1
	switch {
	case years < 1.5 || years >= cycles.Doubtful:
	case last < 0 || found[last].Period < 0.8:
		found = append(found, cycles.Cycle{Period: 1, Harmonics: []int{1}, Amplitudes: []float64{sd / 2}})
	case math.Abs(found[last].Period-1)*years < 0.25:
		found[last].Period = 1
	}
	return found
}

// bulk returns the range of ascending times that leaves out a few far ones, such as a
// mistyped date, which would squeeze the others into a corner of the span.
func bulk(times []float64) (from, to int) {
	few := len(times) / 200
	first, last := times[few], times[len(times)-1-few]
	if first == last {
		return 0, len(times)
	}
	from, _ = slices.BinarySearch(times, first-(last-first)/4)
	to, _ = slices.BinarySearch(times, last+(last-first)/4)
	return from, to
}

// leansOnJagged reports whether m needs its roughest term and leaves a smoother one
// idle. That one may just have started too slow to take up what it should.
func (f seriesFit) leansOnJagged(m seriesModel) bool {
	terms := f.prune(m).model.kernel.Terms()
	return slices.Contains(terms, "jagged") && !slices.Contains(terms, "bumpy")
}

// start returns all the terms that may be needed, with values that suit the series.
func (f seriesFit) start(found []cycles.Cycle, values []float64, quickBumps bool) seriesModel {
	variance, steps := math.Pow(spreadOf(values).sd, 2), 0.0
	for i := 1; i < len(values); i++ {
		steps += (values[i] - values[i-1]) * (values[i] - values[i-1]) / float64(2*len(values))
	}
	left := variance
	var periodic []seriesTerm
	for _, c := range found {
		k, params := gram.Cycle(c.Period, c.Harmonics), make([]float64, 0, len(c.Amplitudes)+1)
		for _, a := range c.Amplitudes {
			params, left = append(params, a/math.Sqrt2), left-a*a/2
		}
		k.Set(append(params, c.Period))
		periodic = append(periodic, seriesTerm{"", gram.Radial(gram.Matern12, []float64{3 * f.span}), k, params})
	}
	left = max(left, variance/1000)
	long, short := f.span/8, 8*f.spacing
	middle := math.Sqrt(long * short)
	if quickBumps {
		middle = short
	}
	m := f.with(f.model, append([]seriesTerm{
		{name: "trend", matern: gram.Radial(gram.Matern52, []float64{3 * f.span}).Scale(left).Plus(gram.Radial(gram.Matern32, []float64{f.span}).Scale(left / 3))},
		{name: "smooth", matern: gram.Radial(gram.Matern52, []float64{long}).Scale(left / 3)},
		{name: "bumpy", matern: gram.Radial(gram.Matern32, []float64{middle}).Scale(left / 3)},
		{name: "jagged", matern: gram.Radial(gram.Matern12, []float64{short}).Scale(min(left, steps) / 10)},
	}, periodic...))
	for i := range m.model.noises {
		m.model.noises[i].Value = math.Sqrt(min(left, steps) / 2)
	}
	return m
}

// prune takes from m each drift, and each term but the trend and one more, that the likelihood hardly misses.
func (f seriesFit) prune(m seriesModel) seriesModel {
	s := newSeries(f.data)
	try := func(terms []seriesTerm) bool {
		simpler := f.with(m.model, terms)
		if s.solve(f.task.Context(), simpler.model, f.data) != nil {
			return false
		}
		if simpler.height = s.logLikelihood(); !simpler.isAsGoodAs(m) {
			return false
		}
		m = simpler
		return true
	}
	for i := len(m.terms) - 1; i > 0; i-- {
		if len(m.terms) > 2 && try(slices.Delete(slices.Clone(m.terms), i, i+1)) {
			continue
		}
		if t := m.terms[i]; !t.cycle.IsZero() {
			steady := slices.Clone(m.terms)
			steady[i].matern, steady[i].cycle = gram.Kernel{}, t.cycle.Clone()
			steady[i].cycle.Set(append(slices.Clip(t.sds), periodOf(t.cycle))) // the fitted ones also set how fast it drifts
			try(steady)
		}
	}
	return m
}
