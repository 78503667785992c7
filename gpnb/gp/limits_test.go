package gp_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// meanAboveZero is that of max(0, mean + ξ), for a standard normal ξ.
func meanAboveZero(mean float64) float64 {
	return mean*distuv.UnitNormal.CDF(mean) + distuv.UnitNormal.Prob(mean)
}

// mostlyZeros returns rows whose "y" is max(0, f + ξ), and 0 in about nine of ten. Its mean is in "expected".
func mostlyZeros(seed, n int, inputs ...string) *table.Table {
	rng, d := seeded(seed), table.Grid("expected", 0, 1, n)
	for _, name := range inputs {
		d = d.Derive(name, func(table.Row) float64 { return rng.Float64() })
	}
	f := func(r table.Row) float64 { return -1.7 + 1.2*math.Sin(5*r.Num(inputs[0])) }
	return d.Derive("y", func(r table.Row) float64 { return max(0, f(r)+rng.NormFloat64()) }).
		Derive("expected", func(r table.Row) float64 { return meanAboveZero(f(r)) })
}

// hasItsMean checks the predictions of new rows against their true means, on average and one by one.
func hasItsMean(t *testing.T, p *gp.Process, d *table.Table, tolerance float64) {
	t.Helper()
	got, want := must(p.Predict(d)).Mean(), d.Col("expected")
	near(t, "the mean over the true one", stat.Mean(got, nil)/stat.Mean(want, nil), 1, tolerance)
	near(t, "their correlation", stat.Correlation(got, want, nil), 1, tolerance)
}

func TestRareResultsAmongZerosAreKeptAndPredicted(t *testing.T) {
	slow(t)
	for name, test := range map[string]struct {
		rows      int
		inputs    []string
		tolerance float64 // two standard errors of the mean of so many rows
	}{
		"a table":       {900, []string{"a", "b"}, 0.25},
		"a long table":  {12_000, []string{"a", "b"}, 0.07},
		"a long series": {12_000, []string{"a"}, 0.07},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := must(gp.Fit(mostlyZeros(1, test.rows, test.inputs...).Drop("expected"), "y"))
			if p.Wild() != nil {
				t.Errorf("%d rows were left out as wild", len(p.Wild()))
			}
			hasItsMean(t, p, mostlyZeros(2, 500, test.inputs...), test.tolerance)
		})
	}
}

func TestUpdateTakesZerosAsFitDoes(t *testing.T) {
	slow(t)
	t.Parallel()
	p := must(gp.Fit(mostlyZeros(3, 2500, "a").Drop("expected"), "y"))
	hasItsMean(t, must(p.Update(mostlyZeros(4, 10_000, "a"))), mostlyZeros(5, 500, "a"), 0.1)
}

func TestASlipAmongRareResultsIsStillWild(t *testing.T) {
	t.Parallel()
	d := mostlyZeros(6, 200, "a").Drop("expected")
	y := d.Col("y")
	y[17] = 9999
	if wild := must(gp.Fit(d.With("y", y...), "y")).Wild(); len(wild) != 1 || wild[0] != 17 {
		t.Errorf("the wild rows are %v", wild)
	}
}

func TestCodesForMissingAmongRareResultsAreWild(t *testing.T) {
	slow(t)
	t.Parallel()
	d := mostlyZeros(7, 4000, "a").Drop("expected")
	y, coded := d.Col("y"), []int(nil)
	for row := 5; row < len(y); row += 25 {
		y[row], coded = -999, append(coded, row)
	}
	if wild := must(gp.Fit(d.With("y", y...), "y")).Wild(); !slices.Equal(wild, coded) {
		t.Errorf("%d rows are wild, and %d were coded", len(wild), len(coded))
	}
}

func TestZerosAtOneSettingAreNoCopies(t *testing.T) {
	t.Parallel()
	d := table.Of("dose", 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7).With("y", 0, 0, 0, 0, 0, 0, 0, 0, 0, 1.2, 3.1, 4.4, 6.8)
	if kept := len(must(gp.Fit(d, "y")).Data().Y); kept != d.Len() {
		t.Errorf("%d of %d rows are kept", kept, d.Len())
	}
	once := d.Rows(0, 3, 6, 9, 10, 11, 12)
	if kept := len(must(gp.Fit(once.Append(once), "y")).Data().Y); kept != once.Len() {
		t.Errorf("of %d rows pasted twice, %d are kept", once.Len(), kept)
	}
}

// ramp returns rows whose "y" is max(0, 10(x − ½) + noise), for x from 0 to 1.
func ramp(seed, n int) *table.Table {
	rng := seeded(seed)
	return table.Grid("x", 0, 1, n).Derive("y", func(r table.Row) float64 { return max(0, 10*(r.Num("x")-0.5)+0.1*rng.NormFloat64()) })
}

func TestZerosAreOrdinaryOnceAValueHasPassedThem(t *testing.T) {
	t.Parallel()
	p := must(must(gp.Fit(ramp(8, 40), "y")).Update(table.Of("x", 0.45).With("y", -0.01)))
	allNear(t, "among the zeros", must(p.Predict(table.Of("x", 0.1, 0.3))).Mean(), []float64{0, 0}, 0.5)
}

func TestRepeatedZerosSayOnlyThatTheCurveIsBelow(t *testing.T) {
	t.Parallel()
	p, corner := must(gp.Fit(ramp(9, 40), "y")), table.Of("x", 0.5)
	many := corner.Rows(make([]int, 30)...).With("y", 0)
	atOnce, inTurn := must(p.Update(many)), p
	for i := range many.Len() {
		inTurn = must(inTurn.Update(many.Rows(i)))
	}
	at := table.Of("x", 0.55)
	near(t, "at once over in turn", must(atOnce.Predict(at)).Mean()[0]/must(inTurn.Predict(at)).Mean()[0], 1, 0.02)
}

func TestAZeroFarFromItsPredictionCountsInFull(t *testing.T) {
	t.Parallel()
	p, at := must(gp.Fit(ramp(10, 40), "y")), table.Of("x", 1)
	after := func(y float64) float64 { return must(must(p.Update(at.With("y", y))).Predict(at)).Mean()[0] }
	near(t, "after 0 over after nearly 0", after(0)/after(1e-9), 1, 0.01)
}

func TestAZeroWithAGapMakesNoDent(t *testing.T) {
	t.Parallel()
	rng := seeded(11)
	f := func(r table.Row) float64 { return 10 * (r.Num("a") - 0.3) }
	d := table.Grid("a", 0, 1, 60).Derive("b", func(table.Row) float64 { return rng.Float64() }).
		Derive("y", func(r table.Row) float64 { return max(0, f(r)+0.1*rng.NormFloat64()) })
	a := d.Col("a")
	a[2], a[7], a[12] = math.NaN(), math.NaN(), math.NaN()
	p, x := must(gp.Fit(d.With("a", a...), "y", gp.KeepAll())), table.Grid("a", 0.4, 0.9, 6).With("b", 0.5)
	at := must(p.Predict(x))
	allNear(t, "the mean", at.Mean(), x.Derive("y", f).Col("y"), 0.1)
	near(t, "the noise", at.NoiseSD()[0], 0.1, 0.05)
}
