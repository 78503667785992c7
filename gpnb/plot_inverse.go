package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
)

// maxAnswers is as many as there are colours that are easy to tell apart.
const maxAnswers = 6

// drawAnswers shows one or two free variables against the first one demanded, more
// of them each over its histogram, and two named ones against each other.
func (s *subject) drawAnswers(a *gmr.Answers) (chart.Chart, error) {
	names, err := s.among(a.Mixture().Names())
	if err != nil {
		return chart.Chart{}, err
	}
	target, free := "", slices.Clone(names)
	var demands []string
	for _, d := range a.Demands() {
		if name, low, high, ok := d.Range(); ok && (low == high || target == "") && s.names == nil {
			target = cmp.Or(target, name)
			free = slices.DeleteFunc(free, func(n string) bool { return n == name })
		}
		demands = append(demands, d.String())
	}
	var panels []*chart.Panel
	notes := []string{"The bars hold 95% of each answer."}
	switch {
	case len(free) == 2 && target == "":
		panels = append(panels, panelOf(free[0], free[1]))
	case len(free) == 1 && target != "":
		panels = append(panels, panelOf(free[0], target))
	case len(free) == 2:
		panels = append(panels, panelOf(free[0], target), panelOf(free[1], target), panelOf(free[0], free[1]))
	default:
		if len(free) == 0 {
			free = names
		}
		for _, name := range free[:min(len(free), maxSlices)] {
			panels = append(panels, &chart.Panel{X: chart.Axis{Label: name}, Y: chart.Axis{Bare: true, Limits: &[2]float64{0, 1}}})
		}
		if len(free) > maxSlices {
			notes = append(notes, fmt.Sprintf("The first %d of %d variables; name others after the answers.", maxSlices, len(free)))
		}
	}
	for _, p := range panels {
		s.addDemandsAndData(p, a)
		s.addAnswers(p, a.All()[:min(a.Len(), maxAnswers)])
	}
	if len(demands) > 1 || panels[0].Y.Bare {
		notes = append(notes, "Demanded: "+strings.Join(demands, "; ")+".")
	}
	if a.Len() > maxAnswers {
		notes = append(notes, fmt.Sprintf("The %d heaviest of %d answers.", maxAnswers, a.Len()))
	}
	c := chart.Grid(panelsAcross(len(panels)), panels...)
	c.Notes = notes
	return c, nil
}

func (s *subject) addDemandsAndData(p *chart.Panel, a *gmr.Answers) {
	x, y := p.X.Label, p.Y.Label
	switch data := a.Mixture().Data(); {
	case data == nil || s.noData:
	case p.Y.Bare:
		bars, _ := histogram(data.View(x), 0)
		_, tallest := bounds(bars.Heights)
		floats.Scale(0.95/tallest, bars.Heights)
		p.Add(bars, backdrop, "data")
	default:
		p.Add(chart.Points{X: data.View(x), Y: data.View(y)}, chart.Style{Color: chart.Grey, Opacity: 0.6}, "data")
	}
	for _, d := range a.Demands() {
		if name, low, high, ok := d.Range(); ok && (name == x || name == y) {
			style := chart.Style{Color: chart.Grey, Size: 0.8} // dashes would stripe the bars over it
			if low != high {
				style.Color, style.Opacity = chart.Orange, 0.15
			}
			p.Add(chart.Rule{Vertical: name == x, From: low, To: high}, style, d.String())
		}
	}
}

// addAnswers gives each answer a lane of its own where there is no y.
func (s *subject) addAnswers(p *chart.Panel, answers []gmr.Answer) {
	x, y := p.X.Label, p.Y.Label
	for k, a := range answers {
		style := s.tint(chart.Style{Series: k + 1, Size: 2})
		atX, atY := a.Values[x], 1-float64(k+1)/float64(len(answers)+1)
		if !p.Y.Bare {
			atY = a.Values[y]
			if a.Low[y] == a.High[y] { // all bars lie on one line, so each is thinner than the one beneath
				style.Size, style.Opacity = vg.Length(min(2+2.5*float64(len(answers)-1-k), 10)), 0.55
			} else {
				p.Add(chart.Line{X: []float64{atX, atX}, Y: []float64{a.Low[y], a.High[y]}}, style, "")
			}
		}
		p.Add(chart.Line{X: []float64{a.Low[x], a.High[x]}, Y: []float64{atY, atY}, Inset: true}, style, "")
		label := fmt.Sprintf("answer %d (%s)", k, share(a.Weight))
		if style.Size, style.Opacity, style.Marker = 4, 1, chart.Diamond; a.Outside {
			style.Marker, label = chart.Cross, label+", outside the data"
		}
		p.Add(chart.Points{X: []float64{atX}, Y: []float64{atY}}, style, label)
	}
}

// drawSelection shows the score against the number of components, for each covariance type.
func (s *subject) drawSelection(sel *gmr.Selection) chart.Chart {
	p := panelOf("components", sel.Criterion())
	p.X.Whole = true
	curves := map[gmr.CovarianceType]chart.Line{}
	var collapsed, chosen chart.Points
	candidates := sel.Candidates()
	slices.SortStableFunc(candidates, func(a, b gmr.Candidate) int { return cmp.Compare(a.Components, b.Components) })
	skipped := 0
	for _, c := range candidates {
		k, curve := float64(c.Components), curves[c.Covariance]
		if c.Chosen {
			chosen.X, chosen.Y = append(chosen.X, k), append(chosen.Y, c.Score)
		}
		switch {
		case !condition.Finite(c.Score):
			skipped++
		case c.Collapsed:
			collapsed.X, collapsed.Y = append(collapsed.X, k), append(collapsed.Y, c.Score)
		default:
			curves[c.Covariance] = chart.Line{X: append(curve.X, k), Y: append(curve.Y, c.Score)}
		}
	}
	for i, t := range []gmr.CovarianceType{gmr.Full, gmr.Tied, gmr.Diagonal, gmr.Spherical} {
		if curve, ok := curves[t]; ok {
			p.Add(curve, s.style(chart.Style{Series: i + 1}), fmt.Sprint(t))
			p.Add(chart.Points{X: curve.X, Y: curve.Y}, s.tint(chart.Style{Series: i + 1, Size: 2.6}), "")
		}
	}
	if collapsed.X != nil {
		p.Add(collapsed, chart.Style{Color: chart.Grey, Marker: chart.Cross}, "collapsed")
	}
	p.Add(chosen, chart.Style{Marker: chart.Ring, Size: 6.5}, "chosen")
	c := chart.Single(p)
	if skipped > 0 {
		c.Notes = []string{fmt.Sprintf("%d of the %d candidates have no score.", skipped, len(candidates))}
	}
	return c
}

// Conditional maps the density of y given x under a mixture: each upright strip
// is one conditional density. Other variables are integrated out.
func Conditional(m *gmr.Mixture, x, y string, options ...Option) *Figure {
	what := []any{conditionalMap{m, x, y}}
	for _, o := range options {
		what = append(what, o)
	}
	return Plot(what...)
}

type conditionalMap struct {
	mixture *gmr.Mixture
	x, y    string
}

func (s *subject) drawConditionalMap(c conditionalMap) (chart.Chart, error) {
	if c.mixture == nil {
		return chart.Chart{}, errors.New("the mixture is nil")
	}
	joint, err := c.mixture.Marginal(c.x, c.y)
	if err != nil {
		return chart.Chart{}, err
	}
	p, g := panelOf(c.x, c.y), gaussians{names: joint.Names(), components: joint.Components()}
	data := c.mixture.Data()
	var lines [2][]float64
	for i, name := range g.names {
		low, high := g.reach(i)
		if data != nil {
			low, high = bounds(data.View(name))
			low, high = low-0.1*(high-low), high+0.1*(high-low)
		}
		lines[i] = evenly(low, high, 240)
	}
	field := chart.Field{X: lines[0], Y: lines[1], Label: "density of " + c.y + " given " + c.x, Ramp: chart.Amounts}
	grid := mapGrid(c.x, field.X, c.y, field.Y)
	marginal, errX := joint.Marginal(c.x)
	field.Z, err = joint.LogDensity(grid)
	if err = cmp.Or(errX, err); err != nil {
		return chart.Chart{}, err
	}
	logX, err := marginal.LogDensity(grid.Head(len(field.X)))
	if err != nil {
		return chart.Chart{}, err
	}
	for i := range field.Z {
		field.Z[i] = math.Exp(field.Z[i] - logX[i%len(logX)])
	}
	field.Range = &[2]float64{0, upperQuantile(field.Z, 0.998)} // one sharp ridge should not bleach the rest
	p.Add(field, chart.Style{}, "")
	if data != nil && !s.noData {
		p.Add(chart.Points{X: data.View(c.x), Y: data.View(c.y)}, chart.Style{Size: 1.6}, "data")
	}
	return chart.Single(p), nil
}

// upperQuantile returns the value below which a share of the finite values lie, or 0 if there are none.
func upperQuantile(values []float64, share float64) float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !condition.Finite(v) })
	if slices.Sort(sorted); len(sorted) == 0 {
		return 0
	}
	return sorted[int(share*float64(len(sorted)-1))]
}
