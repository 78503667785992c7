package main

import (
	"fmt"
	"math"
	"time"

	"github.com/gpnb/gpnotes/gpnb"
	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/search"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// A job prepares for so many rows, and returns the step to time, whose result is then shown.
type job struct {
	name         string
	small, large int
	prepare      func(rows int) func() any
}

func yields(n int) *table.Table { return screen(n).Drop("cost") }

// withProcess is a job that uses a default process.
func withProcess(name string, use func(p *gp.Process) any) job {
	return job{name, 30, 1000, func(n int) func() any {
		p := must(gp.Fit(yields(n), "yield"))
		return func() any { return use(p) }
	}}
}

// withMixture is a job that uses a default mixture.
func withMixture(name string, use func(m *gmr.Mixture) any) job {
	return job{name, 30, 10000, func(n int) func() any {
		m := must(gmr.Fit(yields(n)))
		return func() any { return use(m) }
	}}
}

// withTable is a job that starts from some rows.
func withTable(name string, small, large int, rows func(n int) *table.Table, use func(d *table.Table) any) job {
	return job{name, small, large, func(n int) func() any {
		d := rows(n)
		return func() any { return use(d) }
	}}
}

func allJobs() []job {
	others, many, best := yields(500), screen(20000).Drop("cost", "yield"), search.Maximize("yield")
	fit := func(d *table.Table) any { return must(gp.Fit(d, d.Names()[len(d.Names())-1])) }
	wide := func(n int) *table.Table { return spectra(n, 40) }
	return []job{
		withTable("gp-fit", 30, 1000, yields, fit),
		withTable("gp-fit-middling", 200, 2900, yields, fit),
		withTable("gp-fit-wide", 30, 500, wide, fit),
		withTable("gp-fit-long", 5000, 100000, yields, fit),
		withTable("gp-fit-series", 1500, 100000, meter, fit),
		withTable("gp-fit-joint", 30, 500, screen, func(d *table.Table) any { return must(gp.FitJoint(d, []string{"yield", "cost"})) }),
		withTable("gp-cross-validate", 30, 500, yields, func(d *table.Table) any { return must(gp.CrossValidate(d, "yield")) }),
		withProcess("gp-predict", func(p *gp.Process) any { return must(p.Predict(others)) }),
		withProcess("gp-sample", func(p *gp.Process) any { return must(p.Sample(others, 20))[0][0] }),
		withProcess("gp-update", func(p *gp.Process) any { return must(p.Update(others.Head(5))) }),
		withProcess("gp-plot", func(p *gp.Process) any { return gpnb.Plot(p) }),
		withProcess("gp-save-load", func(p *gp.Process) any { check(p.Save("model.json")); return must(gp.Load("model.json")).Name() }),
		{"gp-plot-series", 3000, 100000, func(n int) func() any {
			p := must(gp.Fit(meter(n), "load"))
			return func() any { return gpnb.Plot(p) }
		}},
		withProcess("search-batch", func(p *gp.Process) any { return must(search.ByGP(p, best, search.Step("heat", 5), search.Batch(5))) }),
		withProcess("search-sum", func(p *gp.Process) any {
			return must(search.ByGP(p, best, search.Linear(gp.Values{"base": 4, "water": 1}, 0, 15)))
		}),
		withProcess("search-among", func(p *gp.Process) any { return must(search.ByGP(p, best, search.Among(many), search.Batch(24))) }),
		{"search-pareto", 30, 500, func(n int) func() any {
			p := must(gp.FitJoint(screen(n), []string{"yield", "cost"}))
			return func() any { return must(search.ByGP(p, search.Pareto(best, search.Minimize("cost")), search.Batch(5))) }
		}},
		withMixture("search-gmr", func(m *gmr.Mixture) any { return must(search.ByGMR(m, best, search.Batch(5))) }),
		withTable("gmr-fit", 30, 10000, yields, func(d *table.Table) any { return must(gmr.Fit(d)) }),
		withTable("gmr-fit-wide", 30, 3000, wide, func(d *table.Table) any { return must(gmr.Fit(d)) }),
		withTable("gmr-autoencoder", 60, 3000, wide, func(d *table.Table) any {
			return must(gmr.Fit(d, gmr.Autoencoder(3, d.Drop("amount").Names()...)))
		}),
		withMixture("gmr-predict", func(m *gmr.Mixture) any { return must(m.Predict(others, "yield")) }),
		withMixture("gmr-predict-label", func(m *gmr.Mixture) any { return must(m.Predict(others, "solvent")) }),
		withMixture("gmr-solve", func(m *gmr.Mixture) any { return must(m.Solve(gmr.Equal("yield", 75), gmr.Step("heat", 5))) }),
		withMixture("gmr-plot", func(m *gmr.Mixture) any { return gpnb.Plot(m, "heat", "yield") }),
		withMixture("gmr-save-load", func(m *gmr.Mixture) any { check(m.Save("model.json")); return must(gmr.Load("model.json")).Names() }),
		withTable("table-write-read", 30, 200000, screen, func(d *table.Table) any { check(d.WriteCSV("rows.csv")); return must(table.ReadCSV("rows.csv")) }),
		withTable("table-plot", 30, 200000, screen, func(d *table.Table) any { return gpnb.Plot(d, "ligand", "yield") }),
	}
}

func names() (all []string) {
	for _, j := range allJobs() {
		all = append(all, fmt.Sprint(j.name, "-", j.small), fmt.Sprint(j.name, "-", j.large))
	}
	return all
}

// seconds returns the best time of a job, which is repeated for up to half a second.
func seconds(name string) float64 {
	all, best := allJobs(), math.Inf(1)
	for i, known := range names() {
		if known != name {
			continue
		}
		j := all[i/2]
		step := j.prepare([]int{j.small, j.large}[i%2])
		for spent := 0.0; spent < 0.5; {
			began := time.Now()
			must(gpnb.Render(step()))
			took := time.Since(began).Seconds()
			best, spent = min(best, took), spent+max(took, 0.02)
		}
	}
	return best
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
