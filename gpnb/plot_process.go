package gpnb

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/table"
)

const (
	fewRows       = 50   // so many observations leave room for error bars and sample paths
	maxPathPoints = 600  // sampling costs the cube of this
	maxSlices     = 24   // inputs shown unless others are named
	maxBarRows    = 1000 // beyond this, error bars would hide the points
)

// z returns how many standard deviations either side hold the level's probability.
func (o options) z() float64 { return distuv.UnitNormal.Quantile(0.5 + o.level/2) }

// drawProcess gives each output a row of panels.
func (s *subject) drawProcess(p *gp.Process) (chart.Chart, error) {
	outputs := []*gp.Process{p}
	if p.Name() == "" {
		outputs = nil
		for _, name := range p.Outputs() {
			outputs = append(outputs, p.Output(name))
		}
		s.bandOf = "each output"
	}
	d, err := s.domainOf(p, outputs)
	if err != nil {
		return chart.Chart{}, err
	}
	var all chart.Chart
	for _, output := range outputs {
		draw := s.drawCurves
		if d.asMap {
			draw = s.drawMaps
		}
		c, err := draw(output, d)
		if err != nil {
			return chart.Chart{}, err
		}
		all = above(all, c)
	}
	all.Notes = d.notes()
	return all, nil
}

// domain says where a process is drawn.
type domain struct {
	inputs []string
	along  []string             // the inputs that vary
	asMap  bool                 // two of them together, not each in turn
	points map[string][]float64 // of each input that varies
	held   map[string]float64   // where each input stays while others vary
	chosen map[string]bool      // held where the user said, not at the median
	cut    bool                 // there were too many inputs to vary them all
}

func (s *subject) domainOf(p *gp.Process, outputs []*gp.Process) (*domain, error) {
	d := &domain{inputs: s.inputsOf(p), points: map[string][]float64{}, held: map[string]float64{}, chosen: map[string]bool{}}
	for _, name := range slices.Concat(s.names, slices.Sorted(maps.Keys(s.given))) {
		if !slices.Contains(d.inputs, name) {
			return nil, fmt.Errorf("%q is not an input; the inputs are %q", name, d.inputs)
		}
	}
	if s.at != nil && s.at.Len() == 0 {
		return nil, errors.New("the grid has no rows")
	}
	seen := map[string][]float64{}
	for _, name := range d.inputs {
		for _, output := range outputs {
			if x := output.Data().X; x != nil {
				seen[name] = append(seen[name], x.View(name)...)
			}
		}
		if slices.Sort(seen[name]); len(seen[name]) > 0 {
			d.held[name] = stat.Quantile(0.5, stat.Empirical, seen[name], nil)
		}
		if v, ok := s.given[name]; ok {
			d.held[name], d.chosen[name] = v, true
		} else if s.at != nil && s.at.Check(name) == nil {
			d.points[name] = distinct(s.at.View(name))
			if len(d.points[name]) == 1 {
				d.held[name], d.chosen[name] = d.points[name][0], true
			}
		}
		if !d.chosen[name] && (s.at == nil || len(d.points[name]) > 1) {
			d.along = append(d.along, name)
		}
	}
	if s.names != nil {
		d.along = slices.Compact(slices.Clone(s.names))
	}
	if len(d.along) == 0 {
		return nil, fmt.Errorf("none of the inputs %q varies: the grid needs a column for one, with two values at least", d.inputs)
	}
	d.asMap, d.cut = len(d.along) == 2, len(d.along) > maxSlices && s.names == nil
	if d.cut {
		d.along = d.along[:maxSlices]
	}
	return d, s.choosePoints(d, seen, p.Kernel().Reach())
}

// inputsOf returns the names of a process's inputs. A prior has none of its own.
func (s *subject) inputsOf(p *gp.Process) []string {
	k := p.Kernel()
	switch {
	case p.Inputs() != nil:
		return p.Inputs()
	case s.at != nil:
		return s.at.NumericNames()
	case len(k.Inputs()) > 0:
		return k.Inputs()
	case k.Dim() <= 1:
		return []string{"x"}
	}
	names := make([]string, k.Dim())
	for i := range names {
		names[i] = fmt.Sprint("x", i+1)
	}
	return names
}

// choosePoints covers the grid or the ends given, or else the data, whose values are sorted.
func (s *subject) choosePoints(d *domain, seen map[string][]float64, reach float64) error {
	n, room := curvePoints, 0.08
	if d.asMap {
		n, room = mapPoints, 0.04
	} else if len(d.along) > 1 {
		n, room = mapPoints, 0
	}
	for i, name := range d.along {
		x, err := s.span(i, len(d.along), n)
		switch data := seen[name]; {
		case err != nil:
			return err
		case len(d.points[name]) > 1 && d.asMap:
			x = gridLines(d.points[name])
		case len(d.points[name]) > 1:
			x = d.points[name]
		case x != nil:
		case len(data) == 0:
			x = evenly(0, 3*reach, n)
		case data[0] == data[len(data)-1]:
			x = evenly(data[0]-reach, data[0]+reach, n)
		default:
			if len(d.inputs) == 1 {
				n = max(n, min(2*len(data), 1500)) // much data can pin down fine detail
			}
			margin := room * (data[len(data)-1] - data[0])
			x = evenly(data[0]-margin, data[len(data)-1]+margin, n)
		}
		d.points[name] = x
	}
	return nil
}

// complete adds the inputs that a grid lacks, at their held values.
func (d *domain) complete(grid *table.Table) *table.Table {
	for _, name := range d.inputs {
		if !grid.Has(name) {
			grid = grid.With(name, d.held[name])
		}
	}
	return grid.Select(d.inputs...)
}

// whole reports whether one panel shows every input, so that the data belong on it.
func (d *domain) whole() bool { return len(d.inputs) == 1 || (d.asMap && len(d.inputs) == 2) }

func (d *domain) notes() []string {
	var notes, held []string
	for _, name := range d.inputs {
		if d.chosen[name] && !slices.Contains(d.along, name) {
			held = append(held, name+" = "+number(d.held[name], 4))
		}
	}
	if held != nil {
		notes = append(notes, "At "+strings.Join(held, ", ")+".")
	}
	if varying := min(len(d.along), 2); !d.whole() && (len(d.along) > 2 || varying+len(held) < len(d.inputs)) {
		notes = append(notes, "The other inputs are held at their medians.")
	}
	if d.cut {
		notes = append(notes, fmt.Sprintf("The first %d of %d inputs; name others after the process.", maxSlices, len(d.inputs)))
	}
	return notes
}

// drawCurves gives each varying input a panel.
func (s *subject) drawCurves(p *gp.Process, d *domain) (chart.Chart, error) {
	data := p.Data()
	var panels []*chart.Panel
	for _, name := range d.along {
		x := d.points[name]
		pred, err := p.Predict(d.complete(table.Of(name, x...)))
		if err != nil {
			return chart.Chart{}, err
		}
		panel := panelOf(name, p.Name())
		s.addPrediction(panel, x, nil, pred)
		if err := s.addPaths(panel, p, d, name); err != nil {
			return chart.Chart{}, err
		}
		switch {
		case data.X == nil || s.noData:
		case d.whole():
			s.addData(panel, data.X.View(name), data, pred.NoiseKnown())
		default:
			low, high := x[0], x[len(x)-1]
			panel.Add(chart.Rug{X: slices.DeleteFunc(data.X.Col(name), func(v float64) bool { return v < low || v > high })}, chart.Style{}, "data")
		}
		panels = append(panels, panel)
	}
	return chart.Grid(panelsAcross(len(panels)), panels...), nil
}

// observationOpacity is the pale shade of a band for new observations, whatever the model.
const observationOpacity = 0.09

// addPrediction draws the mean and bands over x, which is in the order of the rows given.
func (s *subject) addPrediction(p *chart.Panel, x []float64, rows []int, pred *gp.Prediction) {
	style := chart.Style{Series: 1}
	p.Add(chart.Line{X: x, Y: pick(pred.Mean(), rows)}, s.style(style), cmp.Or(s.label, "mean"))
	if s.level == 0 {
		return
	}
	noisy := pred.NoiseKnown() && !slices.Equal(pred.SD(), pred.ObservationSD())
	of := cmp.Or(s.bandOf, pred.Name())
	if noisy && len([]rune(of)) > 1 {
		of += " without noise"
	}
	low, high := pred.Band(s.level)
	band := chart.Band{X: x, Low: pick(low, rows), High: pick(high, rows)}
	if noisy {
		band.Inside = observationOpacity
	}
	p.Add(band, s.tint(style), s.percent()+" of "+of)
	if noisy {
		low, high = pred.ObservationBand(s.level)
		style.Opacity = band.Inside
		p.Add(chart.Band{X: x, Low: pick(low, rows), High: pick(high, rows)}, s.tint(style), s.percent()+" of new observations")
	}
}

func (s *subject) addPaths(panel *chart.Panel, p *gp.Process, d *domain, name string) error {
	n, x := s.paths, d.points[name]
	if n < 0 && d.whole() && len(p.Data().Y) <= fewRows && s.level > 0 && !s.compared {
		n = 3
	}
	if n <= 0 {
		return nil
	}
	if len(x) > maxPathPoints {
		x = evenly(x[0], x[len(x)-1], maxPathPoints)
	}
	var seed []gp.Option
	if s.seed != nil {
		seed = append(seed, gp.Seed(*s.seed))
	}
	paths, err := p.Sample(d.complete(table.Of(name, x...)), n, seed...)
	style := chart.Style{Color: chart.Violet, Size: 1, Opacity: max(0.25, min(0.8, 2/math.Sqrt(float64(n))))}
	for _, y := range paths {
		panel.Add(chart.Line{X: x, Y: y}, s.tint(style), "sample paths")
	}
	return err
}

// addData gives observations error bars if they are few, or if no band shows their noise.
func (s *subject) addData(p *chart.Panel, x []float64, data gp.Data, noiseKnown bool) {
	points, label := chart.Points{X: x, Y: data.Y}, "data"
	roomForBars := len(x) <= fewRows || (!noiseKnown && len(x) <= maxBarRows)
	if roomForBars && s.level > 0 && slices.ContainsFunc(data.NoiseSD, func(sd float64) bool { return sd > 0 }) {
		points.YBar = s.halfWidths(data.NoiseSD)
		label = "data, with " + s.percent() + " of its noise"
	}
	p.Add(points, chart.Style{}, label)
}

// drawObservations shows them along each input. Of a plan there are only the places.
func (s *subject) drawObservations(obs gp.Observations) (chart.Chart, error) {
	data, err := obs.Data()
	if err != nil {
		return chart.Chart{}, err
	}
	inputs := data.X.NumericNames()
	if data.X.Len() == 0 || len(inputs) == 0 || len(inputs) > maxPanels {
		return chart.Chart{}, fmt.Errorf("observations need some rows and 1 to %d inputs, not %d and %d", maxPanels, data.X.Len(), len(inputs))
	}
	var panels []*chart.Panel
	for _, name := range inputs {
		p := panelOf(name, obs.Name())
		if data.Y == nil {
			p.Add(chart.Rug{X: data.X.View(name)}, chart.Style{}, "planned")
		} else {
			s.addData(p, data.X.View(name), data, false)
		}
		l := &p.Layers[0]
		l.Style, l.Label = s.tint(l.Style), cmp.Or(s.label, l.Label)
		panels = append(panels, p)
	}
	return chart.Grid(panelsAcross(len(panels)), panels...), nil
}

func (s *subject) drawMaps(p *gp.Process, d *domain) (chart.Chart, error) {
	xName, yName := d.along[0], d.along[1]
	x, y := d.points[xName], d.points[yName]
	grid := d.complete(mapGrid(xName, x, yName, y))
	pred, err := p.Predict(grid)
	if err != nil {
		return chart.Chart{}, err
	}
	panels := meanAndSD(xName, x, yName, y, p.Name(), pred.Mean(), pred.SD())
	if data := p.Data().X; data != nil && !s.noData {
		for _, panel := range panels {
			panel.Add(chart.Points{X: data.View(xName), Y: data.View(yName)}, chart.Style{}, "data")
		}
	}
	return chart.Grid(2, panels...), nil
}

// meanAndSD returns the two maps of a prediction on a [mapGrid].
func meanAndSD(xName string, x []float64, yName string, y []float64, name string, mean, sd []float64) []*chart.Panel {
	left, right := panelOf(xName, yName), panelOf(xName, yName)
	_, most := bounds(sd)
	left.Add(chart.Field{X: x, Y: y, Z: mean, Label: "mean of " + name, Ramp: chart.Values}, chart.Style{}, "")
	right.Add(chart.Field{X: x, Y: y, Z: sd, Label: "sd of " + name, Ramp: chart.Amounts, Range: &[2]float64{0, most}}, chart.Style{}, "")
	return []*chart.Panel{left, right}
}
