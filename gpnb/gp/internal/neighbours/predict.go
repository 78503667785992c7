package neighbours

import (
	"cmp"
	"context"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
	"github.com/gpnb/gpnotes/gpnb/progress"
)

// local is the process at one point, as bᵀy + aᵀw + an error that is independent
// of w and of its neighbours' values y.
type local struct {
	rows      []int
	b         []float64
	mean      float64
	explained float64   // the prior variance less that of the error
	unknown   float64   // the posterior variance of aᵀw
	a, spread []float64 // spread = factor⁻ᵀa; both are lent for one visit
}

// Nearby points are predicted together, so that the features of the neighbours that
// they share are computed once. These limit a batch's neighbours and its points.
const batchRows, mostPoints = 4096, 512

// locals visits each point, on several goroutines. If except is not nil, it holds
// for each point a row that may not be its neighbour.
func (p *Posterior) locals(ctx context.Context, k gram.Covariance, at gram.Points, except []int, visit func(j int, l *local)) error {
	homes, order, point := make([]int, at.Len()), make([]int, at.Len()), make([]float64, at.X.Rows)
	for j := range order {
		homes[j], order[j] = p.Tree.home(p.Tree.place(point, at.X, j)), j
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(homes[i]-homes[j], i-j) })
	parts := slices.Collect(slices.Chunk(order, 8*mostPoints))
	task := progress.Start(ctx, "predicting", len(parts))
	defer task.Finish()
	for _, part := range parts {
		if err := cmp.Or(p.someLocals(ctx, k, at, part, except, visit), task.Step()); err != nil {
			return err
		}
	}
	return nil
}

// someLocals is locals for some of the points, in an order that keeps those near each other together.
func (p *Posterior) someLocals(ctx context.Context, k gram.Covariance, at gram.Points, order, except []int, visit func(j int, l *local)) error {
	locals := make([]local, len(order))
	parallel.Blocks(len(order), 64, 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			own := -1
			if except != nil {
				own = except[order[i]]
			}
			locals[i].rows = p.Tree.Nearest(at.X, order[i], p.Count, own)
		}
	})
	ends := p.batches(locals)
	return parallel.Try(ctx, len(ends)-1, parallel.Heavy, func(number int) error {
		batch, own := order[ends[number]:ends[number+1]], locals[ends[number]:ends[number+1]]
		return p.krige(ctx, k, at.Take(batch), own, func(i int) { visit(batch[i], &own[i]) })
	})
}

// batches cuts points into runs with at most batchRows different neighbours, and enough runs for the threads. It returns 0 and each run's end.
func (p *Posterior) batches(locals []local) []int {
	most := min(mostPoints, max(batchRows/p.Count, len(locals)/(2*parallel.Threads())+1))
	ends, rows := []int{0}, map[int]bool{}
	for i, l := range locals {
		for _, row := range l.rows {
			rows[row] = true
		}
		if i+1 == len(locals) || i+1-ends[len(ends)-1] == most || len(rows)+p.Count > batchRows {
			ends = append(ends, i+1)
			clear(rows)
		}
	}
	return ends
}

// union returns the rows that are a neighbour of any of the points, in ascending order.
func union(locals []local) (rows []int) {
	for _, l := range locals {
		rows = append(rows, l.rows...)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// krige completes the locals of some points, whose neighbours are known, and then visits each.
func (p *Posterior) krige(ctx context.Context, k gram.Covariance, at gram.Points, locals []local, visit func(i int)) error {
	var scratch linalg.Scratch
	defer scratch.Release()
	size, shared, count := p.Inducing.Len(), union(locals), len(locals[0].rows)
	features := scratch.Matrix(min(len(locals)*count, batchRows), size).Slice(0, len(shared), 0, size) // of one size, so that the next batch reuses it
	a := scratch.Matrix(len(locals), size)
	if err := cmp.Or(p.features(ctx, features, p.K, p.Points.Take(shared)), p.features(ctx, a, k, at)); err != nil {
		return err
	}
	v, rest := scratch.Matrix(count, size), scratch.Matrix(count, count)
	for i := range locals {
		l, points := &locals[i], p.Points.Take(locals[i].rows)
		for j, row := range l.rows {
			place, _ := slices.BinarySearch(shared, row)
			copy(v.Row(j), features.Row(place))
		}
		l.a, l.b = a.Row(i), make([]float64, count)
		if err := cmp.Or(p.factorRest(ctx, rest, l.rows, points, v), k.Cross(ctx, linalg.Wrap(1, count, l.b), at.Slice(i, i+1), points)); err != nil {
			return err
		}
		linalg.AddMulVec(l.b, -1, v, l.a)
		linalg.SolveUTVec(rest, l.b)
		l.explained = linalg.Dot(l.a, l.a) + linalg.Dot(l.b, l.b)
		linalg.SolveUVec(rest, l.b)
		linalg.AddMulTVec(l.a, -1, v, l.b)
		l.mean = linalg.Dot(l.a, p.w) + linalg.Dot(l.b, condition.Take(p.Y, l.rows))
	}
	spreads, spread := scratch.Matrix(size, len(locals)), scratch.Vector(size)
	spreads.CopyT(a)
	linalg.SolveUT(p.factor, spreads)
	for i := range locals {
		locals[i].spread = spreads.Col(spread, i)
		locals[i].unknown = linalg.Dot(spread, spread)
		visit(i)
	}
	return nil
}

// Predict turns the prior means at some points into posterior ones, and likewise
// the variances, unless they are nil. k may be a term of the kernel.
func (p *Posterior) Predict(ctx context.Context, k gram.Covariance, at gram.Points, mean, variance []float64) error {
	return p.locals(ctx, k, at, nil, func(j int, l *local) {
		if mean[j] += l.mean; variance != nil {
			variance[j] = max(variance[j]-l.explained, 0) + l.unknown
		}
	})
}

// LeftOut is the prediction of a row from the others.
type LeftOut struct {
	Miss, Variance float64 // its value less its mean, and the variance of that
	Rest           float64 // the part of that variance that is neither its noise nor due to w
}

// LeaveOut predicts each of some rows from all the others. What the row told of w
// is taken out again as in any linear regression, by its leverage.
func (p *Posterior) LeaveOut(ctx context.Context, rows []int) ([]LeftOut, error) {
	at, prior, all := p.Points.Take(rows), make([]float64, len(rows)), make([]LeftOut, len(rows))
	if err := p.K.Variances(ctx, prior, at); err != nil {
		return nil, err
	}
	return all, p.locals(ctx, p.K, at, rows, func(j int, l *local) {
		rest := max(prior[j]*(1+p.Jitter)-l.explained, 0)
		own := rest + p.Noise[rows[j]]
		left := max(1-l.unknown/own, own/(own+linalg.Dot(l.a, l.a))) // w is never less known than in the prior
		all[j] = LeftOut{(p.Y[rows[j]] - l.mean) / left, own / left, rest}
	})
}

// Covariance turns the upper triangle of the prior covariance among some points
// into the posterior one. That of their errors is the prior covariance of
// f − bᵀy, less that of aᵀw.
func (p *Posterior) Covariance(ctx context.Context, k gram.Covariance, at gram.Points, cov linalg.Matrix) error {
	count, size := at.Len(), p.Inducing.Len()
	locals, a, spread := make([]local, count), linalg.NewMatrix(count, size), linalg.NewMatrix(count, size)
	err := p.locals(ctx, k, at, nil, func(j int, l *local) {
		locals[j] = local{rows: l.rows, b: l.b}
		copy(a.Row(j), l.a)
		copy(spread.Row(j), l.spread)
	})
	if err != nil {
		return err
	}
	shared := union(locals)
	points, places := p.Points.Take(shared), make([][]int, count)
	for j, l := range locals {
		for _, row := range l.rows {
			place, _ := slices.BinarySearch(shared, row)
			places[j] = append(places[j], place)
		}
	}
	err = parallel.Try(ctx, count, parallel.Heavy, func(i int) error {
		var scratch linalg.Scratch
		defer scratch.Release()
		l, own := locals[i], p.Points.Take(locals[i].rows)
		// The covariances of this point's f − bᵀy with every neighbour's y, and with f at the later points.
		withY, among, withF := scratch.Matrix(1, len(shared)), scratch.Matrix(own.Len(), len(shared)), scratch.Matrix(own.Len(), count-i)
		if err := cmp.Or(k.Cross(ctx, withY, at.Slice(i, i+1), points), p.K.Cross(ctx, among, own, points), k.Cross(ctx, withF, own, at.Slice(i, count))); err != nil {
			return err
		}
		for j, place := range places[i] {
			among.Set(j, place, among.At(j, place)*(1+p.Jitter)+p.Noise[l.rows[j]])
		}
		linalg.AddMulTVec(withY.Row(0), -1, among, l.b)
		row := cov.Row(i)
		linalg.AddMulTVec(row[i:], -1, withF, l.b)
		for j := i; j < count; j++ {
			for m, place := range places[j] {
				row[j] -= locals[j].b[m] * withY.Data[place]
			}
		}
		return nil
	})
	linalg.AddSymNT(cov, -1, a)
	linalg.AddSymNT(cov, 1, spread)
	for j := range count {
		cov.Set(j, j, max(cov.At(j, j), 0))
	}
	return err
}
