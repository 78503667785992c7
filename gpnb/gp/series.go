package gp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gp/internal/statespace"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/internal/memory"
)

// series conditions on observations along one input exactly, by a Kalman filter.
type series struct {
	times statespace.Times
	noise []float64
	dim   int
	*statespace.Posterior
}

// Unasked, the filter takes only rows for which it is much quicker than their matrix.
const fewestFiltered, rowsForEachState = 1000, 100

// statesOf returns the length of the filter's state, and whether it can take a model and its data at all.
func statesOf(m *model, d *data) (states int, ok bool) {
	if d.points.X.Rows > 1 || len(m.outputs) > 1 || m.kernel.IsLabel(0) ||
		slices.ContainsFunc(d.batches, func(b batch) bool { return d.points.Channel(b.from).Slope != gram.Level }) {
		return 0, false
	}
	waves, ok := m.kernel.Waves()
	return statespace.Dim(waves), ok && needNoise("", m, d) == nil
}

// newSeries is for d, and no other data.
func newSeries(d *data) *series {
	return &series{times: statespace.Sort(d.points.X.Row(0)), noise: linalg.NewMatrix(1, d.len()).Row(0)}
}

func (s *series) solve(ctx context.Context, m *model, d *data) (err error) {
	waves, ok := m.kernel.Waves()
	if !ok { // fitting has made a Periodic too sharp for its harmonics
		return &linalg.PivotError{}
	}
	total := 0.0
	for _, w := range waves {
		total += w.Variance
	}
	for i, v := range d.noise(s.noise, m) {
		if v < traceOfJitter*total {
			s.noise[i] = traceOfJitter * total
		}
	}
	s.dim = statespace.Dim(waves)
	if err := memory.Check(statespace.Room(s.dim, d.len())); err != nil {
		return fmt.Errorf("a series of %d rows with a state of %d numbers %w: use Cycle with a few harmonics in place of Periodic", d.len(), s.dim, err)
	}
	s.Posterior, err = statespace.Condition(ctx, waves, s.times, d.residual, s.noise)
	return err
}

func (s *series) logLikelihood() float64 { return s.LogLikelihood() }

func (s *series) differentiate(ctx context.Context, m *model, _ *data, out sensitivity, _ bool) error {
	byWaves, err := s.Gradient(ctx, out.noise)
	clear(out.covariance)
	m.kernel.PullWaves(out.covariance, byWaves)
	return err
}

// along returns what q asks for, and when.
func (q query) along() (statespace.View, []float64) {
	return statespace.View{Term: q.term, Slope: q.points.Channel(0).Slope != gram.Level}, q.points.X.Row(0)
}

func (s *series) predict(ctx context.Context, q query, variance []float64) error {
	view, times := q.along()
	return s.Predict(ctx, view, times, q.mean, variance)
}

func (s *series) covary(ctx context.Context, q query, cov linalg.Matrix) error {
	view, times := q.along()
	return s.Covariance(ctx, view, times, cov)
}

// quickerToSimulate compares a pass over the series for each path with factoring the covariance of the points.
func (s *series) quickerToSimulate(points, paths int) bool {
	const passes, flopsForEachStep = 4, 30
	pass := float64(len(s.noise)+points) * float64(s.dim*s.dim+50) * flopsForEachStep
	return passes*float64(paths)*pass < math.Pow(float64(points), 3)+float64(len(s.noise))*float64(points*s.dim)*10
}

func (s *series) simulate(ctx context.Context, q query, paths [][]float64, random *rand.Rand) error {
	view, times := q.along()
	for i := range paths {
		paths[i] = slices.Clone(q.mean)
		if err := s.Sample(ctx, view, times, paths[i], random); err != nil {
			return err
		}
	}
	return nil
}

func (s *series) weigh(ctx context.Context, m *model, d *data) (weights, variances []float64, err error) {
	weights, variances = make([]float64, d.len()), make([]float64, d.len())
	err = cmp.Or(s.Invert(ctx, weights, variances), m.covariance().Variances(ctx, variances, d.points))
	linalg.AddScaled(variances, 1, s.noise)
	return weights, variances, err
}

func (s *series) leaveOneOut(ctx context.Context, _ *model, _ *data, miss, variance []float64) error {
	err := s.Invert(ctx, miss, variance)
	for i, precision := range variance {
		miss[i], variance[i] = miss[i]/precision, 1/precision
	}
	return err
}

func (*series) notes(*model, *data) []string {
	return []string{"Solved exactly by a Kalman filter, in time proportional to the rows."}
}

// priorWaves returns the kernel of a prior's query as waves, if it has enough points for them to be quicker than their matrix.
func (q query) priorWaves() (waves []gram.Wave, ok bool) {
	if q.post != nil || len(q.inputs) > 1 || q.k.Coupling.Rows > 0 || q.k.Kernel.IsLabel(0) {
		return nil, false
	}
	waves, ok = q.k.Kernel.Waves()
	return waves, ok && statespace.Dim(waves)*rowsForEachState <= q.points.Len()
}

func (q query) simulatePrior(ctx context.Context, waves []gram.Wave, paths [][]float64, random *rand.Rand) error {
	for i := range paths {
		paths[i] = slices.Clone(q.mean)
	}
	view, times := q.along()
	view.Term = whole // the waves are those of the term alone
	if err := statespace.Draw(ctx, waves, view, times, paths, random); err != nil {
		return err
	}
	return unless(gram.NotFinite(paths[0]) < 0, "the kernel is not finite: check its lengths against the size of the input")
}
