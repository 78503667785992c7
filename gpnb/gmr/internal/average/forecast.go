package average

import (
	"context"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// A forecast is what a team says of one column, given the others, at the rows that were hidden from it.
type forecast struct {
	// With a row for each component, the density of the true value is Σ height·exp(−miss/2).
	// For a label, height is the component's part of the true level's probability, and miss is 0.
	height, miss linalg.Matrix
	residual     []float64 // of the mean
	seen         []float64 // 1 where the row has a value, and otherwise 0
	label        bool
	spread       *spread // only of a tied column
}

// forecast returns the members' forecasts of some columns.
func (s *study) forecast(members [][]em.Component, columns []int) (map[int]*forecast, error) {
	size := len(slices.MaxFunc(members, func(a, b []em.Component) int { return len(a) - len(b) }))
	forecasts := map[int]*forecast{}
	for _, j := range columns {
		f := &forecast{height: linalg.NewMatrix(size, s.hidden), miss: linalg.NewMatrix(size, s.hidden),
			residual: make([]float64, s.hidden), seen: make([]float64, s.hidden), label: len(s.Columns[j]) > 1}
		if s.tied[j] {
			f.spread = &spread{linalg.NewMatrix(size, s.hidden), linalg.NewMatrix(size, s.hidden), linalg.NewMatrix(size, s.hidden)}
		}
		for row := range f.seen {
			if s.seen(j, row) {
				f.seen[row] = 1
			}
		}
		forecasts[j] = f
	}
	for i, components := range members {
		if err := s.forecastFold(forecasts, components, s.folds[i]); err != nil {
			return nil, err
		}
	}
	return forecasts, nil
}

// A glance is one component's view of the hidden rows.
type glance struct {
	inverse    linalg.Matrix // U⁻¹, whose product with its transpose is the precision Λ
	white      linalg.Matrix // U⁻ᵀ(x − μ)
	logDensity []float64     // with the component's weight
}

func (s *study) forecastFold(forecasts map[int]*forecast, components []em.Component, f fold) error {
	var scratch linalg.Scratch
	defer scratch.Release()
	x := f.all.Columns(f.lo, f.hi)
	d, n := x.Rows, x.Cols
	glances, factor, whitener, away := make([]glance, len(components)), scratch.Matrix(d, d), scratch.Matrix(d, d), scratch.Matrix(d, n)
	for k, c := range components {
		if factor.Copy(c.Cov); linalg.Cholesky(context.Background(), factor) != nil {
			return em.ErrSingular
		}
		g := glance{scratch.Matrix(d, d), scratch.Matrix(d, n), scratch.Vector(n)}
		linalg.Whitener(whitener, factor)
		g.inverse.CopyT(whitener)
		linalg.Centre(away, x, c.Mean)
		g.white.Zero()
		linalg.AddMulTN(g.white, 1, g.inverse, away)
		linalg.ColumnSquares(g.logDensity, g.white)
		linalg.Affine(g.logDensity, -0.5, g.logDensity, math.Log(c.Weight)+condition.LogPeak(factor))
		glances[k] = g
	}
	gates, logSum := scratch.Matrix(len(components), n), scratch.Vector(n)
	for j, forecast := range forecasts {
		height, miss := forecast.height.Columns(f.lo, f.hi), forecast.miss.Columns(f.lo, f.hi)
		residuals, c := linalg.NewMatrix(len(components), n), s.Columns[j]
		for k, g := range glances {
			if !forecast.label {
				g.number(gates.Row(k), height.Row(k), miss.Row(k), residuals.Row(k), c[0])
			} else if err := g.label(gates.Row(k), height.Row(k), x.Slice(c[0], c[0]+len(c), 0, n), c[0]); err != nil {
				return err
			}
		}
		linalg.Softmax(gates, logSum)
		for k := range glances {
			if kept := forecast.spread; kept != nil {
				copy(kept.gate.Row(k)[f.lo:], gates.Row(k))
				copy(kept.residual.Row(k)[f.lo:], residuals.Row(k))
				copy(kept.sharpness.Row(k)[f.lo:], height.Row(k))
			}
			linalg.Product(height.Row(k), height.Row(k), gates.Row(k))
			linalg.AddProduct(forecast.residual[f.lo:f.hi], residuals.Row(k), gates.Row(k))
		}
	}
	return nil
}

// number leaves out variable i. Given the rest it has the variance 1/Λᵢᵢ and the residual
// (Λ(x − μ))ᵢ/Λᵢᵢ, and the density of the rest is the whole row's over its own.
func (g glance) number(gate, height, miss, residual []float64, i int) {
	row := g.inverse.Row(i)
	precision := linalg.Dot(row, row)
	linalg.AddMulTVec(residual, 1/precision, g.white, row)
	linalg.Quadratic(miss, residual, 0, 0, precision)
	linalg.Fill(height, math.Sqrt(precision))
	linalg.Affine(gate, 0.5, miss, -math.Log(precision)/2)
	linalg.AddScaled(gate, 1, g.logDensity)
}

// label is [glance.number] for the indicators that start at variable first.
func (g glance) label(gate, probability []float64, indicators linalg.Matrix, first int) error {
	var scratch linalg.Scratch
	defer scratch.Release()
	size, n := indicators.Rows, indicators.Cols
	rows := g.inverse.Slice(first, first+size, 0, g.inverse.Cols)
	precision, residual := scratch.Matrix(size, size), scratch.Matrix(size, n)
	precision.Zero()
	residual.Zero()
	linalg.AddSymNT(precision, 1, rows)
	if linalg.Cholesky(context.Background(), precision) != nil {
		return em.ErrSingular
	}
	linalg.AddMul(residual, 1, rows, g.white)
	linalg.SolveUT(precision, residual)
	linalg.ColumnSquares(gate, residual)
	linalg.Affine(gate, 0.5, gate, -linalg.LogDet(precision)/2)
	linalg.AddScaled(gate, 1, g.logDensity)
	linalg.SolveU(precision, residual)
	means := scratch.Vector(size)
	for j := range n {
		for i := range means {
			means[i] = indicators.At(i, j) - residual.At(i, j)
		}
		for i, p := range Probabilities(means) {
			probability[j] += p * max(0, min(1, indicators.At(i, j)))
		}
	}
	return nil
}

// Probabilities turns the means of a label's indicators in one component into the probabilities of its levels, in place.
func Probabilities(means []float64) []float64 {
	least := 0.005 / float64(len(means)) // a straight line that reaches 0 is no proof that a level cannot be
	for i, m := range means {
		means[i] = max(m, least)
	}
	linalg.Affine(means, 1/linalg.Sum(means), means, 0)
	return means
}

// densities returns the density of each true value, with every variance multiplied by the widening.
func (f *forecast) densities(widening float64) []float64 {
	var scratch linalg.Scratch
	defer scratch.Release()
	density, kernel := make([]float64, f.height.Cols), scratch.Vector(f.height.Cols)
	for k := range f.height.Rows {
		linalg.ScaledExp(kernel, 1/math.Sqrt(widening), -0.5/widening, f.miss.Row(k))
		linalg.AddProduct(density, kernel, f.height.Row(k))
	}
	return density
}
