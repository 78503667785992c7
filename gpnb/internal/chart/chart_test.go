package chart

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

func labels(ticks []plot.Tick) string {
	var all []string
	for _, t := range ticks {
		if !t.IsMinor() {
			all = append(all, t.Label)
		}
	}
	return strings.Join(all, " ")
}

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		axis     Axis
		from, to float64
		want     string
	}{
		{Axis{}, 0, 1, "0 0.2 0.4 0.6 0.8 1.0"},
		{Axis{}, -134, 75, "−100 −50 0 50"},
		{Axis{}, 1958.2, 2001.9, "1960 1970 1980 1990 2000"},
		{Axis{}, 0, 3e8, "0 0.5×10⁸ 1.0×10⁸ 1.5×10⁸ 2.0×10⁸ 2.5×10⁸ 3.0×10⁸"},
		{Axis{}, 0, 6e-9, "0 1×10⁻⁹ 2×10⁻⁹ 3×10⁻⁹ 4×10⁻⁹ 5×10⁻⁹ 6×10⁻⁹"},
		{Axis{}, 1e9 - 0.5, 1e9 + 4.5, "1000000000 1000000001 1000000002 1000000003 1000000004"},
		{Axis{Dates: true}, 2020, 2020.9, "2020-01 2020-03 2020-05 2020-07 2020-09 2020-11"},
		{Axis{Dates: true}, 2021, 2021.01, "2021-01-01 2021-01-02 2021-01-03 2021-01-04"},
		{Axis{Dates: true}, 2000, 2020, "2000 2005 2010 2015 2020"},
		{Axis{Whole: true}, 0.9, 3.1, "1 2 3"},
		{Axis{Log: true}, 0.09, 11, "0.1 1 10"},
		{Axis{Log: true}, 1, 30, "1 2 5 10 20"},
		{Axis{Log: true}, 1e-12, 1, "10⁻¹² 10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰"},
	} {
		if got := labels(ticker{c.axis, 5}.Ticks(c.from, c.to)); got != c.want {
			t.Errorf("%v to %v: %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestTicksSayWhereTheyAre(t *testing.T) {
	plain := strings.NewReplacer("−", "-", "×10", "e", "⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		from := random.NormFloat64() * math.Pow(10, 60*random.Float64()-30)
		to := from + math.Abs(from)*math.Pow(10, 13*random.Float64()-11)
		var a plot.Axis
		e := newExtent(false)
		e.touch(from, to)
		Axis{}.configure(&a, e)
		ticks := ticksFor(&a, 550, true)
		if len(ticks) < 2 || crowded(&a, ticks, 550) {
			t.Fatalf("%v to %v: %s", from, to, labels(ticks))
		}
		for _, tick := range ticks {
			if said, err := strconv.ParseFloat(plain.Replace(tick.Label), 64); err != nil || math.Abs(said-tick.Value) > 1e-3*(to-from) {
				t.Fatalf("the tick at %v says %s", tick.Value, tick.Label)
			}
		}
	}
}

func TestAxesAlwaysHaveLength(t *testing.T) {
	inf := math.Inf(1)
	values := []float64{0, 1, -1, 5e-324, 1e-299, 9e299, -9e299, math.MaxFloat64, inf, -inf, math.NaN()}
	for _, a := range values {
		for _, b := range values {
			for _, axis := range []Axis{{}, {Log: true}, {FromZero: true}, {Limits: &[2]float64{a, inf}}, {Log: true, Limits: &[2]float64{b, a}}} {
				e := newExtent(axis.Log)
				e.pad(a, b)
				if from, to := axis.span(e); from == to || !(math.Abs(to-from) < inf) || (axis.Log && min(from, to) <= 0) {
					t.Errorf("%v and %v on %+v: from %v to %v", a, b, axis, from, to)
				}
			}
		}
	}
}

func TestThinningKeepsTheLine(t *testing.T) {
	curve := make([]vg.Point, 1500)
	for i := range curve {
		curve[i] = vg.Point{X: vg.Length(i) / 3, Y: vg.Length(100 * math.Sin(float64(i)/100))}
	}
	kept := thin(slices.Clone(curve))
	if len(kept) > len(curve)/5 || kept[len(kept)-1] != curve[len(curve)-1] {
		t.Errorf("kept %d points, the last %v", len(kept), kept[len(kept)-1])
	}
	for _, p := range curve {
		i := max(1, slices.IndexFunc(kept, func(k vg.Point) bool { return k.X >= p.X }))
		if !near([]vg.Point{p}, kept[i-1], kept[i], 0.1) {
			t.Fatalf("%v is off the thinned line", p)
		}
	}

	flat := make([]vg.Point, 100_000)
	for i := range flat {
		flat[i].X = vg.Length(i) / 200
	}
	flat[31_415].Y, flat[31_417].Y = 80, -60
	up, down := flat[31_415], flat[31_417]
	if kept = thin(flat); len(kept) > 100 || !slices.Contains(kept, up) || !slices.Contains(kept, down) {
		t.Errorf("a spike was lost among %d points", len(kept))
	}
}

func TestEllipseIsAtItsDistance(t *testing.T) {
	const varX, varY, cov = 4.0, 9.0, -5.0
	e := Ellipse(1, 2, varX, varY, cov, 2)
	for i := range e.X {
		x, y := e.X[i]-1, e.Y[i]-2
		if d2 := (varY*x*x - 2*cov*x*y + varX*y*y) / (varX*varY - cov*cov); math.Abs(d2-4) > 1e-9 {
			t.Fatalf("point %d is at squared distance %v, want 4", i, d2)
		}
	}
}

func TestWrap(t *testing.T) {
	style := textStyle(10, Ink)
	width := style.Width("compressive str")
	for text, want := range map[string]string{
		"age":                               "age",
		"compressive strength":              "compressive\nstrength",
		"a\nb":                              "a\nb",
		"compressive compressive strengths": "compressive\ncompressive st…",
	} {
		if got := wrap(style, text, width+0.01, 2); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestMapsShareColoursOnlyOnOneRamp(t *testing.T) {
	var panels []*Panel
	for _, m := range []Field{{Ramp: Amounts, Z: []float64{0, 1}}, {Ramp: Amounts, Z: []float64{0, 2}}, {Ramp: Signs, Z: []float64{-5, 5}}} {
		m.Label = "covariance"
		panels = append(panels, &Panel{Layers: []Layer{{Shape: m}}})
	}
	if _, _, z := measure([]Chart{Grid(3, panels...)}).extents(panels[0], 0); z.all() != (interval{0, 2}) {
		t.Errorf("the first map's colours span %v, want 0 to 2", z.all())
	}
}

func TestNearlyZeroIsWhiteOnASignedMap(t *testing.T) {
	for _, m := range []Field{{Ramp: Signs}, {Ramp: Signs, Cells: true}} {
		z := newExtent(false)
		z.touch(-0.97, 0.97)
		if s := m.colorScale(z); s.palette[s.index(-1e-9)] != White || s.palette[s.index(1e-9)] != White {
			t.Errorf("with Cells %v, zero is %v", m.Cells, s.palette[s.index(0)])
		}
	}
}

func TestNumbersOfNeighbouringPanelsStayApart(t *testing.T) {
	texts := regexp.MustCompile(`<text x="([\d.]+)"[^>]*>(−?\d{4,})<`)
	for _, end := range []float64{1000, 20000, 100000} {
		panel := func() *Panel {
			return &Panel{X: Axis{Label: "x", Limits: &[2]float64{-end, end}}, Y: Axis{Label: "y"}}
		}
		found := texts.FindAllStringSubmatch(Draw(Grid(2, panel(), panel()))[0].SVG(""), -1)
		if len(found) < 4 {
			t.Fatalf("to %g: only %d numbers", end, len(found))
		}
		free := 0.0
		for _, m := range found {
			left, _ := strconv.ParseFloat(m[1], 64)
			if left < free+7 {
				t.Errorf("to %g: %s starts at %g, and the number before ends at %.1f", end, m[2], left, free)
			}
			free = left + float64(textStyle(tickSize, Ink).Width(m[2]))
		}
	}
}
