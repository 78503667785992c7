package statespace

import (
	"context"
	"math"
	"sort"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
)

// smooth makes sure that the smoother's states between the legs are known.
func (p *Posterior) smooth(ctx context.Context) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.smoothed.data == nil {
		p.smoothed, err = p.sweep(ctx, func(*smoother, int) {})
	}
	return err
}

// seenBy returns the number of observations up to a time.
func (p *Posterior) seenBy(t float64) int {
	return sort.Search(len(p.y), func(i int) bool { return p.times.sorted[i] > t })
}

// probe is the posterior of a view at one time.
type probe struct {
	mean, variance float64
	h              []float64 // its covariance with the state, given the earlier observations
	z              []float64 // u − N·h: times such a covariance, it gives that with the view, given them all

	step        step
	ahead, pull []float64
}

func (m *model) newProbe() *probe {
	return &probe{h: m.vector(), z: m.vector(), step: step{decay: m.vector()}, ahead: m.vector(), pull: m.vector()}
}

// measure sets q for a time just before the leg's i-th observation, which has been
// absorbed, or after the last of all.
func (s *smoother) measure(q *probe, v View, t float64, i int) {
	times, seen := s.times.sorted, s.first+i
	s.reading(q.z, v, t-times[0])
	s.over(&q.step, max(0, t-times[max(seen-1, 0)]))
	mean, cov := s.parts(s.before.at(i))
	copy(q.ahead, q.z)
	s.backward(q.ahead, q.step)
	cov.Times(q.h, q.ahead)
	s.forward(q.h, q.step)
	var noise block
	for _, f := range s.fading {
		f.noise(&noise, q.step)
		for _, c := range f {
			for a := range c.Order {
				q.h[c.first+a] += c.Variance * dot(noise[a][:c.Order], q.z[c.first:])
			}
		}
	}
	q.mean = linalg.Dot(q.ahead, mean)
	if seen < len(times) {
		r, n := s.parts(s.later)
		s.over(&q.step, times[seen]-t)
		copy(q.ahead, q.h)
		s.forward(q.ahead, q.step)
		q.mean += linalg.Dot(q.ahead, r)
		n.Times(q.pull, q.ahead)
		s.backward(q.pull, q.step)
		linalg.AddScaled(q.z, -1, q.pull)
	}
	q.variance = max(0, linalg.Dot(q.z, q.h))
}

// probes visits the posterior of a view at each time, by its place in the order.
// Only the legs that hold such times are smoothed, side by side.
func (p *Posterior) probes(ctx context.Context, v View, at Times, visit func(place int, q *probe)) error {
	if err := p.smooth(ctx); err != nil {
		return err
	}
	const share = 512 // times for one goroutine
	return parallel.Try(ctx, (len(at.sorted)+share-1)/share, share*20*p.dim*p.dim, func(part int) error {
		s, q := p.newSmoother(), p.newProbe()
		number, i := -1, 0 // the leg, and the last of its observations that was absorbed
		for place := min((part+1)*share, len(at.sorted)) - 1; place >= part*share; place-- {
			seen := p.seenBy(at.sorted[place])
			if seen/legRows != number {
				number = seen / legRows
				s.replay(number)
				copy(s.later, p.smoothed.at(number))
				i = s.rows
			}
			for i > seen-s.first {
				if i < s.rows {
					s.retreat(i)
				}
				i--
				s.absorb(i)
			}
			s.measure(q, v, at.sorted[place], i)
			visit(place, q)
		}
		return nil
	})
}

// Predict adds the posterior mean of a view at the times to mean, and sets
// variance, unless that is nil.
func (p *Posterior) Predict(ctx context.Context, v View, times, mean, variance []float64) error {
	at := Sort(times)
	return p.probes(ctx, v, at, func(place int, q *probe) {
		if mean[at.Row(place)] += q.mean; variance != nil {
			variance[at.Row(place)] = q.variance
		}
	})
}

// Covariance sets the upper triangle of cov to the posterior covariance of a view
// at the times. It carries the h of each through the observations to all later ones.
func (p *Posterior) Covariance(ctx context.Context, v View, times []float64, cov linalg.Matrix) error {
	at, count := Sort(times), len(times)
	h, z := linalg.NewMatrix(p.dim, count), linalg.NewMatrix(count, p.dim)
	err := p.probes(ctx, v, at, func(place int, q *probe) {
		copy(z.Row(place), q.z)
		for j, value := range q.h[:p.dim] {
			h.Set(j, place, value)
		}
	})
	if err != nil || count == 0 {
		return err
	}
	l, s, sums := p.newLeg(), step{decay: p.vector()}, make([]float64, count)
	now, next := at.sorted[0], p.seenBy(at.sorted[0])
	for place, t := range at.sorted {
		earlier, sums := h.Columns(0, place), sums[:place]
		advance := func(to float64) {
			p.over(&s, to-now)
			p.forwardAll(earlier, s)
			now = to
		}
		for seen := p.seenBy(t); next < seen; next++ {
			if l.rows == 0 || next%legRows == 0 {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				l.replay(next / legRows)
				flush(earlier)
			}
			i := next - l.first
			advance(p.times.sorted[next])
			clear(sums)
			linalg.AddMulTVec(sums, 1/l.variance[i], earlier, l.row(&l.u, i)[:p.dim])
			for j, value := range l.row(&l.h, i)[:p.dim] {
				linalg.AddScaled(earlier.Row(j), -value, sums)
			}
		}
		advance(t)
		sums = sums[:place+1]
		clear(sums)
		linalg.AddMulTVec(sums, 1, h.Columns(0, place+1), z.Row(place))
		sums[place] = max(sums[place], 0)
		for other, value := range sums {
			a, b := at.Row(other), at.Row(place)
			cov.Set(min(a, b), max(a, b), value)
		}
	}
	return nil
}

// flush clears what has all but faded, before it reaches the subnormal numbers
// with which many processors are a hundred times slower.
func flush(m linalg.Matrix) {
	for i := range m.Rows {
		row := m.Row(i)
		for j, v := range row {
			if math.Abs(v) < 1e-290 {
				row[j] = 0
			}
		}
	}
}
