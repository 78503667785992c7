// Package neighbours conditions a Gaussian process of several inputs on n
// observations in time and memory linear in n, approximately.
//
// Inducing points alone miss fine detail, and nearest neighbours alone cannot
// average away the noise of many rows. So the process is split in two, as in the
// full-scale approximation of Sang and Huang. With Kzz = UᵀU at the inducing points
// and v(x) = U⁻ᵀk(z, x),
//
//	f(x) = v(x)ᵀw + rest(x),    w ~ N(0, I).
//
// Every row informs w. The rest has the covariance k(x, x′) − v(x)ᵀv(x′), which
// reaches only a short way. It is taken as independent between blocks of nearby
// rows while w is learnt, and is predicted from a point's nearest rows, as in
// Vecchia's approximation.
package neighbours

import (
	"cmp"
	"context"
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
	"github.com/gpnb/gpnotes/gpnb/progress"
)

// Problem is what a process is conditioned on, and how closely.
type Problem struct {
	K        gram.Covariance
	Points   gram.Points
	Y, Noise []float64 // the values less their prior mean, and the variances of their noise
	Tree     *Tree     // of the points

	Inducing gram.Points
	Count    int     // of neighbours
	Jitter   float64 // the share of its variance that is added to each point's
}

// Posterior is a conditioned process. Goroutines may share it.
type Posterior struct {
	Problem
	u             linalg.Matrix
	factor        linalg.Matrix // of the precision of w
	w             []float64     // its mean
	logLikelihood float64
}

const (
	blockRows = 4 * leafRows
	// lanes is the number of parts of the rows that are summed apart. It is fixed,
	// so that results do not depend on the threads.
	lanes = 8
)

// Condition returns the posterior, or a [*linalg.PivotError] if it needs more jitter.
func Condition(ctx context.Context, problem Problem) (*Posterior, error) {
	n, size := len(problem.Y), problem.Inducing.Len()
	p := &Posterior{Problem: problem, u: linalg.NewMatrix(size, size)}
	if err := p.K.Gram(ctx, p.u, p.Inducing); err != nil {
		return nil, err
	}
	for i := range size {
		p.u.Set(i, i, cmp.Or(p.u.At(i, i)*(1+p.Jitter), 1)) // a point without variance says nothing
	}
	if err := linalg.Cholesky(ctx, p.u); err != nil {
		return nil, err
	}

	// With R the covariance of the rest and the noise, each lane sums over its blocks
	// [V; yᵀ]·R⁻¹·[V; yᵀ]ᵀ and log det R.
	var scratch linalg.Scratch
	defer scratch.Release()
	var sums [lanes]linalg.Matrix
	var logDets [lanes]float64
	for lane := range sums {
		sums[lane] = scratch.Matrix(size+1, size+1)
		sums[lane].Zero()
	}
	task := progress.Start(ctx, "taking in the rows", (n+blockRows-1)/blockRows)
	defer task.Finish()
	err := parallel.Try(ctx, lanes, parallel.Heavy, func(lane int) error {
		for lo := lane * blockRows; lo < n; lo += lanes * blockRows {
			logDet, err := p.addBlock(ctx, sums[lane], p.Tree.rows[lo:min(lo+blockRows, n)])
			if err = cmp.Or(err, task.Step()); err != nil {
				return err
			}
			logDets[lane] += logDet
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	total := linalg.NewMatrix(size+1, size+1)
	for _, sum := range sums {
		for i := range total.Rows {
			linalg.AddScaled(total.Row(i)[i:], 1, sum.Row(i)[i:])
		}
	}
	p.factor, p.w = total.Slice(0, size, 0, size), total.Col(make([]float64, size+1), size)[:size]
	for i := range size {
		p.factor.Row(i)[i]++
	}
	if err := linalg.Cholesky(ctx, p.factor); err != nil {
		return nil, err
	}
	linalg.SolveUTVec(p.factor, p.w)
	p.logLikelihood = -(total.At(size, size) - linalg.Dot(p.w, p.w) + linalg.Sum(logDets[:]) + linalg.LogDet(p.factor) + float64(n)*math.Log(2*math.Pi)) / 2
	linalg.SolveUVec(p.factor, p.w)
	return p, nil
}

func (p *Posterior) addBlock(ctx context.Context, sum linalg.Matrix, rows []int) (logDet float64, err error) {
	var scratch linalg.Scratch
	defer scratch.Release()
	both, rest, err := p.whiten(ctx, &scratch, rows)
	if err != nil {
		return 0, err
	}
	linalg.AddSymTN(sum, 1, both)
	return linalg.LogDet(rest), nil
}

// whiten returns a block's features and values side by side, divided by the Cholesky factor of its R, and that factor.
func (p *Posterior) whiten(ctx context.Context, scratch *linalg.Scratch, rows []int) (both, rest linalg.Matrix, err error) {
	size, points := p.Inducing.Len(), p.Points.Take(rows)
	both, rest = scratch.Matrix(len(rows), size+1), scratch.Matrix(len(rows), len(rows))
	v := both.Columns(0, size)
	if err := cmp.Or(p.features(ctx, v, p.K, points), p.factorRest(ctx, rest, rows, points, v)); err != nil {
		return both, rest, err
	}
	for j, y := range condition.Take(p.Y, rows) {
		both.Set(j, size, y)
	}
	linalg.SolveUT(rest, both)
	return both, rest, nil
}

// LeaveOutInBlocks sets each row's value less its mean given the others, and the variance of that, with the rest
// independent between blocks. By Woodbury's identity, the precision of y is R⁻¹ − R⁻¹V·Cov(w)·VᵀR⁻¹.
func (p *Posterior) LeaveOutInBlocks(ctx context.Context, miss, variance []float64) error {
	n, size := len(p.Y), p.Inducing.Len()
	return parallel.Try(ctx, (n+blockRows-1)/blockRows, parallel.Heavy, func(block int) error {
		var scratch linalg.Scratch
		defer scratch.Release()
		rows := p.Tree.rows[block*blockRows : min((block+1)*blockRows, n)]
		both, rest, err := p.whiten(ctx, &scratch, rows)
		if err != nil {
			return err
		}
		linalg.SolveU(rest, both)
		v, weights := both.Columns(0, size), both.Col(scratch.Vector(len(rows)), size)
		linalg.AddMulVec(weights, -1, v, p.w)
		spreads, shared, own := scratch.Matrix(size, len(rows)), scratch.Vector(len(rows)), scratch.Vector(len(rows))
		spreads.CopyT(v)
		linalg.SolveUT(p.factor, spreads)
		linalg.ColumnSquares(shared, spreads)
		err = linalg.InverseDiagonal(ctx, own, rest)
		for j, row := range rows {
			variance[row] = 1 / max(own[j]-shared[j], 1e-12*own[j])
			miss[row] = weights[j] * variance[row]
		}
		return err
	})
}

// features sets each row of v to the v(x) of a point. k may be a term of the kernel.
func (p *Posterior) features(ctx context.Context, v linalg.Matrix, k gram.Covariance, at gram.Points) error {
	var scratch linalg.Scratch
	defer scratch.Release()
	room := scratch.Matrix(v.Cols, min(v.Rows, linalg.SolveWidth(v.Cols)))
	for lo := 0; lo < v.Rows; lo += room.Cols {
		hi := min(lo+room.Cols, v.Rows)
		cross := room.Columns(0, hi-lo)
		if err := k.Cross(ctx, cross, p.Inducing, at.Slice(lo, hi)); err != nil {
			return err
		}
		linalg.SolveUT(p.u, cross)
		v.Slice(lo, hi, 0, v.Cols).CopyT(cross)
	}
	return nil
}

// factorRest sets rest to the Cholesky factor of R among some rows, given their points and features.
func (p *Posterior) factorRest(ctx context.Context, rest linalg.Matrix, rows []int, points gram.Points, v linalg.Matrix) error {
	if err := p.K.Gram(ctx, rest, points); err != nil {
		return err
	}
	for j, row := range rows {
		rest.Set(j, j, rest.At(j, j)*(1+p.Jitter)+p.Noise[row])
	}
	linalg.AddSymNT(rest, -1, v)
	return linalg.Cholesky(ctx, rest)
}

// LogLikelihood returns the log density of the values, with the rest independent between blocks.
func (p *Posterior) LogLikelihood() float64 { return p.logLikelihood }
