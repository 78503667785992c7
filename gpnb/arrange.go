package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/chart"
)

// maxPanels is as many as a pair plot of ten columns has.
const maxPanels = 100

// Stack puts figures one above another. Axes that have the same label share
// their range, and all share one legend.
func Stack(figures ...*Figure) *Figure { return arrange(figures, above) }

// Row puts figures side by side, sharing axes and legend as [Stack] does.
func Row(figures ...*Figure) *Figure { return arrange(figures, beside) }

func above(a, b chart.Chart) chart.Chart {
	a.Rows, a.Notes = append(a.Rows, b.Rows...), append(a.Notes, b.Notes...)
	return a
}

func beside(a, b chart.Chart) chart.Chart {
	columns := 0
	for _, row := range a.Rows {
		columns = max(columns, len(row))
	}
	for i, row := range b.Rows {
		if i == len(a.Rows) {
			a.Rows = append(a.Rows, make([]*chart.Panel, columns))
		}
		a.Rows[i] = append(a.Rows[i], row...)
	}
	for i := len(b.Rows); i < len(a.Rows); i++ {
		a.Rows[i] = append(a.Rows[i], make([]*chart.Panel, len(b.Rows[0]))...)
	}
	a.Notes = append(a.Notes, b.Notes...)
	return a
}

func arrange(figures []*Figure, join func(a, b chart.Chart) chart.Chart) *Figure {
	if len(figures) == 0 {
		return failed(errors.New("gpnb: there are no figures to arrange"))
	}
	var all chart.Chart
	for _, f := range figures {
		if err := f.Err(); err != nil {
			return failed(err)
		}
		c := f.chart.Clone()
		if first := c.Panels()[0]; c.Title != "" && first.Title != "" {
			first.Title = c.Title + ": " + first.Title
		} else {
			first.Title = cmp.Or(c.Title, first.Title)
		}
		if all = join(all, c); len(all.Panels()) > maxPanels {
			return failed(fmt.Errorf("gpnb: a figure has at most %d panels", maxPanels))
		}
	}
	return &Figure{chart: all}
}

// overlay draws top over base, changing both. Panels pair off in order; a single
// panel goes on each of the other's that has its axes.
func overlay(base, top chart.Chart) (chart.Chart, error) {
	if len(base.Rows) == 0 {
		return top, nil
	}
	recolor(top, base)
	under, over := base.Panels(), top.Panels()
	if len(under) == 1 && len(over) > 1 {
		base.Rows, under, over = top.Rows, over, under
	}
	matched := 0
	for i, p := range under {
		if len(over) == len(under) {
			overlayPanel(p, over[i])
			matched++
		} else if len(over) == 1 && fits(p.X, over[0].X) && fits(p.Y, over[0].Y) {
			overlayPanel(p, over[0])
			matched++
		}
	}
	if matched == 0 {
		return base, fmt.Errorf("a figure of %d panels has no place for one of %d with other axes; use Stack or Row", len(under), len(over))
	}
	base.Title, base.Notes = cmp.Or(base.Title, top.Title), append(base.Notes, top.Notes...)
	base.Width, base.Height = cmp.Or(base.Width, top.Width), cmp.Or(base.Height, top.Height)
	return base, nil
}

func fits(base, top chart.Axis) bool { return top.Label == "" || top.Label == base.Label }

// overlayPanel loses no name: where the axes have different ones, that of x is
// added to the label and that of y goes to the legend.
func overlayPanel(p, q *chart.Panel) {
	if p.X.Label != "" && !fits(p.X, q.X) && !slices.Contains(strings.Split(p.X.Label, ", "), q.X.Label) {
		p.X.Label += ", " + q.X.Label
	}
	if p.Y.Label != "" && !fits(p.Y, q.Y) && len(q.Layers) == 1 {
		q.Layers[0].Label = cmp.Or(q.Layers[0].Label, q.Y.Label)
	}
	p.Overlay(q)
}

// recolor moves top's series on to colours that base has not used. Black dots
// and bars are the data, so a second, different set of them counts as a series.
func recolor(top, base chart.Chart) {
	var data []chart.Shape
	isData := func(l chart.Layer) bool {
		_, points := l.Shape.(chart.Points)
		_, bars := l.Shape.(chart.Bars)
		return (points || bars) && l.Style == chart.Style{}
	}
	for _, p := range base.Panels() {
		for _, l := range p.Layers {
			if isData(l) {
				data = append(data, l.Shape)
			}
		}
	}
	used := base.SeriesUsed()
	for _, p := range top.Panels() {
		for i, l := range p.Layers {
			same := func(s chart.Shape) bool { return reflect.DeepEqual(s, l.Shape) }
			if l.Style.Series > 0 {
				p.Layers[i].Style.Series += used
			} else if isData(l) && len(data) > 0 && !slices.ContainsFunc(data, same) {
				p.Layers[i].Style.Series = used + 1
			}
		}
	}
}
