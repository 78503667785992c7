package schema

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/table"
)

func TestIdentifiersAreNoVariables(t *testing.T) {
	up, shuffled := []float64{1, 2, 3, 4, 5, 6}, []float64{40, 7, 19, 3, 88, 21}
	d := table.New(
		table.Labels("sample", "a", "b", "c", "d", "e", "f"), table.Labels("solvent", "x", "y", "x", "y", "", "z"),
		table.Numbers("k", up...), table.Numbers("RunOrder", shuffled...), table.Numbers("Sample No.", shuffled...),
		table.Numbers("day", up...), table.Numbers("time (h)", up...), table.Numbers("speed", shuffled...),
		table.Numbers("number of struts", shuffled...), table.Numbers("level", 2, 2, 2, 2, 2, math.NaN()),
	)
	s := Infer(d, d.Names())
	for _, c := range []struct{ got, want []string }{
		{s.Variables(), []string{"solvent", "day", "time (h)", "speed", "number of struts"}},
		{s.Names, []string{"sample"}},
		{s.RunNumbers, []string{"k", "RunOrder", "Sample No."}},
		{s.Constant, []string{"level"}},
		{Infer(d, []string{"sample", "k", "level"}).Variables(), []string{"k"}},
		{Infer(d, []string{"k", "speed"}, "k").Variables(), []string{"k", "speed"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestLabelsBecomeCodesAndReturn(t *testing.T) {
	c := Describe(table.New(table.Labels("s", "water", "ethanol", "water")), "s")
	codes, unseen, err := c.Encode(table.New(table.Labels("s", "water", "oil", "ethanol", "oil", "")))
	if err != nil || !slices.Equal(codes[:4], []float64{1, 2, 0, 2}) || !math.IsNaN(codes[4]) || !slices.Equal(unseen, []string{"oil"}) {
		t.Fatal(codes, unseen, err)
	}
	if got := table.New(c.Decode(codes)).Labels("s"); !slices.Equal(got, []string{"water", "", "ethanol", "", ""}) {
		t.Errorf("decoded %q", got)
	}
}

func TestLimitsNeedEvidence(t *testing.T) {
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		values       []float64
		lower, upper float64
	}{
		"yields":        {[]float64{0, 0, 12, 100, 100}, 0, 100},
		"strengths":     {[]float64{8, 14, 22, 25, 31, 36, 40, 47, 55, 66, 81}, 0, inf},
		"temperatures":  {[]float64{291, 292, 295, 293, 299, 301, 288, 290, 296, 297}, -inf, inf},
		"yield (%)":     {[]float64{31, 55, 72}, 0, 100},
		"change (%)":    {[]float64{31, 55, 172}, -inf, inf},
		"a few":         {[]float64{1, 5, 9}, -inf, inf},
		"one below":     {[]float64{-1, 0, 0, 4, 9}, -inf, inf},
		"off or warm":   {append(make([]float64, 48), 60, 62, 64, 66, 68, 70, 72, 74, 76, 78, 79, 80), 0, inf},
		"high purities": {[]float64{91, 93, 95, 96, 97, 97.5, 98, 98.5, 99.2, 99.8}, 0, 100},
	} {
		if lower, upper := Limits(name, c.values); lower != c.lower || upper != c.upper {
			t.Errorf("%s: limits %g and %g", name, lower, upper)
		}
	}
}

func TestALongTailIsNotTakenForALimit(t *testing.T) {
	for name, c := range map[string]struct {
		draw    func(*rand.Rand) float64
		limited bool
	}{
		"rain":   {func(rng *rand.Rand) float64 { return max(0, rng.ExpFloat64()-1) }, false},
		"sizes":  {func(rng *rand.Rand) float64 { return math.Exp(0.7 * rng.NormFloat64()) }, false},
		"shares": {(*rand.Rand).Float64, true},
	} {
		const tables, rows = 1000, 200
		wrong, values, rng := 0, make([]float64, rows), rand.New(rand.NewPCG(1, 1))
		for range tables {
			for i := range values {
				values[i] = c.draw(rng)
			}
			floats.Scale(0.97/floats.Max(values), values)
			if _, upper := Limits(name, values); (upper == 1) != c.limited {
				wrong++
			}
		}
		if wrong > tables/20 {
			t.Errorf("%s: wrong about a limit of 1 in %d of %d tables", name, wrong, tables)
		}
	}
}

func TestWarpIsInvertibleAndKeepsDensity(t *testing.T) {
	values := []float64{0, 0.5, 3, 40, 900}
	for _, power := range []float64{0, 0.25, 0.5, 1} {
		w, logSlopes := NewWarp(values, power, 0.1), 0.0
		for _, v := range values {
			logSlopes += math.Log((w.At(v+1e-6) - w.At(v-1e-6)) / 2e-6)
		}
		if math.Abs(logSlopes) > 1e-5 {
			t.Errorf("power %g: the log Jacobian is %g", power, logSlopes)
		}
		for _, v := range append(values, -5) {
			if back := w.Inverse()(w.At(v)); math.Abs(back-v) > 1e-9 {
				t.Errorf("power %g: %g comes back as %g", power, v, back)
			}
		}
	}
}
