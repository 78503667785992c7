package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
)

// maxAnswers is as many as there are colours that are easy to tell apart.
const maxAnswers = 6

// drawAnswers shows each free variable against the first one demanded, or the
// variables named against each other.
func (s *subject) drawAnswers(a *gmr.Answers) (chart.Chart, error) {
	names, err := s.among(a.Mixture().Names())
	if err != nil {
		return chart.Chart{}, err
	}
	target, free := "", slices.Clone(names)
	for _, d := range a.Demands() {
		if name, low, high, ok := d.Range(); ok && (low == high || target == "") {
			target = cmp.Or(target, name)
			free = slices.DeleteFunc(free, func(n string) bool { return n == name })
		}
	}
	var c chart.Chart
	switch {
	case len(names) == 1 && (target == "" || target == names[0]):
		return c, errors.New("answers need two variables to be drawn against each other")
	case len(s.names) == 2 || (target == "" && len(names) == 2):
		c = chart.Single(panelOf(names[0], names[1]))
	default:
		if target == "" || len(free) == 0 {
			target, free = names[len(names)-1], names[:len(names)-1]
		}
		var panels []*chart.Panel
		for _, name := range free[:min(len(free), maxSlices)] {
			panels = append(panels, panelOf(name, target))
		}
		if len(free) == 2 {
			panels = append(panels, panelOf(free[0], free[1]))
		}
		c = chart.Grid(panelsAcross(len(panels)), panels...)
	}
	for _, p := range c.Panels() {
		s.addAnswers(p, a)
	}
	c.Notes = []string{"The bars hold 95% of each answer."}
	if a.Len() > maxAnswers {
		c.Notes = append(c.Notes, fmt.Sprintf("The %d heaviest of %d answers.", maxAnswers, a.Len()))
	}
	return c, nil
}

func (s *subject) addAnswers(p *chart.Panel, a *gmr.Answers) {
	x, y := p.X.Label, p.Y.Label
	if data := a.Mixture().Data(); data != nil && !s.noData {
		p.Add(chart.Points{X: data.View(x), Y: data.View(y)}, chart.Style{Color: chart.Grey, Opacity: 0.5}, "data")
	}
	for _, d := range a.Demands() {
		if name, low, high, ok := d.Range(); ok && (name == x || name == y) {
			p.Add(chart.Rule{Vertical: name == x, From: low, To: high}, guideStyle, d.String())
		}
	}
	answers := a.All()[:min(a.Len(), maxAnswers)]
	for k, answer := range answers {
		style := s.tint(chart.Style{Series: k + 1, Size: 1.6})
		atX, atY := answer.Values[x], answer.Values[y]
		bars := chart.Line{X: []float64{answer.Low[x], answer.High[x], atX, atX}, Y: []float64{atY, atY, answer.Low[y], answer.High[y]}, Breaks: []int{2}}
		p.Add(bars, style, "")
		label := fmt.Sprintf("answer %d (%s)", k, share(answer.Weight))
		if style.Size, style.Marker = 4, chart.Diamond; answer.Outside {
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
		case !finite(c.Score):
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
	sorted := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) })
	if slices.Sort(sorted); len(sorted) == 0 {
		return 0
	}
	return sorted[int(share*float64(len(sorted)-1))]
}
