package gmr_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gpnb/gpnotes/gpnb/gmr"
)

func BenchmarkFit(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	truth := randomMixture(rng, 10, 10)
	large := truth.Sample(20000)
	gaps, concrete, iris := punched(large, 0.05, rng), lesson("concrete"), lesson("iris")
	steps := []gmr.Option{gmr.StartAt(truth.Components()...), gmr.Steps(20)}
	run := func(name string, fit func() (*gmr.Mixture, error)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(fit())
			}
		})
	}
	for _, kind := range types {
		run(kind.String(), func() (*gmr.Mixture, error) { return gmr.Fit(large, append(steps, gmr.Covariance(kind))...) })
	}
	run("variational", func() (*gmr.Mixture, error) { return gmr.Fit(large, append(steps, gmr.Variational())...) })
	run("missing", func() (*gmr.Mixture, error) { return gmr.Fit(gaps, steps...) })
	run("select-iris", func() (*gmr.Mixture, error) { return gmr.Fit(iris) })
	run("select-concrete", func() (*gmr.Mixture, error) { return gmr.Fit(concrete) })
	run("select-large", func() (*gmr.Mixture, error) { return gmr.Fit(large) })
}

func BenchmarkUse(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	m := randomMixture(rng, 10, 10)
	x := m.Sample(10000)
	gaps := punched(x, 0.05, rng)
	for _, job := range []struct {
		name string
		run  func()
	}{
		{"predict", func() { must(m.Predict(x, "a", "b")) }},
		{"quantile", func() { must(m.Predict(x, "a")).Quantile("a", 0.975) }},
		{"mode", func() { must(m.Predict(x, "a", "b")).Mode("a") }},
		{"fill", func() { must(m.Fill(gaps)) }},
		{"sample", func() { m.Sample(10000) }},
		{"solve", func() {
			must(m.Solve(gmr.Equal("a", 1), gmr.Between("b", 0, 1), gmr.AtLeast("c", 0), gmr.SumTo(1, "b", "c", "d")))
		}},
	} {
		b.Run(job.name, func(b *testing.B) {
			for b.Loop() {
				job.run()
			}
		})
	}
}
