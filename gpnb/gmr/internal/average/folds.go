package average

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

const (
	foldCount  = 5
	mostHidden = 120 // rows in a fold: enough to weigh the teams
)

// A study is the data in folds. Its rows are shuffled, and the first of them are hidden in turn.
type study struct {
	Data
	seed   uint64
	order  []int // the row of the data for each
	folds  []fold
	hidden int
	tied   []bool // for each column
}

// A fold is rows to fit and rows to hide, with draws in their gaps.
type fold struct {
	all    linalg.Matrix
	lo, hi int   // the hidden rows
	rows   []int // those to fit
	x      linalg.Matrix
	mean   []float64
	cov    linalg.Matrix
	data   func() *em.Data
}

// mostRows is how many rows are used. More would hardly change mixtures of the sizes that are tried.
func mostRows(variables int) int { return min(50_000, max(2000, 2_000_000/(variables*variables))) }

func newStudy(ctx context.Context, data Data, seed uint64) (*study, error) {
	rng := condition.Random(seed)
	order := rng.Perm(data.X.Cols)
	data.X = pick(data.X, order[:min(len(order), mostRows(data.X.Rows))])
	count := min(foldCount, data.X.Cols)
	s := &study{Data: data, seed: seed, order: order, hidden: min(data.X.Cols, count*mostHidden)}
	for j := range s.Columns {
		s.tied = append(s.tied, s.isTied(j))
	}
	completed, err := s.completions(ctx, count, rng)
	for i, all := range completed {
		s.folds = append(s.folds, newFold(all, i*s.hidden/count, (i+1)*s.hidden/count))
	}
	return s, err
}

func newFold(all linalg.Matrix, lo, hi int) fold {
	f := fold{all: all, lo: lo, hi: hi, rows: slices.Delete(condition.Rest(all.Cols, nil), lo, hi)}
	if enough := max(1500, all.Cols/3); hi > 0 && enough < len(f.rows) { // between them, the members still see every row
		first := lo / (hi - lo) * (len(f.rows) - enough) / (foldCount - 1)
		f.rows = f.rows[first : first+enough]
	}
	f.x = pick(all, f.rows)
	f.mean, f.cov = moments(f.x)
	f.data = sync.OnceValue(func() *em.Data { return em.NewData(f.x) })
	return f
}

// whole returns the fold that hides nothing.
func (s *study) whole() fold { return newFold(s.folds[0].all, 0, 0) }

// seen reports whether a row has its own value in a column, and not a draw.
func (s *study) seen(column, row int) bool { return !math.IsNaN(s.X.At(s.Columns[column][0], row)) }

// seenRows returns those of some rows that have their own value in a column.
func (s *study) seenRows(column int, rows []int) []int {
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !s.seen(column, row) })
}

// pick copies some points of x.
func pick(x linalg.Matrix, points []int) linalg.Matrix {
	y := linalg.NewMatrix(x.Rows, len(points))
	for i := range x.Rows {
		from, to := x.Row(i), y.Row(i)
		for j, p := range points {
			to[j] = from[p]
		}
	}
	return y
}

// moments returns the mean of some points, and both triangles of their covariance.
func moments(x linalg.Matrix) (mean []float64, cov linalg.Matrix) {
	var scratch linalg.Scratch
	defer scratch.Release()
	mean, cov = make([]float64, x.Rows), linalg.NewMatrix(x.Rows, x.Rows)
	for i := range mean {
		mean[i] = linalg.Sum(x.Row(i)) / float64(x.Cols)
	}
	away := scratch.Matrix(x.Rows, x.Cols)
	linalg.Centre(away, x, mean)
	linalg.AddSymNT(cov, 1/float64(x.Cols), away)
	cov.Mirror()
	return mean, cov
}

// completions returns copies of the rows, each with its own draws in the gaps. The
// draws come from a mixture that was fitted with the gaps integrated out.
func (s *study) completions(ctx context.Context, count int, rng *rand.Rand) ([]linalg.Matrix, error) {
	d, n := s.X.Rows, s.X.Cols
	copies, variables := slices.Repeat([]linalg.Matrix{s.X}, count), make([][]float64, d)
	for i := range variables {
		variables[i] = s.X.Row(i)
	}
	patterns := em.Patterns(variables)
	if patterns == nil {
		return copies, nil
	}
	p := s.problem(em.NewData(s.X), s.ridge(slices.Repeat([]float64{(0.5 + 0.05*float64(d)) / float64(n)}, d)))
	components, err := mirrored(p.Once(ctx, max(1, min(12, n/(4*d+4))), rng, em.Stop{Steps: 30, Gain: 1e-3 * float64(n)}))
	if err != nil {
		return nil, err
	}
	for i := range copies {
		copies[i] = s.X.Clone()
	}
	for _, pattern := range patterns {
		if len(pattern.Missing) == 0 {
			continue
		}
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		if err := drawGaps(copies, components, pattern, rng); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// drawGaps fills the rows of one pattern in every copy.
func drawGaps(copies []linalg.Matrix, components []em.Component, p em.Pattern, rng *rand.Rand) error {
	d := copies[0].Rows
	known := condition.Rest(d, p.Missing)
	given := make([]condition.Regression, len(components))
	for k, c := range components {
		given[k] = condition.NewRegression(len(known), len(p.Missing))
		if given[k].Set(c.Cov, known, p.Missing) != nil || linalg.Cholesky(context.Background(), given[k].Cov) != nil {
			return em.ErrSingular
		}
		given[k].Cov.ZeroLower()
	}
	point, noise := make([]float64, d), make([]float64, len(p.Missing))
	logWeights, means := make([]float64, len(components)), make([][]float64, len(components))
	for _, row := range p.Rows {
		copies[0].Col(point, row)
		for k, c := range components {
			away := condition.Take(point, known)
			linalg.AddScaled(away, -1, condition.Take(c.Mean, known))
			means[k], logWeights[k] = condition.Take(c.Mean, p.Missing), math.Log(c.Weight)
			if len(known) > 0 {
				given[k].Mean(means[k], away)
				logWeights[k] += condition.On(given[k].U, away).LogDensity()
			}
		}
		for _, x := range copies {
			k := drawIndex(logWeights, rng)
			for i := range noise {
				noise[i] = rng.NormFloat64()
			}
			draw := slices.Clone(means[k])
			linalg.AddMulTVec(draw, 1, given[k].Cov, noise)
			for i, variable := range p.Missing {
				x.Set(variable, row, draw[i])
			}
		}
	}
	return nil
}

// drawIndex draws in proportion to the exponentials of the log weights, by adding Gumbel noise.
func drawIndex(logWeights []float64, rng *rand.Rand) (index int) {
	top := math.Inf(-1)
	for k, log := range logWeights {
		if log -= math.Log(rng.ExpFloat64()); log > top {
			index, top = k, log
		}
	}
	return index
}
