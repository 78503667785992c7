package statespace

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Draw adds to each path a draw of a view of the prior at the times, in time linear in their number.
// The first paths are the same however many there are.
func Draw(ctx context.Context, waves []gram.Wave, v View, times []float64, paths [][]float64, random *rand.Rand) error {
	m, at := newModel(waves), Sort(times)
	w := m.newWalk(at.sorted[0], len(paths), random)
	for place, t := range at.sorted {
		if place%legRows == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for k, value := range w.to(t, v) {
			paths[k][at.Row(place)] += value
		}
	}
	return nil
}

// Sample adds to path a draw of a view at the times, in time linear in their
// number. By Matheron's rule it is a draw of the prior, plus the posterior mean
// given how the values differ from that draw's own noisy ones.
func (p *Posterior) Sample(ctx context.Context, v View, times, path []float64, random *rand.Rand) error {
	at, observed := Sort(times), p.times.sorted
	w, differences := p.newWalk(min(observed[0], at.sorted[0]), 1, random), make([]float64, len(observed))
	for i, j := 0, 0; i < len(observed) || j < len(times); {
		if j == len(times) || i < len(observed) && observed[i] <= at.sorted[j] {
			row := p.times.Row(i)
			differences[row] = p.y[row] - w.to(observed[i], View{Term: -1})[0] - math.Sqrt(p.noise[row])*random.NormFloat64()
			i++
		} else {
			path[at.Row(j)] += w.to(at.sorted[j], v)[0]
			j++
		}
	}
	rest, err := Condition(ctx, p.waves, p.times, differences, p.noise)
	if err != nil {
		return err
	}
	return rest.Predict(ctx, v, times, path, nil)
}

// walk is some draws of the prior, on their way forward in time.
type walk struct {
	*model
	start, now float64
	x          linalg.Matrix // a state in each column
	random     []*rand.Rand  // one for each
	step       step
	u, values  []float64
}

func (m *model) newWalk(start float64, count int, random *rand.Rand) *walk {
	w := &walk{model: m, start: start, now: start, x: linalg.NewMatrix(m.dim, count), step: step{decay: m.vector()}, u: m.vector(), values: make([]float64, count)}
	for range count {
		w.random = append(w.random, rand.New(rand.NewPCG(random.Uint64(), random.Uint64())))
	}
	for _, f := range m.families {
		w.disturb(f, &stationary[f[0].Order])
	}
	return w
}

// to goes on to a time, and lends the value of a view in each draw.
func (w *walk) to(t float64, v View) []float64 {
	w.over(&w.step, t-w.now)
	w.forwardAll(w.x, w.step)
	var q block
	for _, f := range w.fading {
		f.noise(&q, w.step)
		w.disturb(f, &q)
	}
	w.now = t
	w.reading(w.u, v, t-w.start)
	clear(w.values)
	linalg.AddMulTVec(w.values, 1, w.x, w.u[:w.dim])
	return w.values
}

// disturb adds to each chain of a family draws whose covariance is q times its variance, through the Cholesky factor of q.
func (w *walk) disturb(f family, q *block) {
	var factor block
	for i := range f[0].Order {
		for j := range i + 1 {
			switch left := q[i][j] - dot(factor[i][:j], factor[j][:]); {
			case i == j:
				factor[i][i] = math.Sqrt(max(left, 0))
			case factor[j][j] > 0:
				factor[i][j] = left / factor[j][j]
			}
		}
	}
	for _, c := range f {
		for j := range c.Order {
			for k, random := range w.random {
				w.values[k] = random.NormFloat64()
			}
			for i := j; i < c.Order; i++ {
				linalg.AddScaled(w.x.Row(c.first+i), math.Sqrt(c.Variance)*factor[i][j], w.values)
			}
		}
	}
}
