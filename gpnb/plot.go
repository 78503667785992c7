package gpnb

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gauss"
	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/search"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Plot draws the usual picture of each thing it is given, one over another.
//
// The things are: a process, its observations, prediction or its leave-one-out validation; a
// kernel; a normal distribution; a mixture, its prediction, answers or selection;
// a search; a table; slices of x and y; a matrix; a func of one or two float64;
// a [Mark]; a gonum plotter; and a [Figure].
//
// What follows a thing says more about it:
//
//	Plot(post, table.Grid("x", 0, 6, 200))   // where to evaluate it
//	Plot(math.Sin, 0, 6)                     // or between which ends
//	Plot(d, "age", "strength")               // which columns or variables
//	Plot(mix, gmr.Values{"waiting": 70})     // what is given, or held fixed
//	Plot(post, Paths(0), truth, Dashed())    // any [Option]
//
// An error among the arguments becomes the figure's, and a nil one is skipped, so
// Plot(f.Given(obs)) works.
func Plot(what ...any) *Figure {
	for _, arg := range what {
		if f, ok := arg.(*Figure); ok && f.Err() != nil {
			return failed(f.Err())
		} else if err, ok := arg.(error); ok {
			return failed(err)
		}
	}
	subjects, err := parse(what)
	if err != nil {
		return failed(fmt.Errorf("gpnb: %w", err))
	}
	// A function that was given no range takes that of the others, so it waits for them.
	if slices.ContainsFunc(subjects, func(s *subject) bool { return !s.needsRange() }) {
		for subjects[0].needsRange() {
			subjects = append(subjects[1:], subjects[0])
		}
	}
	processes := 0
	for _, s := range subjects {
		if _, ok := s.value.(*gp.Process); ok {
			processes++
		}
	}
	f := &Figure{}
	for _, s := range subjects {
		s.under, s.compared = f.chart, processes > 1 || f.chart.SeriesUsed() > 0
		top, err := s.draw()
		if err == nil {
			s.markDates(top)
			f.chart, err = overlay(f.chart, top)
		}
		if err != nil {
			return failed(fmt.Errorf("gpnb: cannot plot: %w", err))
		}
	}
	if first, ok := subjects[0].value.(*Figure); ok {
		f.alt = first.alt
	}
	return f
}

func (s *subject) draw() (chart.Chart, error) {
	switch v := s.value.(type) {
	case *Figure:
		return s.drawFigure(v), nil
	case Mark:
		return s.drawMark(v)
	case *table.Table:
		return s.drawTable(v)
	case []float64:
		return s.drawSlices(v)
	case func(float64) float64:
		return s.drawFunction(v)
	case func(float64, float64) float64:
		return s.drawSurface(v)
	case cov.Kernel:
		return s.drawKernel(v)
	case *gp.Process:
		return s.drawProcess(v)
	case gp.Observations:
		return s.drawObservations(v)
	case *gp.Prediction:
		return s.drawPrediction(v)
	case *gp.Validation:
		return s.drawValidation(v), nil
	case *gp.Explanation:
		return s.drawExplanation(v), nil
	case *gmr.Filled:
		return s.drawFilled(v)
	case *gauss.Normal:
		return s.drawNormal(v)
	case *gmr.Mixture:
		return s.drawMixture(v)
	case *gmr.Prediction:
		return s.drawRegression(v)
	case *gmr.Answers:
		return s.drawAnswers(v)
	case *gmr.Selection:
		return s.drawSelection(v), nil
	case *search.Suggestion:
		return s.drawSuggestion(v)
	case conditionalMap:
		return s.drawConditionalMap(v)
	case likelihood:
		return s.drawLikelihood(v)
	case mat.Matrix:
		return s.drawMatrix(v)
	case plot.Plotter:
		return s.drawMark(Mark{shape: chart.Foreign{Plotter: v}})
	}
	return chart.Chart{}, fmt.Errorf("there is no picture of a %T; see the documentation of gpnb.Plot", s.value)
}

// drawFigure applies the options to the figure's main layer: its first labelled one.
func (s *subject) drawFigure(f *Figure) chart.Chart {
	c := f.chart.Clone()
	for _, p := range c.Panels() {
		main := max(0, slices.IndexFunc(p.Layers, func(l chart.Layer) bool { return l.Label != "" }))
		for i, l := range p.Layers {
			if l.Style.Series > 0 || i == main {
				p.Layers[i].Style = s.style(l.Style)
			}
			if i == main && s.label != "" {
				p.Layers[i].Label = s.label
			}
		}
	}
	return c
}

// markDates finds the axes that stand for a column of dates.
func (s *subject) markDates(c chart.Chart) {
	var source *table.Table
	switch v := s.value.(type) {
	case *table.Table:
		source = v
	case *gp.Process:
		source = v.Data().X
	case *gp.Prediction:
		source = v.X()
	case *gmr.Mixture:
		source = v.Data()
	}
	for _, p := range c.Panels() {
		for _, a := range []*chart.Axis{&p.X, &p.Y} {
			for _, t := range []*table.Table{source, s.at} {
				a.Dates = a.Dates || (t != nil && t.Has(a.Label) && t.Kind(a.Label) == table.Date)
			}
		}
	}
}
