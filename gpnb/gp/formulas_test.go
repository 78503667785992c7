package gp_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// formula reads an entry of testdata/formulas.json, whose values come from
// 60-digit arithmetic.
func formula(name string, into any) {
	var all map[string]json.RawMessage
	must(0, json.Unmarshal(must(os.ReadFile("testdata/formulas.json")), &all))
	must(0, json.Unmarshal(all[name], into))
}

type moments struct {
	Mean, Variance []float64
	Cov            float64 `json:"cov_first_two"`
	Likelihood     float64 `json:"log_marginal_likelihood"`
}

func (want moments) check(t *testing.T, p *gp.Process, query *table.Table) {
	t.Helper()
	got := must(p.Predict(query))
	allNear(t, "mean", got.Mean(), want.Mean, 1e-10)
	allNear(t, "variance", squares(got.SD()), want.Variance, 1e-10)
	allNear(t, "sd", got.SD(), mapped(want.Variance, math.Sqrt), 1e-7)
	near(t, "covariance", must(got.Cov()).At(1, 0), want.Cov, 1e-10)
	near(t, "likelihood", p.LogMarginalLikelihood(), want.Likelihood, 1e-10)
}

func TestFormulasOfOneOutput(t *testing.T) {
	for _, name := range []string{"exact", "exact_mean_function", "homoskedastic", "heteroskedastic", "correlated_noise"} {
		t.Run(name, func(t *testing.T) {
			var c struct {
				moments
				X, Y, Query []float64
				SD          json.RawMessage `json:"noise_sd"`
				Noise       [][]float64     `json:"noise_covariance"`
			}
			formula(name, &c)
			prior, obs := gp.New(cov.SE(1)), gp.Observe(xs(c.X...), c.Y)
			switch sd := []float64{0}; name {
			case "exact_mean_function":
				prior = gp.New(cov.SE(1), gp.Mean(func(x []float64) float64 { return 1 + x[0]/2 }))
			case "homoskedastic":
				obs = obs.NoiseSD(must(sd, json.Unmarshal(c.SD, &sd[0]))...)
			case "heteroskedastic":
				must(0, json.Unmarshal(c.SD, &sd))
				obs = obs.NoiseSD(sd...)
			case "correlated_noise":
				obs = obs.NoiseCov(mat.NewSymDense(len(c.Y), slices.Concat(c.Noise...)))
			}
			c.check(t, must(prior.Given(obs)), xs(c.Query...))
		})
	}
}

func TestFormulasOfMoments(t *testing.T) {
	var data struct{ X, Y []float64 }
	var want struct {
		At, Mean, SD float64
		Rho, Z       []float64
	}
	formula("homoskedastic", &data)
	formula("moments", &want)
	got := must(must(gp.New(cov.SE(1)).Given(gp.Observe(xs(data.X...), data.Y).NoiseSD(0.25))).Explain(xs(want.At)))
	allNear(t, "rho", got.Rho, want.Rho, 1e-12)
	allNear(t, "z", got.Z, want.Z, 1e-12)
	near(t, "mean", got.Mean, want.Mean, 1e-12)
	near(t, "sd", got.SD, want.SD, 1e-12)
	near(t, "sum of the shifts", floats.Sum(got.Shift), want.Mean, 1e-12)
}

func TestFormulasOfJointProcesses(t *testing.T) {
	for _, name := range []string{"joint_rho_0.9", "joint_rho_0.0", "joint_rho_-0.6"} {
		var c struct {
			Rho   float64
			XF    []float64 `json:"x_f"`
			YF    []float64 `json:"y_f"`
			XG    []float64 `json:"x_g"`
			YG    []float64 `json:"y_g"`
			Query []float64
			F, G  moments
		}
		formula(name, &c)
		prior, f, g := gp.Joint(cov.SE(1), "f", "g"), gp.Observe(xs(c.XF...), c.YF).Of("f"), gp.Observe(xs(c.XG...), c.YG).Of("g")
		for _, post := range []*gp.Process{must(prior.Corr("f", "g", c.Rho).Given(f, g)), must(prior.Given(g, f)).Corr("g", "f", c.Rho)} {
			c.F.check(t, post.Output("f"), xs(c.Query...))
			c.G.check(t, post.Output("g"), xs(c.Query...))
		}
	}
}

func TestFormulasOfSlopes(t *testing.T) {
	var c struct {
		X, Y, Query []float64
		XSlope      []float64 `json:"x_slope"`
		YSlope      []float64 `json:"y_slope"`
		F, Slope    moments
	}
	formula("derivative_observations", &c)
	post := must(gp.New(cov.SE(1)).Given(gp.Observe(xs(c.X...), c.Y), gp.Observe(xs(c.XSlope...), c.YSlope).Slope("x")))
	c.F.check(t, post, xs(c.Query...))
	c.Slope.check(t, post.Slope("x"), xs(c.Query...))
}

func TestFormulasOfBishop(t *testing.T) {
	var c struct {
		moments
		Beta     float64
		Theta, Y []float64
		X, Query [][]float64
		Gradient []float64 `json:"gradient_beta_theta"`
	}
	formula("prml", &c)
	k := cov.Bishop(c.Theta[0], c.Theta[1], c.Theta[2], c.Theta[3])
	post := must(gp.New(k).Given(gp.Observe(rowsOf(c.X...), c.Y).NoisePrecision(c.Beta)))
	c.check(t, post, rowsOf(c.Query...))
	g := must(post.Gradient())
	allNear(t, "gradient", []float64{g["beta"], g["theta0"], g["theta1"], g["theta2"], g["theta3"]}, c.Gradient, 1e-10)
}
