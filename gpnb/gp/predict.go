package gp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
	"github.com/gpnb/gpnotes/internal/memory"
)

// query is what a process predicts, at some points.
type query struct {
	inputs []string
	points gram.Points
	term   int             // in view, or whole
	k      gram.Covariance // of that term
	post   inference       // nil for a prior
	mean   []float64       // the prior's, until it is updated

	columns gram.Columns
	prior   *mean // nil for a term
}

// query returns the query of all the rows of x.
func (p *gaussian) query(x *table.Table) (query, error) {
	q, err := p.prepare(x)
	if err != nil {
		return q, err
	}
	return q.load(linalg.NewMatrix(len(q.inputs), x.Len()), 0)
}

// load returns q narrowed to the rows from first on that room can hold, with their points and prior means.
func (q query) load(room linalg.Matrix, first int) (query, error) {
	q.points, q.mean = q.columns.Load(room, first), q.mean[first:first+room.Cols]
	if q.prior == nil {
		return q, nil
	}
	return q, q.prior.at(q.mean, q.points, q.k.Kernel)
}

// inParts loads and visits a run of rows at a time, so that x is never copied whole.
func (q query) inParts(visit func(part query, first int) error) error {
	const most = 15360
	var scratch linalg.Scratch
	defer scratch.Release()
	room := scratch.Matrix(len(q.inputs), min(most, len(q.mean)))
	for first := 0; first < len(q.mean); first += most {
		part, err := q.load(room.Columns(0, min(most, len(q.mean)-first)), first)
		if err == nil {
			err = visit(part, first)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepare checks x, and returns its query with no points loaded.
func (p *gaussian) prepare(x *table.Table) (q query, err error) {
	switch {
	case p.err != nil:
		return q, p.err
	case x == nil || len(x.Names()) == 0:
		return q, errors.New("the table of points to predict at has no columns")
	case p.view.output == unchosen:
		return q, fmt.Errorf("choose with Output which of %q to predict", p.model.outputs)
	}
	q = query{inputs: p.inputs, term: p.view.term, k: p.model.covariance(), post: p.post, mean: make([]float64, x.Len())}
	if p.view.term != whole {
		q.k.Kernel = q.k.Kernel.Term(p.view.term)
	}
	if p.inputs == nil {
		q.inputs = x.Names()
		if q.k.Kernel, err = q.k.Kernel.Bind(q.inputs); err != nil {
			return q, err
		}
	}
	c := gram.Channel{Output: p.view.output}
	if c.Slope, err = slopeAlong(q.k.Kernel, q.inputs, p.view.slope); err != nil {
		return q, err
	}
	if p.view.term == whole {
		q.prior = &p.means[c.Output]
	}
	q.columns, err = gram.View(x, q.inputs, c)
	return q, err
}

// moments are those of a Gaussian process at some points.
type moments struct {
	mean, sd []float64
	noise    []float64 // the sd of new noise: one for all rows, one each, or nil if unknown
}

func (p *gaussian) predict(ctx context.Context, x *table.Table) (moments, error) {
	q, err := p.prepare(x)
	if err != nil {
		return moments{}, err
	}
	sd := make([]float64, x.Len())
	err = q.inParts(func(q query, first int) error {
		variance := sd[first : first+len(q.mean)]
		if err := q.k.Variances(ctx, variance, q.points); err != nil {
			return err
		}
		if i := slices.IndexFunc(variance, func(v float64) bool { return v < 0 }); i >= 0 {
			return fmt.Errorf("the kernel gives the variance %g at row %d, so it is no covariance function", variance[i], first+i+1)
		}
		if q.post == nil {
			return nil
		}
		return q.post.predict(ctx, q, variance)
	})
	if err != nil {
		return moments{}, err
	}
	if i := max(gram.NotFinite(q.mean), gram.NotFinite(sd)); i >= 0 {
		return moments{}, fmt.Errorf("the kernel is not finite at row %d: check the size of its inputs", i+1)
	}
	linalg.Sqrt(sd, sd)
	noise, err := p.noiseAt(ctx, x)
	if err != nil {
		return moments{}, err
	}
	return moments{q.mean, sd, noise}, nil
}

// meanAt is the mean of a posterior without its sd, which can cost n times as much.
func (p *gaussian) meanAt(ctx context.Context, x *table.Table) ([]float64, error) {
	q, err := p.prepare(x)
	if err != nil {
		return nil, err
	}
	return q.mean, q.inParts(func(q query, _ int) error { return q.post.predict(ctx, q, nil) })
}

// covariance returns the upper triangle of the covariance among q's points, and
// their prior variances. room supplies the matrices.
func (q query) covariance(ctx context.Context, room func(rows, cols int) linalg.Matrix) (cov linalg.Matrix, prior []float64, err error) {
	count, n := q.points.Len(), 0
	if s, ok := q.post.(supported); ok {
		n = s.support().Len()
	}
	if err := memory.Check(float64(count) * float64(2*count+n)); err != nil {
		return cov, nil, fmt.Errorf("the covariance of %d points %w: use fewer", count, err)
	}
	cov, prior = room(count, count), make([]float64, count)
	if err := cmp.Or(q.k.Gram(ctx, cov, q.points), q.k.Variances(ctx, prior, q.points)); err != nil {
		return cov, nil, err
	}
	if q.post != nil && count > 0 {
		if err := q.post.covary(ctx, q, cov); err != nil {
			return cov, nil, err
		}
	}
	for i := range count {
		if j := gram.NotFinite(cov.Row(i)[i:]); j >= 0 {
			return cov, nil, fmt.Errorf("the kernel is not finite between rows %d and %d", i+1, i+j+1)
		}
	}
	return cov, prior, nil
}

// sample draws count paths of f at the rows of x.
func (p *gaussian) sample(ctx context.Context, x *table.Table, count int, random *rand.Rand) ([][]float64, error) {
	q, err := p.query(x)
	if err != nil {
		return nil, err
	}
	if err := memory.Check(3 * float64(count) * float64(x.Len()+1)); err != nil {
		return nil, fmt.Errorf("drawing %d paths at %d points %w: draw fewer", count, x.Len(), err)
	}
	paths := make([][]float64, count)
	if x.Len() == 0 || count == 0 {
		return paths, nil
	}
	if s, ok := q.post.(*series); ok && s.quickerToSimulate(x.Len(), count) {
		return paths, s.simulate(ctx, q, paths, random)
	}
	if waves, ok := q.priorWaves(); ok {
		return paths, q.simulatePrior(ctx, waves, paths, random)
	}
	if err := checkKernel(ctx, q.k, q.points); err != nil {
		return nil, err
	}
	var scratch linalg.Scratch
	defer scratch.Release()
	cov, prior, err := q.covariance(ctx, scratch.Matrix)
	if err == nil && q.post != nil {
		q.mean, err = p.meanAt(ctx, x)
	}
	if err != nil {
		return nil, err
	}
	root := condition.NewRootIn(scratch.Matrix(cov.Rows, cov.Rows), cov, prior)
	draws := root.Sample(q.mean, count, random)
	for j := range paths {
		paths[j] = draws.Col(make([]float64, x.Len()), j)
	}
	return paths, nil
}
