package gp_test

import (
	"testing"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

func TestRowsOfALongTableArePredictedAsIfAlone(t *testing.T) {
	prior := gp.New(cov.SE(1).Plus(cov.Linear()), gp.Mean(func(x []float64) float64 { return 3 * x[0] }))
	post := must(prior.Given(gp.Observe(xs(1, 3, 4), []float64{0.5, -1, 0.2}).NoiseSD(0.25)))
	long := table.Grid("x", 0, 6, 40_001)
	all := must(post.Predict(long))
	mean, sd := all.Mean(), all.SD()
	for row := 0; row < long.Len(); row += 1000 {
		alone := must(post.Predict(long.Rows(row)))
		allNear(t, "mean and sd", []float64{mean[row], sd[row]}, []float64{alone.Mean()[0], alone.SD()[0]}, 1e-12)
	}
}
