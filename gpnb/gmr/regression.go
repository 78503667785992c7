package gmr

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// A regression is a mixture's conditional of the variables b, worked out for every value of the variables a.
type regression struct {
	a, b  []int
	gates []gate
	runs  []run

	// The components' means are base + gain·(x − centre), all from one product.
	// That of output i in component k is row i·K + k.
	centre []float64
	base   []float64
	gain   linalg.Matrix
	covs   []linalg.Matrix
}

// A gate is a component's weighted marginal density of the inputs.
type gate struct {
	offset   float64
	mean     []float64
	whitener linalg.Matrix
}

// regression remembers the last that it made, since a search asks for the same one again and again.
func (m *Mixture) regression(a, b []int) (*regression, error) {
	count, latest := len(m.parts), &m.latest[min(len(b), 1)]
	if r := latest.Load(); r != nil && slices.Equal(r.a, a) && slices.Equal(r.b, b) {
		return r, nil
	}
	r := &regression{a: slices.Clone(a), b: slices.Clone(b), runs: runsOf(m.parts), centre: condition.Take(centreOf(m.parts), a),
		base: make([]float64, count*len(b)), gain: linalg.NewMatrix(count*len(b), len(a))}
	for k, p := range m.parts {
		own := condition.NewRegression(len(a), len(b))
		if own.Set(p.cov, a, b) != nil {
			return nil, errSingular
		}
		g := gate{offset: p.logWeight, mean: condition.Take(p.mean, a)}
		if len(a) > 0 {
			g.offset, g.whitener = g.offset+condition.LogPeak(own.U), whitener(own.U)
		}
		base, residual := condition.Take(p.mean, b), slices.Clone(r.centre)
		floats.Sub(residual, g.mean)
		own.Mean(base, residual)
		for i, v := range base {
			r.base[i*count+k] = v
			own.Gain.Col(r.gain.Row(i*count+k), i)
		}
		r.gates, r.covs = append(r.gates, g), append(r.covs, own.Cov)
	}
	latest.Store(r)
	return r, nil
}

// A batch is a regression at some rows of a table.
type batch struct {
	*regression
	first int   // the table's row for the batch's first,
	rows  []int // or for each of them, if they are not consecutive

	x          linalg.Matrix // inputs × rows
	weights    linalg.Matrix // components × rows
	logDensity []float64     // of the inputs
	means      linalg.Matrix
	scratch    linalg.Scratch
}

// evaluate computes all that follows from x.
func (b *batch) evaluate() {
	n := b.x.Cols
	b.weights, b.logDensity = b.scratch.Matrix(len(b.gates), n), b.scratch.Vector(n)
	for k, g := range b.gates {
		if len(b.a) == 0 {
			linalg.Fill(b.weights.Row(k), g.offset)
		} else {
			linalg.LogGaussian(b.weights.Row(k), b.x, g.mean, g.whitener, g.offset)
		}
	}
	b.weigh()
	if len(b.b) == 0 {
		return
	}
	b.means = b.scratch.Matrix(len(b.base), n)
	for i, v := range b.base {
		linalg.Fill(b.means.Row(i), v)
	}
	if len(b.a) > 0 {
		centred := b.scratch.Matrix(len(b.a), n)
		linalg.Centre(centred, b.x, b.centre)
		linalg.AddMul(b.means, 1, b.gain, centred)
	}
}

// weigh turns the gates' log densities into weights, which within each member of an average sum to its share.
func (b *batch) weigh() {
	if len(b.runs) == 1 {
		linalg.Softmax(b.weights, b.logDensity)
		return
	}
	densities := b.scratch.Matrix(len(b.runs), b.len())
	for i, r := range b.runs {
		own, share := b.weights.Slice(r.lo, r.hi, 0, b.len()), math.Exp(r.logShare)
		linalg.Softmax(own, densities.Row(i))
		for k := range own.Rows {
			linalg.Affine(own.Row(k), share, own.Row(k), 0)
		}
	}
	linalg.Softmax(densities, b.logDensity)
}

func (b *batch) len() int { return b.x.Cols }

// row returns the table's row for the batch's row j.
func (b *batch) row(j int) int {
	if b.rows != nil {
		return b.rows[j]
	}
	return b.first + j
}

// put copies the batch's values to their rows of a column.
func (b *batch) put(column, values []float64) {
	if b.rows == nil {
		copy(column[b.first:], values)
	}
	for j, row := range b.rows {
		column[row] = values[j]
	}
}

// meansOf returns output i's mean in each component (rows) at each row of the batch (columns).
func (b *batch) meansOf(i int) linalg.Matrix {
	return b.means.Slice(i*len(b.gates), (i+1)*len(b.gates), 0, b.len())
}

// moments returns the mean and standard deviation of output i, in scratch.
func (b *batch) moments(i int) (mean, sd []float64) {
	mean, sd, away := b.scratch.Vector(b.len()), b.scratch.Vector(b.len()), b.scratch.Vector(b.len())
	clear(mean)
	clear(sd)
	means := b.meansOf(i)
	for k := range b.gates {
		linalg.AddProduct(mean, b.weights.Row(k), means.Row(k))
	}
	for k, cov := range b.covs {
		copy(away, means.Row(k))
		linalg.AddScaled(away, -1, mean)
		linalg.Quadratic(away, away, cov.At(i, i), 0, 1)
		linalg.AddProduct(sd, b.weights.Row(k), away)
	}
	linalg.Sqrt(sd, sd)
	return mean, sd
}

// heaviest returns the component of largest weight at row j.
func (b *batch) heaviest(j int) (best int) {
	for k := range b.gates {
		if b.weights.At(k, j) > b.weights.At(best, j) {
			best = k
		}
	}
	return best
}

// eachLine visits the distribution of the first output at each row of the table. The line is reused.
func (b *batch) eachLine(visit func(row int, l line)) {
	least := 0.0
	if len(b.runs) > 1 {
		least = 1e-11 // at any one row, most of an average's components have no say
	}
	var l line
	sds := collect(b.covs, func(cov linalg.Matrix) float64 { return math.Sqrt(cov.At(0, 0)) })
	for j := range b.len() {
		l = l[:0]
		for k, sd := range sds {
			if w := b.weights.At(k, j); w > least {
				l = l.with(w, b.means.At(k, j), sd)
			}
		}
		visit(b.row(j), l)
	}
}
