package gp_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// awkwardSeries has uneven times in no order, some of them repeated, and a long gap.
func awkwardSeries(n int) gp.Observations {
	rng, times, y := seeded(n), make([]float64, n), make([]float64, n)
	for i := range times {
		if times[i] = 1000 + 100*rng.Float64(); times[i] > 1060 {
			times[i] += 30
		}
		if i%7 == 6 {
			times[i] = times[i-3]
		}
		y[i] = math.Sin(times[i]) + 0.3*rng.NormFloat64()
	}
	return gp.Observe(xs(times...), y).NoiseSD(0.3)
}

// sameProcess compares all that two processes predict at some points.
func sameProcess(t *testing.T, got, want *gp.Process, x *table.Table, tolerance float64) {
	t.Helper()
	a, b := must(got.Predict(x)), must(want.Predict(x))
	allNear(t, got.Name()+": mean", a.Mean(), b.Mean(), tolerance)
	allNear(t, got.Name()+": variance", squares(a.SD()), squares(b.SD()), tolerance)
	ca, cb := must(a.Cov()), must(b.Cov())
	for i := range x.Len() {
		for j := range i + 1 {
			near(t, got.Name()+": covariance", ca.At(i, j), cb.At(i, j), tolerance)
		}
	}
}

func TestALongSeriesIsAsTheWholeMatrixGivesIt(t *testing.T) {
	for _, c := range []struct {
		name   string
		rows   int
		k      cov.Kernel
		smooth bool
	}{
		{"Matérn 1/2", 1024, cov.Matern12(2), false},
		{"Matérn 3/2", 2000, cov.Matern32(1.5).Scale(2), true},
		{"Matérn 5/2", 1001, cov.Matern52(300).Scale(50), true},
		{"a sum", 1100, cov.Sum(cov.Matern52(20), cov.Matern32(0.01).Scale(0.1), cov.Constant(3), cov.Cycle(6.2, 1, 3)), true},
		{"cycles that drift", 1300, cov.Cycle(6.3, 1, 2).Times(cov.Matern32(40)).Plus(cov.Matern12(9).Times(cov.Cycle(2))), false},
		{"a smooth drift", 1100, cov.Cycle(6.3).Times(cov.Matern52(15)).Plus(cov.Matern32(4)), true},
		{"periodic", 1500, cov.Periodic(6.3, 6), true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.name != "a smooth drift" {
				slow(t)
			}
			t.Parallel()
			obs := awkwardSeries(c.rows)
			got, want := must(gp.New(c.k).Given(obs)), must(gp.New(c.k, gp.Exact()).Given(obs))
			hasNote(t, got, "Kalman filter")
			near(t, "likelihood", got.LogMarginalLikelihood()-want.LogMarginalLikelihood(), 0, 1e-8)
			slopes := must(got.Gradient())
			for name, slope := range must(want.Gradient()) {
				near(t, "gradient by "+name, slopes[name], slope, 1e-6)
			}
			a, b := must(got.LeaveOneOut()), must(want.LeaveOneOut())
			allNear(t, "mean of one left out", a.Mean(), b.Mean(), 1e-8)
			allNear(t, "sd of one left out", a.SD(), b.SD(), 1e-8)

			seen := got.Data().X.Col("x")
			x := xs(1075, 990, 1020.5, 1020.51, 1140, seen[3], 1020.5, 1131, 999, 1000.02, 1e5)
			sameProcess(t, got, want, x, 1e-8)
			e, f := must(got.Explain(xs(1020.5))), must(want.Explain(xs(1020.5)))
			allNear(t, "shifts and correlations", append(e.Shift, e.Rho...), append(f.Shift, f.Rho...), 1e-7)
			for _, term := range got.Terms() {
				sameProcess(t, got.Term(term), want.Term(term), x, 1e-8)
			}
			if c.smooth {
				sameProcess(t, got.Slope("x"), want.Slope("x"), x, 1e-7)
			}
		})
	}
}

func TestPathsOfAPriorAtManyTimesHaveItsCovariance(t *testing.T) {
	slow(t)
	prior := gp.New(cov.Matern32(2).Scale(4).Plus(cov.Cycle(5).Times(cov.Matern52(9)).Named("cycle")), gp.ConstantMean(3))
	x := table.Grid("x", 0, 10, 1001).Rows(seeded(7).Perm(1001)...)
	for _, p := range []*gp.Process{prior, prior.Slope("x"), prior.Term("cycle")} {
		const count = 2000
		paths, at := must(p.Sample(x, count)), must(p.Predict(x.Head(6)))
		want := must(at.Cov())
		for i := range 6 {
			for j := range i + 1 {
				sum := 0.0
				for _, path := range paths {
					sum += (path[i] - at.Mean()[i]) * (path[j] - at.Mean()[j])
				}
				near(t, p.Name()+": scaled error of a covariance", (sum/count-want.At(i, j))/(at.SD()[i]*at.SD()[j]), 0, 0.1)
			}
		}
		allNear(t, "the first path of fewer", must(p.Sample(x, 2))[0], paths[0], 1e-12)
	}
	if _, err := gp.New(cov.Matern52(1e-200)).Sample(x, 1); err == nil {
		t.Error("an absurd length gives no error")
	}
}

func TestPathsOfALongSeriesHaveItsMoments(t *testing.T) {
	slow(t)
	post := must(gp.New(cov.Matern52(3).Plus(cov.Cycle(6.3).Times(cov.Matern32(20))), gp.ConstantMean(2)).Given(awkwardSeries(1100)))
	x := table.Grid("x", 900, 1200, 3001)
	for _, p := range []*gp.Process{post, post.Slope("x"), post.Term("matern52")} {
		const count = 100
		paths, want := must(p.Sample(x, count)), must(p.Predict(x))
		for _, row := range []int{0, 1300, 1750, 2999} {
			two := must(p.Predict(x.Rows(row, row+1)))
			c, values, steps := must(two.Cov()), make([]float64, count), make([]float64, count)
			for i, path := range paths {
				values[i] = (path[row] - want.Mean()[row]) / want.SD()[row]
				steps[i] = (path[row+1] - path[row]) / math.Sqrt(c.At(0, 0)+c.At(1, 1)-2*c.At(0, 1))
			}
			near(t, p.Name()+": mean of the scaled values", stat.Mean(values, nil), 0, 0.35)
			near(t, p.Name()+": sd of the scaled values", stat.StdDev(values, nil), 1, 0.25)
			near(t, p.Name()+": sd of the scaled steps", stat.StdDev(steps, nil), 1, 0.25)
		}
	}
}
