package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Beyond these a figure can no longer be read.
const maxPairColumns, maxGroups, maxSeries = 10, 9, 200

func (s *subject) drawTable(t *table.Table) (chart.Chart, error) {
	names, groupBy, err := s.columnsOf(t)
	switch {
	case err != nil:
		return chart.Chart{}, err
	case s.ys != nil:
		return s.drawSeries(names[0], t.View(names[0]), nil, s.ys)
	case s.form == asHistogram || len(names) == 1:
		return s.drawHistograms(t, names)
	}
	if c, ok := s.drawOverPanels(t); ok {
		return c, nil
	}
	groups := groupsOf(t, groupBy)
	if s.form == usualForm && groupBy == "" && isGrid(t.View(names[0])) && len(names) <= maxGroups {
		s.form = asLine
	}
	switch {
	case len(names) > 2 && s.form == usualForm:
		return pairPlot(names, func(p *chart.Panel, x, y string) {
			if y == "" {
				bars, _ := histogram(t.View(x), 0)
				p.Add(bars, chart.Style{}, "")
			} else {
				s.addGroups(p, t.View(x), t.View(y), groups)
			}
		}), nil
	case len(names) == 2 && groupBy != "":
		p := panelOf(names[0], names[1])
		s.addGroups(p, t.View(names[0]), t.View(names[1]), groups)
		return chart.Single(p), nil
	}
	ys := make([][]float64, len(names)-1)
	for i, name := range names[1:] {
		ys[i] = t.View(name)
	}
	return s.drawSeries(names[0], t.View(names[0]), names[1:], ys)
}

func panelOf(x, y string) *chart.Panel {
	return &chart.Panel{X: chart.Axis{Label: x}, Y: chart.Axis{Label: y}}
}

// columnsOf returns the numeric columns to draw, and a column of labels to colour them by.
func (s *subject) columnsOf(t *table.Table) (numeric []string, groupBy string, err error) {
	names := s.names
	if names == nil {
		names = t.Names()
	}
	for _, name := range names {
		switch {
		case !t.Has(name):
			return nil, "", t.Check(name)
		case t.Kind(name) != table.Label:
			numeric = append(numeric, name)
		case groupBy != "":
		case fewLabels(t.Labels(name)):
			groupBy = name
		case s.names != nil:
			return nil, "", fmt.Errorf("column %q has too many different labels to colour by; at most %d", name, maxGroups)
		}
	}
	if len(numeric) == 0 {
		return nil, "", errors.New("the table has no column of numbers")
	}
	if t.Len() == 0 {
		return nil, "", errors.New("the table has no rows")
	}
	return numeric, groupBy, nil
}

func fewLabels(labels []string) bool {
	seen := map[string]bool{}
	for _, l := range labels {
		if seen[l] = true; len(seen) > maxGroups {
			return false
		}
	}
	return true
}

// isGrid reports whether x rises in many steps, nearly all of one length, as a
// grid or a calendar with a few gaps does.
func isGrid(x []float64) bool {
	if len(x) < 20 {
		return false
	}
	step, uneven := (x[len(x)-1]-x[0])/float64(len(x)-1), 0
	for i := range x[1:] {
		if d := x[i+1] - x[i]; !(d > 0) {
			return false
		} else if math.Abs(d-step) > 0.15*step {
			uneven++
		}
	}
	return uneven <= len(x)/20
}

// drawOverPanels draws a table's rows on each panel so far whose axes name two of its columns.
func (s *subject) drawOverPanels(t *table.Table) (c chart.Chart, ok bool) {
	var panels []*chart.Panel
	for _, under := range s.under.Panels() {
		p := &chart.Panel{}
		if x, y := under.X.Label, under.Y.Label; s.names == nil && s.bars == nil && t.Check(x, y) == nil {
			if s.form == usualForm && s.under.SeriesUsed() == 0 && isGrid(t.View(x)) {
				s.form = asLine // a curve over data; over a model, rows are data
			}
			s.addRows(p, chart.Points{X: t.View(x), Y: t.View(y)}, chart.Style{}, s.label)
			ok = true
		}
		panels = append(panels, p)
	}
	return chart.Grid(1, panels...), ok
}

// group is the rows that share a label; nil rows stands for all.
type group struct {
	label string
	rows  []int
}

func groupsOf(t *table.Table, name string) []group {
	if name == "" {
		return []group{{}}
	}
	var groups []group
	for row, label := range t.Labels(name) {
		label = cmp.Or(label, "missing")
		i := slices.IndexFunc(groups, func(g group) bool { return g.label == label })
		if i < 0 {
			i, groups = len(groups), append(groups, group{label: label})
		}
		groups[i].rows = append(groups[i].rows, row)
	}
	return groups
}

// pick returns the values in some rows; in all, if rows is nil.
func pick(values []float64, rows []int) []float64 {
	if rows == nil {
		return values
	}
	return condition.Take(values, rows)
}

func (s *subject) addGroups(p *chart.Panel, x, y []float64, groups []group) {
	for i, g := range groups {
		if g.rows == nil {
			s.addRows(p, chart.Points{X: x, Y: y}, chart.Style{}, s.label)
		} else {
			s.addRows(p, chart.Points{X: pick(x, g.rows), Y: pick(y, g.rows), Among: len(x)}, chart.Style{Series: i + 1}, g.label)
		}
	}
}

// addRows draws y against x in the form asked for, which is points unless told.
func (s *subject) addRows(p *chart.Panel, points chart.Points, usual chart.Style, label string) {
	if s.form == asLine || s.marker != chart.Dot {
		usual.Series = max(usual.Series, 1)
	}
	style := s.style(usual)
	if s.form == asLine {
		p.Add(chart.Line{X: points.X, Y: points.Y}, style, label)
		if points.YBar == nil {
			return
		}
		label = ""
	}
	style.Marker, style.Size = s.marker, style.Size/2
	p.Add(points, style, label)
}

func (s *subject) drawSlices(x []float64) (chart.Chart, error) {
	if len(x) == 0 {
		return chart.Chart{}, errors.New("the slice is empty")
	}
	if s.ys != nil {
		return s.drawSeries("", x, nil, s.ys)
	}
	if s.form == asHistogram {
		return s.drawHistograms(table.Of("value", x...), []string{"value"})
	}
	return s.drawSeries("", indices(len(x)), nil, [][]float64{x})
}

func indices(n int) []float64 {
	index := make([]float64, n)
	for i := range index {
		index[i] = float64(i)
	}
	return index
}

// drawSeries draws some ys, which may have names, against one x.
func (s *subject) drawSeries(xName string, x []float64, names []string, ys [][]float64) (chart.Chart, error) {
	bars := s.bars
	if len(bars) == 1 {
		bars = slices.Repeat(bars, len(x))
	}
	switch {
	case bars != nil && len(bars) != len(x):
		return chart.Chart{}, fmt.Errorf("there are %d error bars for %d points", len(bars), len(x))
	case len(ys) > maxSeries:
		return chart.Chart{}, fmt.Errorf("%d series are too many for one panel; at most %d", len(ys), maxSeries)
	case s.form == asHistogram:
		return chart.Chart{}, errors.New("a histogram is of one slice; add another with Add")
	case s.form == usualForm && bars == nil && (isGrid(x) || s.dashed):
		s.form = asLine
	}
	p := panelOf(xName, "")
	p.X.Whole = !slices.ContainsFunc(x, func(v float64) bool { return v != math.Round(v) }) && len(x) > 2
	for i, y := range ys {
		if len(y) != len(x) {
			return chart.Chart{}, fmt.Errorf("there are %d values of x but %d of y", len(x), len(y))
		}
		style, label := chart.Style{}, s.label
		switch {
		case len(ys) == 1 && names != nil:
			p.Y.Label = names[0]
		case len(ys) > 1 && names != nil:
			style.Series, label = i+1, names[i]
		case len(ys) > 1 && i > 0:
			style.Series, label = i+1, ""
		case len(ys) > 1:
			style.Series = 1
		}
		s.addRows(p, chart.Points{X: x, Y: y, YBar: bars}, style, label)
	}
	return chart.Single(p), nil
}

// pairPlot lays out every pair of variables under a diagonal of single ones, for
// which fill gets an empty y.
func pairPlot(names []string, fill func(p *chart.Panel, x, y string)) chart.Chart {
	var c chart.Chart
	if len(names) > maxPairColumns {
		c.Notes = []string{fmt.Sprintf("The first %d of %d columns; name others after the thing plotted.", maxPairColumns, len(names))}
		names = names[:maxPairColumns]
	}
	for i, y := range names {
		row := make([]*chart.Panel, len(names))
		for j, x := range names[:i] {
			row[j] = panelOf(x, y)
			fill(row[j], x, y)
		}
		row[i] = &chart.Panel{X: chart.Axis{Label: y}, Y: chart.Axis{Bare: true, FromZero: true}}
		fill(row[i], y, "")
		c.Rows = append(c.Rows, row)
	}
	return c
}

// panelsAcross returns a number of columns that leaves few places empty.
func panelsAcross(n int) int {
	switch {
	case n <= 3:
		return n
	case n == 4:
		return 2
	case n <= 6 || n == 9:
		return 3
	}
	return 4
}
