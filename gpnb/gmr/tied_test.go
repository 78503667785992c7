package gmr_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// expectedStays is the true mean of the count in patients.
func expectedStays(r table.Row) float64 {
	return math.Exp(-2.2 + 0.35*r.Num("conditions") + 0.5*r.Num("age"))
}

// patients have a count of stays that is 0 in about four rows of five, and inputs that are coarse or skewed.
func patients(rows int, seed uint64) *table.Table {
	rng := rand.New(rand.NewPCG(seed, 1))
	count := func(mean float64) float64 { return distuv.Poisson{Lambda: mean, Src: rng}.Rand() }
	wards := make([]string, rows)
	for i := range wards {
		wards[i] = []string{"north", "south", "east"}[int(3*math.Pow(rng.Float64(), 3))]
	}
	return uniform(rng, rows, "age").WithColumns(table.Labels("ward", wards...)).
		Derive("conditions", func(table.Row) float64 { return count(1.5) }).
		Derive("income", func(table.Row) float64 { return math.Exp(rng.NormFloat64()) }).
		Derive("visits", func(table.Row) float64 { return count(2 * rng.ExpFloat64()) }).
		Derive("stays", func(r table.Row) float64 { return count(expectedStays(r) * rng.ExpFloat64()) })
}

func TestCountsThatAreMostlyZero(t *testing.T) {
	slow(t)
	const seeds = 3
	test := patients(2000, 0)
	truth := test.Derive("mean", expectedStays).Col("mean")
	for _, c := range []struct {
		what    string
		unknown []string
		gaps    float64
	}{{"every input", nil, 0}, {"some inputs", []string{"income"}, 0}, {"gaps", nil, 0.05}} {
		var ratio, share, correlation float64
		for seed := range uint64(seeds) {
			train := patients(1500, seed+1)
			train = train.With("stays", punched(train.Select("stays"), c.gaps, rand.New(rand.NewPCG(seed, 2))).Col("stays")...)
			p := must(must(gmr.Fit(train)).Predict(test.Drop(c.unknown...), "stays"))
			ratio += stat.Mean(p.Mean("stays"), nil) / stat.Mean(truth, nil) / seeds
			share += covered(p, "stays") / seeds
			correlation += stat.Correlation(p.Mean("stays"), truth, nil) / seeds
		}
		between(t, c.what+": the mean over the true one", ratio, 0.87, 1.13)
		between(t, c.what+": the share covered", share, 0.95, 0.995)
		between(t, c.what+": the correlation with the true mean", correlation, 0.8, 1)
	}
}

func TestManyZerosDoNotHideAStrongDependence(t *testing.T) {
	d := uniform(rand.New(rand.NewPCG(3, 1)), 600, letters(4)...).Derive("y", func(r table.Row) float64 { return max(0, math.Sin(6*r.Num("a"))+r.Num("b")-0.5) })
	between(t, "R²", must(must(gmr.Fit(d.Head(200))).Predict(d, "y")).R2("y"), 0.9, 1)
}

func TestSmallTablesOfFewValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 1))
	for rows := 7; rows < 40; rows += 2 {
		d := uniform(rng, rows, "x").Derive("a", func(table.Row) float64 { return float64(rng.IntN(3)) }).
			Derive("rest", func(r table.Row) float64 { return 2 - r.Num("a") }).
			Derive("y", func(table.Row) float64 { return math.Floor(rng.ExpFloat64()) })
		if rows > 12 {
			d = punched(d, 0.15, rng)
		}
		p := must(must(gmr.Fit(d)).Predict(table.Of("x", 0.5).With("a", 1), "rest", "y"))
		between(t, fmt.Sprint("the rest of a total, from ", rows), p.Mean("rest")[0], 0.8, 1.2)
		between(t, fmt.Sprint("a count whose mean is 0.58, from ", rows), p.Mean("y")[0], 0, 3)
	}
}

func TestTheCommonValueIsTheMode(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 1))
	d := uniform(rng, 400, letters(3)...).Derive("y", func(r table.Row) float64 { return float64(rng.IntN(2)) * (1 + r.Num("a") + rng.ExpFloat64()) })
	known := must(must(gmr.Fit(d)).Given(gmr.Values{"a": 0.5, "b": 0.5, "c": 0.5}))
	near(t, "the mode", 0.05, known.Modes()[0].Point, 0)
	between(t, "its probability, which is a half", known.Probability("y", -0.5, 0.5), 0.4, 0.6)
}

func TestSharesThatAreOftenZeroKeepTheirTotal(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 1))
	sometimes := func(table.Row) float64 { return float64(rng.IntN(2)) * 40 * rng.Float64() }
	d := uniform(rng, 40, "heat").Derive("a", sometimes).Derive("b", sometimes).
		Derive("c", func(r table.Row) float64 { return 100 - r.Num("a") - r.Num("b") }).
		Derive("y", func(r table.Row) float64 { return r.Num("a")*r.Num("heat") + rng.NormFloat64() })
	p := must(must(gmr.Fit(d)).Predict(d.Select("heat", "y", "b", "c"), "a"))
	near(t, "the share that is left", 0.05, p.Mean("a"), d.Col("a")...)
}
