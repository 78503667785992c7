package gp_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// scoreOn returns the RMSE of p on the rows of d, and the share of them in its 95% band.
func scoreOn(p *gp.Process, d *table.Table) (rmse, covered float64) {
	at := must(p.Predict(d))
	mean, n := at.Mean(), float64(d.Len())
	lower, upper := at.ObservationBand(0.95)
	for i, y := range d.Col("y") {
		if rmse += (y - mean[i]) * (y - mean[i]) / n; lower[i] <= y && y <= upper[i] {
			covered += 1 / n
		}
	}
	return math.Sqrt(rmse), covered
}

func says(t *testing.T, p *gp.Process, words ...string) {
	t.Helper()
	summary := p.String()
	for _, w := range words {
		if !strings.Contains(summary, w) {
			t.Errorf("the summary does not say %q:\n%s", w, summary)
		}
	}
}

func TestFitFindsTheCyclesOfALongSeries(t *testing.T) {
	slow(t)
	t.Parallel()
	all := hourly(103_000)
	past := all.Filter(func(r table.Row) bool { return r.Num("h") < 100_000 })
	p := must(gp.Fit(past, "y"))
	near(t, "noise", p.Value("noise")/0.5, 1, 0.02)
	near(t, "the day", p.Value("cycle1.period")/24, 1, 1e-5)
	near(t, "the year", p.Value("cycle2.period")/8766, 1, 1e-3)
	near(t, "the day's sd", p.Value("cycle1.sd"), 5/math.Sqrt2, 0.05)
	rmse, covered := scoreOn(p, all.Filter(func(r table.Row) bool { return r.Num("h") >= 100_000 }))
	near(t, "RMSE of the next four months", rmse, 0.5, 0.02)
	near(t, "share of them in the band", covered, 0.95, 0.02)

	coarse := must(gp.Fit(past.Head(10_000), "y", gp.Inducing(20)))
	hasNote(t, coarse, "too coarse")
	if _, err := gp.Fit(hourly(300_000), "y", gp.Exact()); err == nil || !strings.Contains(err.Error(), "without Exact") {
		t.Errorf("an exact fit of 300,000 rows gives %v", err)
	}
}

func TestALongSeriesMayHaveDatesScalesAndMistakes(t *testing.T) {
	slow(t)
	t.Parallel()
	const n = 4000
	rng, start := seeded(3), time.Date(2019, 6, 1, 0, 0, 0, 0, time.UTC) // over a leap year
	years, y := make([]float64, n), make([]float64, n)
	for i, step := range rng.Perm(n) {
		years[i] = table.Year(start.Add(time.Duration(5*step) * time.Hour))
		y[i] = math.Exp(2*math.Sin(2*math.Pi*5*float64(step)/24) + 0.1*rng.NormFloat64())
	}
	y[17], years[40] = 5000, 1019.5
	d := table.New(table.Years("when", years...), table.Numbers("y", y...))
	p := must(gp.Fit(d, "y"))
	says(t, p, "logarithmic", "24 hours", "Kalman")
	if !slices.Equal(p.Wild(), []int{17}) {
		t.Errorf("the wild rows are %v", p.Wild())
	}
	morning := table.New(table.Years("when", table.Year(start.AddDate(3, 0, 0).Add(6*time.Hour))))
	near(t, "a later morning", must(p.Predict(morning)).Mean()[0], math.Exp(2.005), 0.03)
	more := must(p.Update(morning.With("y", 7.4)))
	hasNote(t, more, "Kalman")
}

func TestTwoYearsOfDatesShowAYearlyCycle(t *testing.T) {
	slow(t)
	t.Parallel()
	rng, years := seeded(4), table.Grid("when", 2020, 2022.5, 2700).Col("when")
	y := mapped(years, func(year float64) float64 { return 3*math.Cos(2*math.Pi*year) + rng.NormFloat64() })
	d := table.New(table.Years("when", years...), table.Numbers("y", y...))
	p := must(gp.Fit(d.Head(2160), "y"))
	near(t, "half a year on", must(p.Predict(d.Rows(2699))).Mean()[0], -3, 0.1)
}

func TestForecastsOfAWanderingSeriesHoldIt(t *testing.T) {
	slow(t)
	t.Parallel()
	const n, ahead, runs = 2100, 400, 20
	for name, step := range map[string]func(slope *float64, shock float64) float64{
		"a walk with a drift":  func(_ *float64, shock float64) float64 { return 0.1 + shock },
		"a slope that wanders": func(slope *float64, shock float64) float64 { *slope += 0.002 * shock; return *slope },
	} {
		covered := 0.0
		for seed := range runs {
			rng, d, level, slope := seeded(100+seed), table.Grid("day", 1, n+ahead, n+ahead), 0.0, 0.0
			d = d.With("y", mapped(d.Col("day"), func(float64) float64 {
				level += step(&slope, rng.NormFloat64())
				return level + rng.NormFloat64()
			})...)
			p := must(gp.Fit(d.Head(n), "y"))
			if slices.Contains(p.Terms(), "cycle1") {
				t.Errorf("%s has no cycle:\n%v", name, p)
			}
			_, share := scoreOn(p, d.Filter(func(r table.Row) bool { return r.Num("day") > n+ahead/2 }))
			covered += share / runs
		}
		if covered < 0.87 { // two standard errors below 95%, since each run's misses go together
			t.Errorf("the bands hold %.2f of %s", covered, name)
		}
	}
}

func TestAShortSeriesIsTakenAsOneOnlyIfItShowsSo(t *testing.T) {
	slow(t)
	t.Parallel()
	rng := seeded(6)
	season := []float64{-3, -4, 0, 1, 2, 5, 8, 7, 2, -2, -6, -10}
	months := table.Grid("month", 0, 143, 144).Derive("y", func(r table.Row) float64 {
		return 100 + 0.5*r.Num("month") + season[int(r.Num("month"))%12] + rng.NormFloat64()
	})
	p := must(gp.Fit(months.Head(120), "y"))
	near(t, "the period", p.Value("cycle1.period"), 12, 0.002)
	if rmse, covered := scoreOn(p, months.Filter(func(r table.Row) bool { return r.Num("month") >= 120 })); rmse > 1.6 || covered < 0.85 {
		t.Errorf("two years ahead the RMSE is %.2f where the noise is 1, and the bands hold %.2f", rmse, covered)
	}

	lacking := months.Head(120).Derive("half", func(r table.Row) float64 {
		if int(r.Num("month"))%5 == 0 {
			return math.NaN()
		}
		return r.Num("y")/2 + rng.NormFloat64()
	})
	both := must(gp.FitJoint(lacking, []string{"y", "half"}))
	var loaded gp.Process
	if err := loaded.UnmarshalJSON(must(both.MarshalJSON())); err != nil {
		t.Fatal(err)
	}
	says(t, &loaded, "cycle1")
	allNear(t, "as one of two targets", must(loaded.Output("y").Predict(months)).Mean(), must(p.Predict(months)).Mean(), 1e-9)

	near(t, "the shared model's period", both.Value("cycle1.period"), 12, 0.002)
	near(t, "the shared model's noise", both.Value("noise[y]"), 1, 0.2)
	says(t, must(gp.Fit(months, "y", gp.Bounds("noise", 0.01, 10))), "cycle1")
	again := must(gp.Fit(months, "y", gp.StartFrom(p), gp.FixAt("cycle1.period", 12)))
	near(t, "the noise at a fixed period", again.Value("noise"), 1, 0.2)

	const walks = 20
	covered := 0.0
	for range walks {
		level := 0.0
		walk := table.Grid("day", 1, 720, 720).Derive("y", func(table.Row) float64 { level += rng.NormFloat64(); return level })
		_, share := scoreOn(must(gp.Fit(walk.Head(620), "y")), walk.Filter(func(r table.Row) bool { return r.Num("day") > 620 }))
		covered += share / walks
	}
	if covered < 0.87 {
		t.Errorf("the bands hold %.2f of a random walk's next 100 steps", covered)
	}

	says(t, must(gp.Fit(lessonData("mcycle"), "accel")), "smooth function", "averaged over")
}

func TestManyZerosDoNotInflateASeason(t *testing.T) {
	slow(t)
	t.Parallel()
	rng := seeded(8)
	rain := table.Grid("month", 0, 359, 360).Derive("y", func(r table.Row) float64 {
		return max(0, -1.5+3*math.Sin(2*math.Pi*r.Num("month")/12)+0.3*rng.NormFloat64())
	})
	peak := must(must(gp.Fit(rain, "y")).Predict(table.Of("month", 363)))
	near(t, "the next peak", peak.Mean()[0], 1.5, 0.1)
}

func TestGapsDoNotHideTheQuickWavesOfAWeek(t *testing.T) {
	slow(t)
	t.Parallel()
	rng := seeded(5)
	days := table.Grid("day", 0, 6999, 7000).Derive("y", func(r table.Row) float64 {
		if int(r.Num("day"))%7 >= 5 {
			return rng.NormFloat64()
		}
		return 10 + rng.NormFloat64()
	})
	some, others := days.Split(0.6)
	rmse, _ := scoreOn(must(gp.Fit(some, "y")), others)
	near(t, "RMSE", rmse, 1, 0.04)
}

func TestDemandForElectricityHasADayAndAWeek(t *testing.T) {
	slow(t)
	t.Parallel()
	p := must(gp.Fit(lessonData("melbourne").Select("time", "demand").Head(2500), "demand", gp.Limits(math.Inf(-1), math.Inf(1))))
	near(t, "the day", 365.2425*p.Value("cycle1.period"), 1, 2e-3)
	near(t, "the week", 365.2425*p.Value("cycle2.period"), 7, 5e-3)
}

func TestFitApproximatesALongTableWithLabels(t *testing.T) {
	slow(t)
	t.Parallel()
	const n, fresh = 3200, 2000
	rng, sites := seeded(5), make([]string, n+fresh)
	for i := range sites {
		sites[i] = []string{"north", "east", "south", "west"}[rng.IntN(4)]
	}
	all := randomRows(rng, n+fresh, 3).WithColumns(table.Labels("site", sites...)).Derive("y", func(r table.Row) float64 {
		return math.Sin(2*r.Num("a"))*float64(len(r.Label("site"))-4) + r.Num("b")*r.Num("b") - 2 + 0.2*rng.NormFloat64()
	})
	train, test := all.Split(float64(fresh) / (n + fresh))
	y := train.Col("y")
	y[2500] = -9999
	p := must(gp.Fit(train.With("y", y...), "y"))
	rmse, covered := scoreOn(p, test)
	near(t, "RMSE over the noise", rmse/0.2, 1, 0.04)
	near(t, "share in the band", covered, 0.95, 0.02)
	says(t, p, "An approximation", "2000 observations taken at random", "row 2501 is -9999")
	at := test.Rows(0, 1, 2)
	if paths := must(p.Sample(at, 2)); math.Abs(paths[1][2]-must(p.Predict(at)).Mean()[2]) > 0.2 {
		t.Errorf("a path is far from the mean: %v", paths)
	}
	hasNote(t, must(p.Update(at)), "An approximation")
}

func TestAStatedKernelIsKeptForLongData(t *testing.T) {
	slow(t)
	t.Parallel()
	d := hourly(3500)
	for way, k := range map[string]cov.Kernel{"Kalman": cov.Cycle(20).Plus(cov.Matern52()), "An approximation": cov.Periodic(20).Plus(cov.SE())} {
		p := must(gp.Fit(d, "y", gp.Kernel(k)))
		hasNote(t, p, way)
		near(t, way+": period", p.Value("period")/24, 1, 1e-3)
		near(t, way+": noise", p.Value("noise")/0.5, 1, 0.05)
	}
}
