package gp

import (
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/table"
)

func (p *Prediction) noisy() bool {
	return slices.ContainsFunc(p.noise, func(sd float64) bool { return sd > 0 })
}

// Table returns the columns that identify the rows and the inputs, beside the columns
// "mean", "sd", "lower" and "upper", which are of f and its 95% band, and
// "observation sd" if there is known noise. A name that an input has already gains a "_".
func (p *Prediction) Table() *table.Table { return p.table() }

func (p *Prediction) tabulate() *table.Table {
	t := p.X()
	if f := p.process.fit; f != nil {
		t = p.x.Select(slices.Concat(f.schema.Identifiers(p.x), t.Names())...)
	}
	lower, upper := p.Band(0.95)
	t = withColumn(withColumn(t, "mean", p.Mean()), "sd", p.SD())
	if t = withColumn(withColumn(t, "lower", lower), "upper", upper); p.noisy() {
		t = withColumn(t, "observation sd", p.ObservationSD())
	}
	return t
}

// Notes says what to watch for, such as a label that the data do not have.
func (p *Prediction) Notes() []string {
	o := p.process.outlook()
	if o.frame == nil {
		return o.best.inferenceNotes()
	}
	seen := p.process.fit.seen[gram.Channel{Output: p.process.view.output, Slope: gram.Level}]
	return append(o.frame.doubts(p.x, seen.X), o.best.inferenceNotes()...)
}

func (p *Prediction) report() table.Report {
	const beside = 4 // the most inputs that leave room for the answer after them
	caption, t := "sd, lower and upper (95%) are of the function itself", p.Table()
	if p.noisy() {
		caption += "; observation sd adds the noise"
	}
	if inputs := p.X().Names(); len(inputs) > beside {
		t = t.Select(append(t.Drop(inputs...).Names(), inputs...)...)
	}
	title := "Prediction of " + p.Name()
	if p.process.fit != nil && p.scorable() {
		title += fmt.Sprintf("; against the true values, R² %.3f and RMSE %s", p.R2(), gram.Number(p.RMSE()))
	}
	return table.Report{Title: title, Sections: []table.Section{{Caption: caption, Table: t}}, Notes: p.Notes()}
}

// scorable reports whether the rows have enough true values, not all the same, for R² to mean something.
func (p *Prediction) scorable() bool {
	if p.x.Check(p.Name()) != nil {
		return false
	}
	known := slices.DeleteFunc(p.x.Col(p.Name()), math.IsNaN)
	return len(known) > 2 && slices.Min(known) < slices.Max(known)
}

// String returns [Prediction.Table] as aligned text.
func (p *Prediction) String() string { return p.report().String() }

// HTML returns [Prediction.Table] as HTML.
func (p *Prediction) HTML() string { return p.report().HTML() }
