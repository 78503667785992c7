package gmr_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/table"
)

type stored struct {
	Weights     []float64
	Means       [][]float64
	Covariances [][][]float64
	BIC         float64
}

func (s stored) components() (components []gmr.Component) {
	for k, w := range s.Weights {
		components = append(components, component(w, s.Means[k], slices.Concat(s.Covariances[k]...)...))
	}
	return components
}

// The stored values were computed with 60 digits.
func TestFormulas(t *testing.T) {
	var want struct {
		stored
		Queries map[string]struct {
			Given, Want                     []int
			Values, Weights, Mean, Variance []float64
			ComponentMeans                  [][]float64 `json:"component_means"`
			Heaviest                        []float64   `json:"heaviest_component_mean"`
			LogDensity                      float64     `json:"log_density_of_given"`
		}
	}
	readJSON("formulas.json", &want)
	names := letters(4)
	m := must(gmr.New(names, want.components()...))
	for name, q := range want.Queries {
		values, x, outputs := gmr.Values{}, table.New(), []string{}
		for i, j := range q.Given {
			values[names[j]], x = q.Values[i], x.WithColumns(table.Numbers(names[j], q.Values[i]))
		}
		for _, j := range q.Want {
			outputs = append(outputs, names[j])
		}
		given, p := must(must(m.Given(values)).Marginal(outputs...)), must(m.Predict(x, outputs...))
		near(t, name+" weights", 1e-10, weightsOf(given), q.Weights...)
		near(t, name+" predicted weights", 1e-10, p.Weights().Matrix().RawRowView(0), q.Weights...)
		near(t, name+" mean", 1e-10, given.Mean(), q.Mean...)
		near(t, name+" heaviest", 1e-10, given.Heaviest(), q.Heaviest...)
		near(t, name+" density", 1e-10, append(p.LogDensity(), given.LogDensityOfGiven()), q.LogDensity, q.LogDensity)
		for i, output := range outputs {
			sd := math.Sqrt(q.Variance[i])
			near(t, name+" spread", 1e-10, list(given.Cov().At(i, i), given.SD()[i], p.SD(output)[0]), q.Variance[i], sd, sd)
			near(t, name+" prediction", 1e-10, append(p.Mean(output), p.Heaviest(output)...), q.Mean[i], q.Heaviest[i])
			for k, c := range given.Components() {
				near(t, name+" component", 1e-10, list(c.Mean[i], p.ComponentMeans(output).Matrix().At(0, k)), q.ComponentMeans[k][i], q.ComponentMeans[k][i])
			}
		}
	}
}

// testdata/make_sklearn.py states the same starts, priors and steps.
func TestAgreesWithScikitLearn(t *testing.T) {
	var want struct {
		Columns         [][]float64
		Labels          []int
		EM, Variational map[string]stored
	}
	readJSON("sklearn.json", &want)
	d := table.Of("a", want.Columns[0]...).With("b", want.Columns[1]...).With("c", want.Columns[2]...)
	var start []gmr.Component
	for k := range 3 {
		start = append(start, component(1.0/3, d.Matrix().RawRowView(k), 1, 0, 0, 0, 1, 0, 0, 0, 1))
	}
	prior := gmr.VariationalPrior(gmr.Prior{Concentration: 0.4, MeanPrecision: 0.7, Mean: list(0.2, -0.1, 0.3), DegreesOfFreedom: 4.5,
		Cov: mat.NewSymDense(3, list(0.9, 0.2, 0, 0.2, 1.1, -0.3, 0, -0.3, 0.7))})
	for i, kind := range []string{"full", "tied", "diag", "spherical"} {
		common := []gmr.Option{gmr.Covariance(types[i]), gmr.Floor(1e-3), gmr.Steps(12)}
		m := must(gmr.Fit(d, append(common, gmr.StartAt(start...))...))
		near(t, kind, 1e-10, append(flat(m.Components()), m.BIC()), append(flat(want.EM[kind].components()), want.EM[kind].BIC)...)
		if kind != "tied" { // there scikit-learn divides the counts by the number of components
			m = must(gmr.Fit(d, append(common, prior, gmr.StartFromLabels(want.Labels))...))
			near(t, "variational "+kind, 1e-10, flat(m.Components()), flat(want.Variational[kind].components())...)
		}
	}
}

// With one component nothing is approximated, so the bound is the evidence of the normal–Wishart model.
func TestBoundOfOneComponentIsTheEvidence(t *testing.T) {
	d := lesson("geyser").Head(40)
	const n, dim, beta, nu = 40.0, 2.0, 0.5, 3.0
	mean, scatter := list(3, 70), mat.NewSymDense(2, list(2, 1, 1, 90))
	var after mat.SymDense
	stat.CovarianceMatrix(&after, d.Matrix(), nil)
	after.ScaleSym(n-1, &after)
	after.AddSym(&after, scatter)
	away := list(stat.Mean(d.Col(d.Names()[0]), nil)-mean[0], stat.Mean(d.Col(d.Names()[1]), nil)-mean[1])
	after.SymRankOne(&after, beta*n/(beta+n), mat.NewVecDense(2, away))
	want := -n*dim/2*math.Log(math.Pi) + mathext.MvLgamma((nu+n)/2, dim) - mathext.MvLgamma(nu/2, dim) +
		nu/2*math.Log(mat.Det(scatter)) - (nu+n)/2*math.Log(mat.Det(&after)) + dim/2*math.Log(beta/(beta+n))
	for _, kind := range types[:2] {
		m := must(gmr.Fit(d, gmr.Components(1), gmr.Covariance(kind), gmr.Floor(0),
			gmr.VariationalPrior(gmr.Prior{Mean: mean, MeanPrecision: beta, Cov: scatter, DegreesOfFreedom: nu})))
		near(t, "bound", 1e-10, m.Trace()[:1], want)
	}
}

// When only y has gaps, the maximum of the likelihood is x's own moments and the regression on the complete rows (Anderson, 1957).
func TestMissingValuesReachTheKnownMaximum(t *testing.T) {
	whole := lesson("iris").Select("petal_length", "petal_width")
	x, y := whole.Col("petal_length"), whole.Col("petal_width")
	const complete = 110
	intercept, slope := stat.LinearRegression(x[:complete], y[:complete], nil, false)
	residual := 0.0
	for i := range y {
		if i < complete {
			e := y[i] - intercept - slope*x[i]
			residual += e * e / complete
		} else {
			y[i] = nan
		}
	}
	mean, variance := stat.PopMeanVariance(x, nil)
	m := must(gmr.Fit(whole.With("petal_width", y...), gmr.Components(1), gmr.Floor(0)))
	near(t, "parameters", 1e-5, flat(m.Components()),
		1, mean, intercept+slope*mean, variance, slope*variance, slope*variance, residual+slope*slope*variance)
}

// With one component, the prediction is principal component regression, here by gonum's singular values.
func TestPrincipalComponentRegression(t *testing.T) {
	const q = 4
	whole := randomMixture(rand.New(rand.NewPCG(15, 1)), 26, 3).Sample(80)
	inputs := whole.Drop("z")
	for _, d := range []*table.Table{whole, whole.Head(12)} {
		x := d.Drop("z").Matrix()
		for j, name := range inputs.Names() {
			column := d.Col(name)
			mean, sd := stat.MeanStdDev(column, nil)
			for i, v := range column {
				x.Set(i, j, (v-mean)/sd)
			}
		}
		var svd mat.SVD
		var u mat.Dense
		svd.Factorize(x, mat.SVDThin)
		svd.UTo(&u)
		want := slices.Repeat(list(stat.Mean(d.Col("z"), nil)), d.Len())
		for a := range q {
			scores := mat.Col(nil, a, &u)
			floats.AddScaled(want, floats.Dot(scores, d.Col("z")), scores)
		}
		m := must(gmr.Fit(d, gmr.Principal(q, inputs.Names()...), gmr.Components(1), gmr.Covariance(gmr.Full), gmr.Floor(0)))
		near(t, "prediction", 1e-6, must(m.Predict(d, "z")).Mean("z"), want...)
	}
}
