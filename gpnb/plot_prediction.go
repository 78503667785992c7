package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// layout is how the rows at which something was predicted lie: along a curve,
// over a full grid of two inputs, or neither.
type layout struct {
	names []string // of the columns that vary
	x, y  []float64
	order []int // the rows in rising x, or in the order of a map; nil for scattered rows
}

func layoutOf(at *table.Table) layout {
	var l layout
	for _, name := range at.NumericNames() {
		if low, high := bounds(at.View(name)); low < high {
			l.names = append(l.names, name)
		}
	}
	switch len(l.names) {
	case 1:
		l.x, l.order = at.Col(l.names[0]), make([]int, at.Len())
		floats.ArgsortStable(l.x, l.order)
	case 2:
		xs, ys := at.View(l.names[0]), at.View(l.names[1])
		if l.x, l.y = distinct(xs), distinct(ys); len(l.x)*len(l.y) != at.Len() {
			return l
		}
		order := slices.Repeat([]int{-1}, at.Len())
		for row := range order {
			i, okX := slices.BinarySearch(l.x, xs[row])
			if j, okY := slices.BinarySearch(l.y, ys[row]); okX && okY {
				order[j*len(l.x)+i] = row
			}
		}
		if !slices.Contains(order, -1) {
			l.order = order
		}
	}
	return l
}

func (l layout) isCurve() bool { return len(l.names) == 1 }
func (l layout) isMap() bool   { return len(l.names) == 2 && l.order != nil }

func (l layout) maps(name string, mean, sd []float64) chart.Chart {
	return chart.Grid(2, meanAndSD(l.names[0], l.x, l.names[1], l.y, name, pick(mean, l.order), pick(sd, l.order))...)
}

var errNoRows = errors.New("the prediction has no rows")

func (s *subject) drawPrediction(pred *gp.Prediction) (chart.Chart, error) {
	switch l := layoutOf(pred.X()); {
	case pred.X().Len() == 0:
		return chart.Chart{}, errNoRows
	case l.isCurve():
		p := panelOf(l.names[0], pred.Name())
		s.addPrediction(p, l.x, l.order, pred)
		return chart.Single(p), nil
	case l.isMap():
		return l.maps(pred.Name(), pred.Mean(), pred.SD()), nil
	}
	return chart.Single(s.byRow(pred.Name(), pred.Mean(), pred.SD())), nil
}

// byRow shows predictions at scattered inputs.
func (s *subject) byRow(name string, mean, sd []float64) *chart.Panel {
	p := panelOf("row", name)
	p.X.Whole = true
	p.Add(chart.Points{X: indices(len(mean)), Y: mean, YBar: s.halfWidths(sd)}, s.tint(chart.Style{Series: 1}),
		cmp.Or(s.label, fmt.Sprintf("mean ± %.3g sd", s.z())))
	return p
}

func (o options) halfWidths(sd []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(sd)), o.z(), sd)
}

func (s *subject) drawValidation(v *gp.Validation) chart.Chart {
	return s.againstObserved(v.Name(), "leave-one-out prediction", v.Observed(), v.Mean(), v.SD())
}

// againstObserved shows how good predictions are, and whether their sds are honest.
func (s *subject) againstObserved(name, what string, observed, mean, sd []float64) chart.Chart {
	style, label := s.tint(chart.Style{Series: 1}), cmp.Or(s.label, what)
	points := chart.Points{X: observed, Y: mean}
	if len(mean) <= fewRows && s.level > 0 {
		points.YBar = s.halfWidths(sd)
		label += fmt.Sprintf(" ± %.3g sd", s.z())
	}
	low, high := bounds(slices.Concat(observed, mean))
	fit := panelOf("observed "+name, "predicted "+name)
	fit.Add(points, style, label)
	fit.Add(chart.Line{X: []float64{low, high}, Y: []float64{low, high}}, guideLine, "perfect")

	residuals := floats.SubTo(make([]float64, len(mean)), observed, mean)
	floats.Div(residuals, sd)
	spread := panelOf("predicted "+name, "(observed − predicted) / sd")
	spread.Add(chart.Points{X: mean, Y: residuals}, style, "")
	spread.Add(chart.Rule{}, guideStyle, "")
	if s.level > 0 {
		spread.Add(chart.Rule{From: -s.z(), To: s.z()}, guideStyle, "where "+s.percent()+" should lie")
	}
	return chart.Grid(2, fit, spread)
}

var guideLine = chart.Style{Color: chart.Grey, Dashed: true, Size: 1.2}

// drawRegression gives each output of a mixture's prediction a row of panels.
func (s *subject) drawRegression(pred *gmr.Prediction) (chart.Chart, error) {
	outputs, err := s.among(pred.Outputs())
	if err != nil || pred.Len() == 0 {
		return chart.Chart{}, cmp.Or(err, errNoRows)
	}
	l := layoutOf(pred.Inputs())
	var all chart.Chart
	for _, name := range outputs {
		switch mean, sd := pred.Mean(name), pred.SD(name); {
		case pred.Observed(name) != nil:
			all = above(all, s.againstObserved(name, "mean", pred.Observed(name), mean, sd))
		case l.isCurve():
			all = above(all, chart.Single(s.regressionCurve(pred, l, name)))
		case l.isMap():
			all = above(all, l.maps(name, mean, sd))
		default:
			all = above(all, chart.Single(s.byRow(name, mean, sd)))
		}
	}
	return all, nil
}

func (s *subject) regressionCurve(pred *gmr.Prediction, l layout, name string) *chart.Panel {
	p, style := panelOf(l.names[0], name), chart.Style{Series: 1}
	p.Add(chart.Line{X: l.x, Y: pick(pred.Mean(name), l.order)}, s.style(style), cmp.Or(s.label, "mean"))
	if s.level > 0 {
		low, high := pred.Quantile(name, 0.5-s.level/2), pred.Quantile(name, 0.5+s.level/2)
		style.Opacity = observationOpacity
		p.Add(chart.Band{X: l.x, Low: pick(low, l.order), High: pick(high, l.order)}, s.tint(style), s.percent()+" of new observations")
	}
	if len(pred.Mixture().Components()) > 1 && s.label == "" {
		p.Add(brokenAtJumps(l.x, pick(pred.Mode(name), l.order)), chart.Style{Series: 2, Size: 1.5}, "highest mode")
	}
	if data := pred.Mixture().Data(); data != nil && !s.noData && len(pred.Inputs().Names()) == 1 {
		p.Add(chart.Points{X: data.View(l.names[0]), Y: data.View(name)}, chart.Style{}, "data")
	}
	return p
}

// brokenAtJumps returns a line that does not join the two sides of a jump, as from one mode to another.
func brokenAtJumps(x, y []float64) chart.Line {
	low, high := bounds(y)
	step := func(i int) float64 {
		if i < 1 || i >= len(y) {
			return 0
		}
		return math.Abs(y[i] - y[i-1])
	}
	line := chart.Line{X: x, Y: y}
	for i := range y {
		if len(y) >= 20 && step(i) > (high-low)/25 && step(i) > 5*max(step(i-1), step(i+1)) {
			line.Breaks = append(line.Breaks, i)
		}
	}
	return line
}

// drawExplanation shows how far each observation moved the mean.
func (s *subject) drawExplanation(e *gp.Explanation) chart.Chart {
	p := panelOf("observation", "shift of the mean")
	p.X.Whole = true
	edges := indices(len(e.Shift) + 1)
	floats.AddConst(-0.5, edges)
	p.Add(chart.Bars{Edges: edges, Heights: slices.Clone(e.Shift)}, s.tint(chart.Style{Series: 1}), s.label)
	return chart.Single(p)
}

// drawFilled shows the table, and tells the rows that had gaps from the others.
func (s *subject) drawFilled(f *gmr.Filled) (chart.Chart, error) {
	t := f.Table()
	kinds := slices.Repeat([]string{"complete"}, t.Len())
	for _, row := range f.Cells().View("row") {
		kinds[int(row)] = "filled"
	}
	const column = "complete or filled"
	if s.names == nil {
		s.names = t.NumericNames()
	}
	s.names = append(s.names, column)
	return s.drawTable(t.WithColumns(table.Labels(column, kinds...)).Sort(column))
}
