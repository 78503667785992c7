package gp

import (
	"context"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
)

// patches stands in for [nearest] while parameters are sought. Its likelihood is
// the product of the exact ones of some small sets of rows, so its cost does not
// grow with the table. Most are a few close neighbours, which show the noise and
// the finest detail. The others are neighbours among ever fewer of the rows, up to
// a thin sample of them all, which show the broader shapes.
type patches struct {
	nearest
	parts []patch
}

type patch struct {
	*exact
	first int // among the rows of all patches
	data  *data
}

// patchSizes is how many patches there are of each kind, and their rows.
type patchSizes struct{ fine, fineRows, broad, broadRows int }

var (
	fewPatches  = patchSizes{6, 128, 2, 384}
	manyPatches = patchSizes{40, 160, 6, 512}
)

// newPatches chooses patches by m's distances, and returns them with their rows of d, one after another.
func newPatches(m *model, d *data, sizes patchSizes, seed uint64) (*patches, []int) {
	n, p, shuffled := d.len(), new(patches), scatter(d.len(), d.len(), seed)
	var all []int
	add := func(rows []int) {
		slices.Sort(rows)
		e, _ := newExact(len(rows), 0) // no memory is asked for, so none is refused
		e.jitter = traceOfJitter
		p.parts, all = append(p.parts, patch{e, len(all), d.take(rows)}), append(all, rows...)
	}
	broad := min(sizes.broad, max(n/sizes.broadRows, 1))
	for i := range broad {
		count := min(sizes.broadRows, n)
		thinned := int(float64(count) * math.Pow(float64(n)/float64(count), float64(i/2*2)/float64(broad)))
		from := i * (n - thinned) / broad
		among := shuffled[from : from+thinned]
		some := d.take(among)
		add(condition.Take(among, treeOf(m, some).Nearest(some.points.X, 0, count, -1)))
	}
	tree := treeOf(m, d)
	for _, centre := range shuffled[:min(sizes.fine, n/sizes.fineRows)] {
		add(tree.Nearest(d.points.X, centre, sizes.fineRows, -1))
	}
	return p, all
}

func (p *patches) solve(ctx context.Context, m *model, d *data) error {
	for _, part := range p.parts { // d's stand-ins may have changed
		copy(part.data.residual, d.residual[part.first:])
		copy(part.data.variance, d.variance[part.first:])
	}
	return parallel.Try(ctx, len(p.parts), parallel.Heavy, func(i int) error { return p.parts[i].solve(ctx, m, p.parts[i].data) })
}

func (p *patches) logLikelihood() (sum float64) {
	for _, part := range p.parts {
		sum += part.logLikelihood()
	}
	return sum
}

func (p *patches) leaveOneOut(ctx context.Context, m *model, _ *data, miss, variance []float64) error {
	return parallel.Try(ctx, len(p.parts), parallel.Heavy, func(i int) error {
		part := p.parts[i]
		return part.leaveOneOut(ctx, m, part.data, miss[part.first:][:part.data.len()], variance[part.first:][:part.data.len()])
	})
}

func (p *patches) differentiate(ctx context.Context, m *model, _ *data, s sensitivity, spend bool) error {
	each := linalg.NewMatrix(len(p.parts), len(s.covariance))
	err := parallel.Try(ctx, len(p.parts), parallel.Heavy, func(i int) error {
		part := p.parts[i]
		return part.differentiate(ctx, m, part.data, sensitivity{each.Row(i), s.noise[part.first:][:part.data.len()]}, spend)
	})
	clear(s.covariance)
	for i := range each.Rows {
		linalg.AddScaled(s.covariance, 1, each.Row(i))
	}
	return err
}
