package gp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gp/internal/neighbours"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// nearest conditions on a long table approximately: on all rows through inducing
// points, and on each point's nearest rows in full.
type nearest struct {
	*neighbours.Posterior
	settled bool    // a closer approximation would gain little
	held    heldOut // filled a few rows at a time
}

// closeness lists ever closer approximations, each about five times as costly as the last.
var closeness = [...]approximation{{256, 32}, {512, 64}, {1024, 128}}

type approximation struct{ inducing, neighbours int }

// treeOf indexes the rows by their distance in the kernel's length scales.
func treeOf(m *model, d *data) *neighbours.Tree {
	axes := make([]neighbours.Axis, d.points.X.Rows)
	for input := range axes {
		axes[input] = neighbours.Axis{Length: m.kernel.Shortest(input), Nominal: m.kernel.IsLabel(input)}
	}
	return neighbours.NewTree(d.points.X, axes)
}

// solve takes ever closer approximations, until the next could not or did not take
// much off the variance of predictions. That does not depend on the values.
func (a *nearest) solve(ctx context.Context, m *model, d *data) error {
	const probes, little = 128, 0.02
	n, before := d.len(), math.Inf(1)
	tree, shuffled := treeOf(m, d), scatter(n, n, 0)
	for _, c := range closeness {
		if err := a.approximate(ctx, m, d, tree, shuffled, c); err != nil {
			return err
		}
		if a.settled = n <= c.neighbours; a.settled {
			break
		}
		left, err := a.LeaveOut(ctx, shuffled[max(n-probes, 0):])
		if err != nil {
			return err
		}
		rest, logVariance := 0.0, 0.0
		for _, l := range left {
			rest, logVariance = rest+l.Rest/l.Variance/float64(len(left)), logVariance+math.Log(l.Variance)/float64(len(left))
		}
		if a.settled = min(rest, before-logVariance) < little; a.settled {
			break
		}
		before = logVariance
	}
	return nil
}

// approximate conditions on d as closely as c says, with inducing points from among the first of the shuffled rows.
func (a *nearest) approximate(ctx context.Context, m *model, d *data, tree *neighbours.Tree, shuffled []int, c approximation) error {
	n, k := d.len(), m.covariance()
	z, err := leastKnown(ctx, k, d.points.Take(shuffled[:min(n, 3*c.inducing)]), c.inducing)
	if err != nil {
		return err
	}
	return a.condition(ctx, m, d, neighbours.Problem{K: k, Points: d.points, Tree: tree, Inducing: z, Count: min(c.neighbours, n)})
}

// condition solves a problem for d's values and noise, with the least jitter that will do.
func (a *nearest) condition(ctx context.Context, m *model, d *data, problem neighbours.Problem) (err error) {
	problem.Y, problem.Noise = d.residual, d.noise(make([]float64, d.len()), m)
	for _, problem.Jitter = range [...]float64{1e-12, 1e-10, 1e-8} {
		if a.Posterior, err = neighbours.Condition(ctx, problem); !isPivot(err) {
			break
		}
	}
	return err
}

// blocks stands in for [nearest] while values on a limit are weighed, under one model. It
// is the coarsest approximation, with the other rows of a row's block for its neighbours.
type blocks struct{ nearest }

func (b *blocks) solve(ctx context.Context, m *model, d *data) error {
	if b.Posterior != nil { // only the stand-ins have changed
		return b.condition(ctx, m, d, b.Problem)
	}
	return b.approximate(ctx, m, d, treeOf(m, d), scatter(d.len(), d.len(), 0), closeness[0])
}

func (b *blocks) leaveOneOut(ctx context.Context, _ *model, _ *data, miss, variance []float64) error {
	return b.LeaveOutInBlocks(ctx, miss, variance)
}

// coarse returns p with the fewest neighbours, if it has any, for questions that need only the shape of its mean.
func (p *gaussian) coarse() *gaussian {
	a, approximate := p.post.(*nearest)
	if !approximate {
		return p
	}
	q, few := *p, *a.Posterior
	few.Count, q.post = min(few.Count, closeness[0].neighbours), &nearest{Posterior: &few}
	return &q
}

// isCostliest reports whether only the closest approximation would do, whose predictions take as long as exact ones from thousands of rows.
func (a *nearest) isCostliest() bool { return a.Count == closeness[len(closeness)-1].neighbours }

func (a *nearest) logLikelihood() float64 { return a.LogLikelihood() }

func (*nearest) differentiate(context.Context, *model, *data, sensitivity, bool) error {
	return errors.New("the likelihood of nearest neighbours has no gradient, since the neighbours change with the parameters: use Exact or Inducing")
}

func (a *nearest) predict(ctx context.Context, q query, variance []float64) error {
	return a.Predict(ctx, q.k, q.points, q.mean, variance)
}

func (a *nearest) covary(ctx context.Context, q query, cov linalg.Matrix) error {
	return a.Covariance(ctx, q.k, q.points, cov)
}

func (a *nearest) leaveOneOut(ctx context.Context, _ *model, d *data, miss, variance []float64) error {
	misses, variances, err := a.leaveOut(ctx, condition.Rest(d.len(), nil))
	copy(miss, misses)
	copy(variance, variances)
	return err
}

// leaveOut returns a miss and a variance for each row, which are set at least for the given ones.
func (a *nearest) leaveOut(ctx context.Context, rows []int) (miss, variance []float64, err error) {
	h := &a.held
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.miss == nil {
		h.miss, h.variance = make([]float64, len(a.Y)), make([]float64, len(a.Y))
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return h.variance[i] > 0 })
	left, err := a.LeaveOut(ctx, rows)
	if err != nil {
		return nil, nil, err
	}
	for j, i := range rows {
		h.miss[i], h.variance[i] = left[j].Miss, left[j].Variance
	}
	return h.miss, h.variance, nil
}

func (a *nearest) notes(*model, *data) []string {
	note := fmt.Sprintf("An approximation: every row counts through %s, and the %d nearest a prediction count in full.",
		counted(a.Inducing.Len(), "inducing point"), a.Count)
	if !a.settled {
		note += " An exact model would predict somewhat better; the bands allow for the difference."
	}
	return []string{note}
}
