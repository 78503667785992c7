package gp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Observations are values of one output, or of its slope, at the rows of a table.
// What is wrong with them is reported by [Process.Given].
type Observations struct {
	x             *table.Table
	y             []float64
	planned       bool
	output, slope string
	noise         statedNoise
	beyond        []censoring
}

// statedNoise has at most one of its first fields set.
type statedNoise struct {
	level gram.Param    // one for all rows
	sds   []float64     // one for each
	cov   linalg.Matrix // both triangles
	usual bool          // that of a new observation, whatever the process takes it to be
	err   error

	extra []float64 // a variance for each row, on top of any of those
}

// scaled returns the noise of values that were each multiplied by a rate.
func (n statedNoise) scaled(rates []float64) statedNoise {
	if !slices.ContainsFunc(rates, func(rate float64) bool { return rate != 1 }) {
		return n
	}
	if n.level.Value > 0 {
		n.level, n.sds = gram.Param{}, slices.Repeat([]float64{math.Sqrt(n.level.Raised())}, len(rates))
	}
	if n.sds = slices.Clone(n.sds); n.sds != nil {
		linalg.Product(n.sds, n.sds, rates)
	}
	if n.cov.Rows > 0 {
		n.cov = n.cov.Clone()
		for i, rate := range rates {
			linalg.Product(n.cov.Row(i), n.cov.Row(i), rates)
			linalg.Affine(n.cov.Row(i), rate, n.cov.Row(i), 0)
		}
	}
	return n
}

// Observe returns the values y at the rows of x, whose columns are the inputs.
// They are exact until noise is stated.
func Observe(x *table.Table, y []float64) Observations {
	return Observations{x: x, y: slices.Clone(y)}
}

// Plan returns observations that are yet to be made, for [Process.SDAfter].
func Plan(x *table.Table) Observations {
	o := Observations{x: x, planned: true}
	if x != nil {
		o.y = make([]float64, x.Len())
	}
	return o
}

// NoiseSD returns o with independent noise of one sd for all rows, or one each.
// A single sd is the parameter "noise", which [Process.Optimize] fits; those
// given by row count as known.
func (o Observations) NoiseSD(sd ...float64) Observations {
	switch err := checkSDs(sd, len(o.y)); {
	case err != nil:
		o.noise = statedNoise{err: err}
	case len(sd) == 1:
		o.noise = statedNoise{level: gram.Param{Name: "noise", Role: noise, Value: sd[0], Power: 2, Stated: true}}
	default:
		o.noise = statedNoise{sds: slices.Clone(sd)}
	}
	return o
}

func checkSDs(sd []float64, rows int) error {
	if len(sd) != 1 && len(sd) != rows {
		return fmt.Errorf("there are %d noise sds for %d rows: give one, or one each", len(sd), rows)
	}
	for i, v := range sd {
		if !condition.Finite(v*v) || v < 0 {
			where := ""
			if len(sd) > 1 {
				where = fmt.Sprintf(" of row %d", i+1)
			}
			return fmt.Errorf("the noise sd%s is %s, but must be finite and not negative", where, gram.Describe(v))
		}
	}
	return nil
}

// NoisePrecision returns o with independent noise of variance 1/beta, under the
// parameter "beta", as Bishop writes it.
func (o Observations) NoisePrecision(beta float64) Observations {
	o.noise = statedNoise{level: gram.Param{Name: "beta", Role: noise, Value: beta, Power: -1, Stated: true}}
	o.noise.err = admits(o.noise.level, beta)
	return o
}

// NoiseCov returns o with noise of the known covariance n between its rows.
func (o Observations) NoiseCov(n mat.Symmetric) Observations {
	if dense, ok := n.(*mat.SymDense); n == nil || ok && dense == nil || n.SymmetricDim() != len(o.y) {
		o.noise = statedNoise{err: fmt.Errorf("the noise covariance must be %d × %[1]d, with a row for each observation", len(o.y))}
		return o
	}
	rows := make([]string, len(o.y))
	for i := range rows {
		rows[i] = "row " + strconv.Itoa(i+1)
	}
	checked, err := condition.Check(rows, make([]float64, len(rows)), n)
	if o.noise = (statedNoise{cov: checked.Cov}); err != nil {
		o.noise = statedNoise{err: fmt.Errorf("the noise: %w", err)}
	}
	return o
}

// Of returns o as observations of the named output of a joint process.
func (o Observations) Of(output string) Observations {
	o.output = output
	return o
}

// Slope returns o as observations of the derivative along an input.
func (o Observations) Slope(input string) Observations {
	o.slope = input
	return o
}

func (o Observations) check() error {
	switch i := gram.NotFinite(o.y); {
	case o.x == nil || len(o.x.Names()) == 0:
		return errors.New("the table of inputs has no columns")
	case o.x.Len() != len(o.y):
		return fmt.Errorf("there are %d values for %d rows of inputs: give one for each row", len(o.y), o.x.Len())
	case i >= 0:
		return fmt.Errorf("the value in row %d is %s, but must be finite: leave the row out, as Fit and a table's Complete do", i+1, gram.Describe(o.y[i]))
	}
	return o.noise.err
}

// variances returns the noise variance of each row that is not a parameter.
func (n statedNoise) variances(rows int) []float64 {
	v := make([]float64, rows)
	for i, sd := range n.sds {
		v[i] = sd * sd
	}
	for i := range n.cov.Rows {
		v[i] = n.cov.At(i, i)
	}
	for i, variance := range n.extra {
		v[i] += variance
	}
	return v
}

// sdsOf returns the noise sd of each row.
func (n statedNoise) sdsOf(rows int) []float64 {
	sds := n.variances(rows)
	if n.level.Value > 0 {
		linalg.Fill(sds, n.level.Raised())
	}
	linalg.Sqrt(sds, sds)
	return sds
}

// Name says what is observed: an output, "f" if none is named, or a slope such as "df/dx".
func (o Observations) Name() string { return channelName(cmp.Or(o.output, "f"), o.slope) }

// Data returns the observations, or what is wrong with them. Planned ones have no Y.
func (o Observations) Data() (_ Data, err error) {
	defer blame(&err)
	if err := o.check(); err != nil {
		return Data{}, err
	}
	d := Data{X: o.x, NoiseSD: o.noise.sdsOf(len(o.y))}
	if !o.planned {
		d.Y = slices.Clone(o.y)
	}
	return d, nil
}

func (o Observations) report() table.Report {
	r := table.Report{Title: "Observations of " + o.Name()}
	d, err := o.Data()
	if err != nil {
		r.Notes = []string{err.Error()}
		return r
	}
	if !o.planned {
		d.X = withColumn(d.X, o.Name(), d.Y)
	}
	r.Sections = []table.Section{{Table: withColumn(d.X, "noise sd", d.NoiseSD)}}
	return r
}

// String returns the observations as aligned text.
func (o Observations) String() string { return o.report().String() }

// HTML returns the observations as a table.
func (o Observations) HTML() string { return o.report().HTML() }

// withColumn adds a column to a table of inputs, and never in place of one.
func withColumn(t *table.Table, name string, values []float64) *table.Table {
	return t.WithColumns(table.Numbers(unused(t, name), values...))
}

func unused(t *table.Table, name string) string {
	for t.Has(name) {
		name += "_"
	}
	return name
}
