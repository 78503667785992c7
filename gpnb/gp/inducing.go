package gp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
	"github.com/gpnb/gpnotes/internal/memory"
)

// inducing is a request for inducing points: a number of them, or the points.
type inducing struct {
	count int
	at    *table.Table
}

func (r inducing) wanted() bool { return r.count > 0 || r.at != nil }

// choose returns the inducing points for some data.
func (r inducing) choose(ctx context.Context, m *model, d *data, inputs []string) (z gram.Points, err error) {
	if r.at == nil {
		return leastKnown(ctx, m.covariance(), d.points.Take(scatter(d.len(), max(8*r.count, 8192), 0)), r.count)
	}
	for output := range m.outputs {
		points, err := gram.Read(r.at, inputs, gram.Channel{Output: output, Slope: gram.Level})
		if err != nil {
			return z, fmt.Errorf("InducingAt: %w", err)
		}
		z = z.Append(points)
	}
	return z, nil
}

// leastKnown returns count of the candidates, each the one whose variance those
// before it explain least: the pivots of a partial Cholesky factorisation.
func leastKnown(ctx context.Context, k gram.Covariance, candidates gram.Points, count int) (gram.Points, error) {
	n := candidates.Len()
	if count >= n {
		return candidates, nil
	}
	if err := memory.Check(float64(count) * float64(n)); err != nil {
		return candidates, fmt.Errorf("choosing %d inducing points %w: use fewer", count, err)
	}
	prior, column, factor := make([]float64, n), make([]float64, count), linalg.NewMatrix(count, n)
	if err := k.Variances(ctx, prior, candidates); err != nil {
		return candidates, err
	}
	left, taken, chosen := slices.Clone(prior), make([]bool, n), make([]int, 0, count)
	for len(chosen) < count {
		next, share := -1, inducingJitter
		for i, v := range left {
			// Rounding must not settle a tie, or the choice would change with the units.
			if v > share*(1+1e-6)*prior[i] {
				next, share = i, v/prior[i]
			}
		}
		if next < 0 {
			break
		}
		done := factor.Slice(0, len(chosen), 0, n)
		row := factor.Slice(done.Rows, done.Rows+1, 0, n)
		if err := k.Cross(ctx, row, candidates.Slice(next, next+1), candidates); err != nil {
			return candidates, err
		}
		if done.Rows > 0 {
			linalg.AddMulTVec(row.Row(0), -1, done, done.Col(column[:done.Rows], next))
		}
		linalg.Affine(row.Row(0), 1/math.Sqrt(left[next]), row.Row(0), 0)
		for i, v := range row.Row(0) {
			left[i] -= v * v
		}
		left[next], taken[next], chosen = 0, true, append(chosen, next)
	}
	// Nothing is left to explain, but more points serve if the length scales shrink.
	for i := 0; len(chosen) < count; i++ {
		if !taken[i] {
			chosen = append(chosen, i)
		}
	}
	// Points of one channel are computed together.
	slices.SortStableFunc(chosen, func(i, j int) int { return candidates.Channel(i).Output - candidates.Channel(j).Output })
	return candidates.Take(chosen), nil
}

// InducingPoints returns the inputs of the inducing points of a posterior, or nil
// if it is exact.
func (p *Process) InducingPoints() *table.Table {
	s, ok := p.post.(*sparse)
	if !ok {
		return nil
	}
	columns := make([]table.Column, len(p.inputs))
	for d, name := range p.inputs {
		columns[d] = table.Numbers(name, s.z.X.Row(d)...)
	}
	return table.New(columns...)
}
