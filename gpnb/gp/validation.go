package gp

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// heldOut remembers the leave-one-out errors of a posterior once they are asked for, and its inputs' relevance.
type heldOut struct {
	mu             sync.Mutex
	miss, variance []float64
	shares         map[view][]float64
}

func (p *gaussian) leaveOneOut(ctx context.Context) (miss, variance []float64, err error) {
	h := p.held
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.miss == nil {
		miss, variance = make([]float64, p.data.len()), make([]float64, p.data.len())
		if err := p.post.leaveOneOut(ctx, p.model, p.data, miss, variance); err != nil {
			return nil, nil, err
		}
		h.miss, h.variance = miss, variance
	}
	return h.miss, h.variance, nil
}

// Validation is the prediction of each observation from others.
type Validation struct {
	name     string
	x        *table.Table
	observed []float64
	held     []outcome
	fold     []int // of each row, or nil if one row was left out at a time
}

// LeaveOneOut predicts each observation of what p predicts from all the others, in
// closed form. For a [Fit] this allows for the row's pull on the parameters, and so
// estimates what new rows will show. Otherwise the parameters stay as they are, and
// if they were fitted to few rows the result is better than new rows would give.
func (p *Process) LeaveOneOut() (_ *Validation, err error) {
	defer blame(&err)
	if err := p.observed("LeaveOneOut"); err != nil {
		return nil, err
	}
	if p.view.output == unchosen {
		return nil, fmt.Errorf("choose with Output which of %q to validate", p.model.outputs)
	}
	return p.validate(progress.Context(), true)
}

// validate predicts every row, or else those by which p is judged.
func (p *Process) validate(ctx context.Context, every bool) (*Validation, error) {
	d, o := p.Data(), p.outlook()
	if len(d.Y) == 0 {
		return nil, fmt.Errorf("there are no observations of %s", p.Name())
	}
	at := condition.Rest(len(d.Y), nil)
	if some := o.best.checked(len(at)); !every && len(some) < len(at) {
		at, d = some, Data{X: d.X.Rows(some...), Y: condition.Take(d.Y, some)}
	}
	held, err := o.heldOut(ctx, o.best.channel(p.inputs), at)
	if p.view.slope != "" && p.fit != nil {
		for i := range held {
			rate := o.frame.axis(p.view.slope).rate(d.X.View(p.view.slope)[i])
			held[i] = outcome{&direct, held[i].centre * rate, held[i].width * rate}
		}
	}
	return &Validation{name: p.Name(), x: d.X, observed: d.Y, held: held}, err
}

func (p *gaussian) nameOf(c gram.Channel) string {
	if c.Slope == gram.Level {
		return p.model.outputs[c.Output]
	}
	return channelName(p.model.outputs[c.Output], p.inputs[c.Slope])
}

// Name says what was observed.
func (v *Validation) Name() string { return v.name }

// Observed returns the value of each row.
func (v *Validation) Observed() []float64 { return slices.Clone(v.observed) }

// Folds returns the fold of [CrossValidate] that each row was in, counted from 0; after [Process.LeaveOneOut], nil.
func (v *Validation) Folds() []int { return slices.Clone(v.fold) }

// rowwise returns a function of each row's prediction and value.
func (v *Validation) rowwise(of func(o outcome, y float64) float64) []float64 {
	values := make([]float64, len(v.held))
	for i, o := range v.held {
		values[i] = of(o, v.observed[i])
	}
	return values
}

// Mean returns the prediction of each row from the others.
func (v *Validation) Mean() []float64 {
	return v.rowwise(func(o outcome, _ float64) float64 { return o.mean() })
}

// SD returns the standard deviation of each prediction, with the row's noise.
func (v *Validation) SD() []float64 {
	return v.rowwise(func(o outcome, _ float64) float64 { return o.sd() })
}

// Band returns the ends of the central interval in which each row was to lie with a
// probability such as 0.95. It panics unless that is between 0 and 1.
func (v *Validation) Band(probability float64) (lower, upper []float64) {
	z := halfWidth(probability)
	return v.rowwise(func(o outcome, _ float64) float64 { return o.value(-z) }), v.rowwise(func(o outcome, _ float64) float64 { return o.value(z) })
}

// RMSE returns the root mean square error.
func (v *Validation) RMSE() float64 { return rmse(v.observed, v.Mean()) }

// R2 returns the share of the values' variance that is predicted: 1 if all of it,
// 0 if no more than by their average. If the values are all the same it is 0.
func (v *Validation) R2() float64 { return r2(v.observed, v.Mean()) }

// gaussianR2 is R2 on the scale of the link.
func (v *Validation) gaussianR2() float64 {
	return r2(v.rowwise(outcome.at), v.rowwise(func(o outcome, _ float64) float64 { return o.centre }))
}

func rmse(observed, mean []float64) float64 {
	return floats.Distance(observed, mean, 2) / math.Sqrt(float64(len(observed)))
}

func r2(observed, mean []float64) float64 {
	if slices.Min(observed) == slices.Max(observed) {
		return 0
	}
	return 1 - math.Pow(rmse(observed, mean)/spreadOf(observed).sd, 2)
}

// Coverage returns the share of the values that lie in their 95% band.
func (v *Validation) Coverage() float64 {
	z := halfWidth(0.95)
	return stat.Mean(v.rowwise(func(o outcome, y float64) float64 {
		if o.value(-z) <= y && y <= o.value(z) {
			return 1
		}
		return 0
	}), nil)
}

// LogDensity returns the mean log density of the values under their predictions,
// which rewards a right sd as well as a right mean.
func (v *Validation) LogDensity() float64 { return stat.Mean(v.rowwise(outcome.logDensity), nil) }

// Table returns the inputs beside the columns "observed", "mean", "sd" and "z", which
// is the error in sds, on the scale on which it is Gaussian.
func (v *Validation) Table() *table.Table {
	t := withColumn(withColumn(v.x, "observed", v.observed), "mean", v.Mean())
	return withColumn(withColumn(t, "sd", v.SD()), "z", v.rowwise(outcome.score))
}

// scores returns the columns that sum up each validation in a row.
func scores(all []*Validation) []table.Column {
	column := func(name string, score func(*Validation) float64) table.Column {
		values := make([]float64, len(all))
		for i, v := range all {
			values[i] = score(v)
		}
		return table.Numbers(name, values...)
	}
	return []table.Column{
		column("RMSE", (*Validation).RMSE), column("R²", (*Validation).R2),
		column("in 95% band", (*Validation).Coverage), column("log density", (*Validation).LogDensity),
	}
}

func (v *Validation) report() table.Report {
	from := "the others"
	if v.fold != nil {
		from = fmt.Sprintf("a fit to the other %s", counted(slices.Max(v.fold), "fold"))
	}
	return table.Report{
		Title:    "Each observation of " + v.name + ", predicted from " + from,
		Sections: []table.Section{{Table: table.New(scores([]*Validation{v})...)}, {Table: v.Table()}},
	}
}

// String returns the scores and [Validation.Table] as aligned text.
func (v *Validation) String() string { return v.report().String() }

// HTML returns the scores and [Validation.Table] as HTML.
func (v *Validation) HTML() string { return v.report().HTML() }
