package gp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Prediction is the distribution of a process at the rows of a table.
//
// [Prediction.SD] and [Prediction.Band] say where the function f lies, which is the
// average of endless observations at a point. A new observation also has noise: see
// [Prediction.ObservationSD] and [Prediction.ObservationBand]. Where [Fit] has chosen
// another scale or a limit for the target, bands are not symmetric about the mean.
type Prediction struct {
	process *Process
	x       *table.Table
	link    *link
	moments                     // on the link's scale
	blur    []float64           // the noise that f averages over, as moments has it
	stated  []float64           // the sds given to WithNoiseSD
	table   func() *table.Table // made once, since a cell shows it as text and as HTML
}

// Predict returns the distribution of p at the rows of x. A posterior picks its
// inputs from x by name; a prior takes all of x's columns.
func (p *Process) Predict(x *table.Table) (_ *Prediction, err error) {
	defer blame(&err)
	return p.prediction(progress.Context(), x)
}

func (p *Process) prediction(ctx context.Context, x *table.Table) (*Prediction, error) {
	o := p.outlook()
	inputs, err := o.read(x)
	if err != nil {
		return nil, err
	}
	at, err := o.moments(ctx, inputs)
	if err == nil && p.fit != nil && p.view.slope != "" {
		err = o.chain(ctx, at, inputs, x.View(p.view.slope))
		o.link = &direct
	}
	if err != nil {
		return nil, err
	}
	predicted := &Prediction{process: p, x: x, link: o.link, moments: at, blur: at.noise}
	predicted.table = sync.OnceValue(predicted.tabulate)
	return predicted, nil
}

// Name says what is predicted, as [Process.Name] does.
func (p *Prediction) Name() string { return p.process.Name() }

// X returns the inputs.
func (p *Prediction) X() *table.Table {
	if p.process.inputs == nil {
		return p.x
	}
	return p.x.Select(p.process.inputs...)
}

// rowwise returns a number for each row.
func (p *Prediction) rowwise(of func(row int) float64) []float64 {
	values := make([]float64, len(p.mean))
	parallel.Blocks(len(values), 1024, 1024*100, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			values[i] = of(i)
		}
	})
	return values
}

// ofRow returns a row's among sds that are one for all rows, one each, or none.
func ofRow(sds []float64, row int) float64 {
	if len(sds) == 0 {
		return 0
	}
	return sds[min(row, len(sds)-1)]
}

// function returns f at a row, where the Gaussian beneath it is z sds above its mean.
func (p *Prediction) function(row int, z float64) float64 {
	return p.link.expect(p.mean[row]+z*p.sd[row], ofRow(p.blur, row))
}

// observation returns the distribution of a new one at a row.
func (p *Prediction) observation(row int) outcome {
	return outcome{p.link, p.mean[row], math.Hypot(p.sd[row], ofRow(p.noise, row))}
}

// Mean returns the mean at each row, of f and of a new observation alike.
func (p *Prediction) Mean() []float64 {
	if *p.link == direct {
		return slices.Clone(p.mean)
	}
	return p.rowwise(func(i int) float64 { return p.link.expect(p.mean[i], math.Hypot(p.sd[i], ofRow(p.blur, i))) })
}

// SD returns the standard deviation of f at each row.
func (p *Prediction) SD() []float64 {
	if *p.link == direct {
		return slices.Clone(p.sd)
	}
	return p.rowwise(func(i int) float64 { return outcome{p.link, p.mean[i], p.sd[i]}.sdOf(ofRow(p.blur, i)) })
}

// Band returns the ends of the central interval in which f lies, at each row,
// with a probability such as 0.95. It panics unless that is between 0 and 1.
func (p *Prediction) Band(probability float64) (lower, upper []float64) {
	z := halfWidth(probability)
	return p.rowwise(func(i int) float64 { return p.function(i, -z) }), p.rowwise(func(i int) float64 { return p.function(i, z) })
}

// halfWidth returns that of a standard normal's central interval.
func halfWidth(probability float64) float64 {
	if !(probability > 0 && probability < 1) {
		panic(fmt.Sprintf("gp: the probability is %g, but must be between 0 and 1, such as 0.95", probability))
	}
	return -distuv.UnitNormal.Quantile((1 - probability) / 2)
}

// NoiseKnown reports whether the noise of a new observation is known: the
// observations were exact or shared one level of noise, or Fit learnt it as a function.
func (p *Prediction) NoiseKnown() bool { return p.noise != nil }

func (p *Prediction) mustKnowNoise() {
	if !p.NoiseKnown() {
		panic(fmt.Sprintf("gp: the observations do not say what noise a new one of %s has: state it with WithNoiseSD", p.Name()))
	}
}

func (p *Prediction) median(row int) float64 { return p.link.back(p.mean[row]) }

// WithNoiseSD returns p for new observations that have the given noise: one sd
// for all rows, or one each. It panics if they are anything else.
func (p *Prediction) WithNoiseSD(sd ...float64) *Prediction {
	if err := checkSDs(sd, len(p.mean)); err != nil {
		panic("gp.WithNoiseSD: " + err.Error())
	}
	q := *p
	q.stated, q.table = slices.Clone(sd), sync.OnceValue(q.tabulate)
	q.noise = p.rowwise(func(i int) float64 { return ofRow(sd, i) * p.link.noiseRate(p.median(i), ofRow(sd, i)) })
	return &q
}

// NoiseSD returns the sd of the noise in a new observation at each row. It panics
// unless [Prediction.NoiseKnown].
func (p *Prediction) NoiseSD() []float64 {
	p.mustKnowNoise()
	if p.stated != nil {
		return p.rowwise(func(i int) float64 { return ofRow(p.stated, i) })
	}
	return p.rowwise(func(i int) float64 { return ofRow(p.noise, i) / p.link.slope(p.median(i)) })
}

// ObservationSD returns the standard deviation of a new observation at each row.
// It panics unless [Prediction.NoiseKnown], as do the next three.
func (p *Prediction) ObservationSD() []float64 {
	p.mustKnowNoise()
	return p.rowwise(func(i int) float64 { return p.observation(i).sd() })
}

// ObservationBand is [Prediction.Band] for a new observation.
func (p *Prediction) ObservationBand(probability float64) (lower, upper []float64) {
	z := halfWidth(probability)
	return p.observedAt(-z), p.observedAt(z)
}

// Quantile returns, at each row, the value that a new observation stays below with
// the given probability. It panics unless that is between 0 and 1.
func (p *Prediction) Quantile(probability float64) []float64 {
	halfWidth(probability)
	return p.observedAt(distuv.UnitNormal.Quantile(probability))
}

// Probability returns, at each row, that of a new observation from lo to hi. Either may be infinite.
func (p *Prediction) Probability(lo, hi float64) []float64 {
	p.mustKnowNoise()
	return p.rowwise(func(i int) float64 { return max(0, p.observation(i).below(hi, true)-p.observation(i).below(lo, false)) })
}

func (p *Prediction) observedAt(z float64) []float64 {
	p.mustKnowNoise()
	return p.rowwise(func(i int) float64 { return p.observation(i).value(z) })
}

// RMSE returns the root mean square error of the mean, over the rows of the predicted
// table that have a true value. Those are in the target's column, or in the one named.
// It panics if there are none.
func (p *Prediction) RMSE(column ...string) float64 { return rmse(p.beside(column)) }

// R2 returns the share of the variance of those true values that the mean predicts:
// 1 if all of it, 0 if no more than their own average does.
func (p *Prediction) R2(column ...string) float64 { return r2(p.beside(column)) }

// beside returns the true values, and the means at their rows.
func (p *Prediction) beside(column []string) (observed, mean []float64) {
	name, all := append(slices.Clip(column), p.Name())[0], p.Mean()
	if err := p.x.Check(name); err != nil {
		panic("gp: a score needs the true values in the predicted table: " + err.Error())
	}
	for i, y := range p.x.View(name) {
		if !math.IsNaN(y) {
			observed, mean = append(observed, y), append(mean, all[i])
		}
	}
	if observed == nil {
		panic(fmt.Sprintf("gp: a score needs true values, and no row has one of %q", name))
	}
	return observed, mean
}

// Cov computes the covariance of f between all rows.
func (p *Prediction) Cov() (_ *mat.SymDense, err error) {
	defer blame(&err)
	if len(p.mean) == 0 {
		return nil, errors.New("a prediction of no rows has no covariance")
	}
	o, ctx := p.process.outlook(), progress.Context()
	x, err := o.read(p.x)
	if err != nil {
		return nil, err
	}
	at, err := o.moments(ctx, x)
	if err != nil {
		return nil, err
	}
	cov, _, err := o.covariance(ctx, x, at.mean)
	if err != nil {
		return nil, err
	}
	if p.process.fit != nil { // the correlations are those of the Gaussian beneath
		scale := p.SD()
		for i, sd := range at.sd {
			scale[i] /= max(sd, math.SmallestNonzeroFloat64)
		}
		for i := range cov.Rows {
			linalg.Product(cov.Row(i)[i:], cov.Row(i)[i:], scale[i:])
			linalg.Affine(cov.Row(i)[i:], scale[i], cov.Row(i)[i:], 0)
		}
	}
	return cov.Sym(), nil
}
