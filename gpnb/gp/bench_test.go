package gp_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
)

// BenchmarkInducing reports as MB all the memory that the program has taken from
// the system, so run it alone.
func BenchmarkInducing(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			d := wavy(1, n, 4, 0.2)
			for b.Loop() {
				must(gp.Fit(d, "y", gp.Inducing(256)))
			}
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			b.ReportMetric(float64(m.Sys)/1e6, "MB")
		})
	}
}

func BenchmarkFitConcrete(b *testing.B) {
	d := lessonData("concrete")
	for b.Loop() {
		must(gp.Fit(d, "strength"))
	}
}

// BenchmarkKernels times each job on 1,000 rows of four inputs.
func BenchmarkKernels(b *testing.B) {
	d, query := wavy(1, 1000, 4, 0.2), wavy(2, 1000, 4, 0)
	obs := gp.Observe(d.Drop("y"), d.Col("y")).NoiseSD(0.3)
	for _, s := range []specimen{
		{name: "se", k: cov.SE()}, {name: "matern52", k: cov.Matern52()}, {name: "rq", k: cov.RationalQuadratic(1)},
		{name: "periodic", k: cov.Periodic(3)}, {name: "bishop", k: cov.Bishop(1, 1, 1, 1)},
		{name: "composite", k: cov.Sum(cov.SE(), cov.SE().Times(cov.Periodic(3)), cov.RationalQuadratic(1))},
	} {
		given := func() *gp.Process { return must(gp.New(s.k).Given(obs)) }
		for _, job := range []struct {
			name string
			run  func()
		}{
			{"predict", func() { must(given().Predict(query)) }},
			{"gradient", func() { must(given().Gradient()) }},
			{"sample", func() { must(given().Sample(query, 10)) }},
			{"leave-one-out", func() { must(given().LeaveOneOut()) }},
			{"slope", func() { must(given().Slope("a").Predict(query)) }},
		} {
			b.Run(s.name+"/"+job.name, func(b *testing.B) {
				for b.Loop() {
					job.run()
				}
			})
		}
	}
}

// BenchmarkUpdate adds one row, which should take four times as long at twice the size.
func BenchmarkUpdate(b *testing.B) {
	for _, n := range []int{1000, 2000, 4000} {
		d, row := wavy(1, n, 4, 0.2), wavy(2, 1, 4, 0.2).Rename("y", "f")
		post := must(gp.New(cov.SE(1)).Given(gp.Observe(d.Drop("y"), d.Col("y")).NoiseSD(0.3)))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				must(post.Update(row))
			}
		})
	}
}
