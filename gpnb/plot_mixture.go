package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/gauss"
	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// gaussians is what the pictures of a mixture and of a normal distribution need of them.
type gaussians struct {
	names      []string
	components []gmr.Component
	data       *table.Table    // may be nil
	later      []gmr.Component // the components once something is given; may be nil
	groups     []group         // the data's rows by component; may be nil
}

func (s *subject) among(all []string) ([]string, error) {
	for _, name := range s.names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("there is no %q among %q", name, all)
		}
	}
	if s.names != nil {
		return s.names, nil
	}
	return all, nil
}

func (s *subject) drawNormal(n *gauss.Normal) (chart.Chart, error) {
	g := gaussians{names: n.Names(), components: []gmr.Component{{Weight: 1, Mean: n.Mean(), Cov: n.Cov()}}, data: s.at}
	if s.given == nil {
		return s.drawGaussians(g)
	}
	given, err := n.Given(s.given)
	if err != nil {
		return chart.Chart{}, err
	}
	return s.withConditional(g, given)
}

func (s *subject) drawMixture(m *gmr.Mixture) (chart.Chart, error) {
	if s.at != nil && s.names == nil && s.at.Check(m.Names()...) != nil {
		return s.drawOverGrid(m)
	}
	g := gaussians{names: m.Names(), components: m.Components(), data: cmp.Or(s.at, m.Data())}
	if m.Conditions() != nil {
		g.data = s.at
	}
	g.groups = groupsByComponent(m, g.data)
	if s.given != nil {
		given, err := m.Given(s.given)
		if err != nil {
			return chart.Chart{}, err
		}
		g.later = given.Components()
		return s.withConditional(g, given)
	}
	c, err := s.drawGaussians(g)
	if err != nil {
		return c, err
	}
	if panels := c.Panels(); len(panels) == 1 && panels[0].Y.FromZero && len(g.components) > 1 && g.data == nil && s.label == "" {
		err = addMeanAndModes(panels[0], m)
	}
	if v := m.Conditions(); len(v) > 0 && s.label == "" {
		c = entitled(c, "given "+valuesText(v))
		if m.Outside() {
			c.Notes = append(c.Notes, "What is given lies outside the data.")
		}
	}
	return c, err
}

// entitled puts a heading on a lone panel, or over several.
func entitled(c chart.Chart, title string) chart.Chart {
	if panels := c.Panels(); len(panels) == 1 {
		panels[0].Title = title
	} else {
		c.Title = title
	}
	return c
}

// drawOverGrid shows the regression of the other variables on those of the grid.
func (s *subject) drawOverGrid(m *gmr.Mixture) (chart.Chart, error) {
	at := s.at
	for _, name := range slices.Sorted(maps.Keys(s.given)) {
		at = at.With(name, s.given[name])
	}
	pred, err := m.Predict(at, slices.DeleteFunc(m.Names(), at.Has)...)
	if err != nil {
		return chart.Chart{}, err
	}
	c, err := s.drawRegression(pred)
	if s.given != nil {
		c.Notes = append(c.Notes, "At "+valuesText(s.given)+".")
	}
	return c, err
}

// groupsByComponent returns nil if the rows cannot be assigned, as when some are incomplete.
func groupsByComponent(m *gmr.Mixture, data *table.Table) []group {
	if data == nil || len(m.Components()) == 1 || len(m.Components()) > maxGroups {
		return nil
	}
	assigned, err := m.Assign(data)
	if err != nil {
		return nil
	}
	groups := slices.Repeat([]group{{rows: []int{}}}, len(m.Components()))
	for row, k := range assigned {
		groups[k].rows = append(groups[k].rows, row)
	}
	return groups
}

func valuesText(v map[string]float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(v)) {
		parts = append(parts, name+" = "+number(v[name], 4))
	}
	return strings.Join(parts, ", ")
}

// withConditional shows, for two variables, where the joint distribution is cut
// beside what is left; and for more, only what is left.
func (s *subject) withConditional(joint gaussians, conditional any) (chart.Chart, error) {
	rest := *s
	rest.value, rest.given, rest.at = conditional, nil, nil
	right, err := rest.draw()
	if err != nil || len(s.given) == 0 {
		return right, err
	}
	right = entitled(right, "given "+valuesText(s.given))
	if len(joint.names) != 2 {
		return right, nil
	}
	both := *s
	both.names, both.ends = nil, nil
	left, err := both.drawGaussians(joint)
	if err != nil {
		return left, err
	}
	for name, v := range s.given {
		left.Panels()[0].Add(chart.Rule{Vertical: name == joint.names[0], From: v, To: v}, chart.Style{Size: 1.5}, "")
	}
	left.Panels()[0].Title = "joint"
	// The density's axis keeps the joint range, so that the narrowing shows.
	free := right.Panels()[0]
	for i, l := range free.Layers {
		if joint.later != nil && l.Style.Series > 0 {
			free.Layers[i].Label = "" // the joint's entries give both weights
		}
	}
	low, high := joint.reach(slices.Index(joint.names, free.X.Label))
	free.Add(chart.Room{X: []float64{low, high}}, chart.Style{}, "")
	return beside(left, right), nil
}

func (s *subject) drawGaussians(g gaussians) (chart.Chart, error) {
	names, err := s.among(g.names)
	if s.noData {
		g.data = nil
	}
	if err == nil && g.data != nil {
		err = g.data.Check(names...)
	}
	switch {
	case err != nil:
		return chart.Chart{}, err
	case len(names) == 0:
		return chart.Chart{}, errors.New("no variable is left to draw")
	case len(names) == 1:
		p := densityPanel(names[0])
		x, err := s.span(0, 1, curvePoints)
		s.addDensity(p, g, names[0], x)
		return chart.Single(p), err
	case len(names) == 2:
		p := panelOf(names[0], names[1])
		s.addEllipses(p, g, names[0], names[1], 0.5, s.level)
		c := chart.Single(p)
		c.Notes = ellipseNote(0.5, s.level)
		return c, nil
	}
	if len(names) > 4 {
		g.groups = nil // in such small panels, coloured points would hide the ellipses
	}
	c := pairPlot(names, func(p *chart.Panel, x, y string) {
		if y == "" {
			s.addDensity(p, g, x, nil)
		} else {
			s.addEllipses(p, g, x, y, s.level)
		}
	})
	c.Notes = append(c.Notes, ellipseNote(s.level)...)
	return c, nil
}

// ellipseNote reads the same for one Gaussian and for several, so that a row of both has one note.
func ellipseNote(levels ...float64) []string {
	var shares []string
	for _, level := range levels {
		if level > 0 {
			shares = append(shares, options{level: level}.percent())
		}
	}
	if shares == nil {
		return nil
	}
	return []string{"The ellipses hold " + strings.Join(shares, " and ") + " of their Gaussian's probability."}
}

// negligible is the weight below which a component is not drawn.
const negligible = 1e-3

// look returns the style and label of a component.
func (s *subject) look(g gaussians, k int) (chart.Style, string) {
	style, label := s.style(chart.Style{Series: k + 1}), s.label
	if len(g.components) > 1 && (s.label == "" || s.color == nil) {
		weight := share(g.components[k].Weight)
		if g.later != nil {
			weight += " → " + share(g.later[k].Weight)
		}
		label = fmt.Sprintf("component %d (%s)", k, weight)
	}
	return style, label
}

// share writes a weight as a percentage.
func share(weight float64) string {
	switch {
	case weight < negligible:
		return "<0.1%"
	case weight < 0.0095 || (weight > 0.995 && weight < 0.9995):
		return fmt.Sprintf("%.1f%%", 100*weight)
	}
	return fmt.Sprintf("%.0f%%", 100*weight)
}

func (s *subject) addEllipses(p *chart.Panel, g gaussians, xName, yName string, levels ...float64) {
	i, j := slices.Index(g.names, xName), slices.Index(g.names, yName)
	for k, c := range g.components {
		style, label := s.look(g, k)
		for n, level := range levels {
			if level == 0 || c.Weight < negligible {
				continue
			}
			r := math.Sqrt(-2 * math.Log1p(-level)) // χ² with two degrees of freedom
			e := chart.Ellipse(c.Mean[i], c.Mean[j], c.Cov.At(i, i), c.Cov.At(j, j), c.Cov.At(i, j), r)
			if len(levels) > 1 {
				e.Tint = 0.08
			}
			if n > 0 || len(levels) == 1 {
				style.Size = cmp.Or(style.Size, 1.1)
			}
			p.Add(e, style, label)
			label = ""
		}
	}
	if g.data == nil {
		return
	}
	x, y := g.data.View(xName), g.data.View(yName)
	if g.groups == nil {
		style := chart.Style{}
		if len(levels) == 1 {
			style.Color = chart.Grey
		}
		p.Add(chart.Points{X: x, Y: y}, style, "data")
	}
	for k, group := range g.groups {
		p.Add(chart.Points{X: pick(x, group.rows), Y: pick(y, group.rows), Among: len(x)}, s.tint(chart.Style{Series: k + 1}), "")
	}
}
