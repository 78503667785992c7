package statespace

import (
	"context"
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// smoother goes back through the observations.
type smoother struct {
	*leg
	later state

	// Of the last observation absorbed, with K the covariance of all the values y:
	alpha     float64   // its entry of K⁻¹y
	precision float64   // its entry of the diagonal of K⁻¹
	nk        []float64 // N times its gain k = h/variance, from before it was absorbed
}

func (p *Posterior) newSmoother() *smoother {
	return &smoother{leg: p.newLeg(), later: p.newStates(1).at(0), nk: p.vector()}
}

// absorb adds the leg's i-th observation to the later ones.
func (s *smoother) absorb(i int) {
	r, n := s.parts(s.later)
	u, h, inverse := s.row(&s.u, i), s.row(&s.h, i), 1/s.variance[i]
	n.Times(s.nk, h)
	s.alpha, s.precision = (s.miss[i]-linalg.Dot(h, r))*inverse, (1+linalg.Dot(h, s.nk)*inverse)*inverse
	linalg.Affine(s.nk, inverse, s.nk, 0)
	linalg.Affine(s.spare, s.precision/2, u, 0)
	linalg.AddScaled(s.spare, -1, s.nk)
	linalg.AddScaled(r, s.alpha, u)
	n.AddOuters(u, s.spare)
}

// retreat carries the later observations back from the i-th to the one before.
func (s *smoother) retreat(i int) {
	r, n := s.parts(s.later)
	to := s.stepTo(i)
	s.backward(r, to)
	for _, h := range s.shears {
		n.Shear(h.from, h.to, h.by(to.delta))
	}
	n.Scale(n, to.decay)
}

// sweep absorbs every observation from the last to the first, and visits each
// after that. It returns the smoother's state after each leg.
func (p *Posterior) sweep(ctx context.Context, visit func(s *smoother, i int)) (states, error) {
	s, after := p.newSmoother(), p.newStates(p.legs())
	for number := p.legs() - 1; number >= 0; number-- {
		if ctx.Err() != nil {
			return states{}, context.Cause(ctx)
		}
		copy(after.at(number), s.later)
		s.replay(number)
		for i := s.rows - 1; i >= 0; i-- {
			s.absorb(i)
			visit(s, i)
			s.retreat(i)
		}
	}
	return after, nil
}

// Invert sets alpha to K⁻¹y and precision to the diagonal of K⁻¹, where K is the
// covariance of the values y.
func (p *Posterior) Invert(ctx context.Context, alpha, precision []float64) error {
	_, err := p.sweep(ctx, func(s *smoother, i int) {
		row := p.times.Row(s.first + i)
		alpha[row], precision[row] = s.alpha, s.precision
	})
	return err
}

// Gradient returns the derivatives of the log likelihood L by the variance, rate
// and frequency of each wave, and sets byNoise to those by each noise variance.
//
// For i after j, Kᵢⱼ = uᵢᵀ·A·vⱼ, with v the stationary covariance P∞ times u. The
// derivatives by uᵢ and vᵢ need only the filter's and the smoother's states at i:
//
//	v̄ = α·r + N·k,    ū = α·m − (P∞ − P)·(v̄ + (α² − precision)·u).
//
// A change of a rate or a frequency acts on u and v in proportion to the time.
func (p *Posterior) Gradient(ctx context.Context, byNoise []float64) ([]gram.Wave, error) {
	by, both, byU := make([]gram.Wave, len(p.waves)), p.vector(), p.vector()
	_, err := p.sweep(ctx, func(s *smoother, i int) {
		u, h, weight := s.row(&s.u, i), s.row(&s.h, i), s.alpha*s.alpha-s.precision
		byNoise[p.times.Row(s.first+i)] = weight / 2
		r, _ := p.parts(s.later)
		copy(both, s.nk)
		linalg.AddScaled(both, s.alpha, r) // which has already gained α·u
		linalg.AddScaled(both, -s.precision, u)
		mean, cov := p.parts(s.before.at(i + 1))
		cov.Times(byU, both)
		linalg.AddScaled(byU, s.alpha, mean)
		linalg.AddScaled(byU, (linalg.Dot(h, both)-s.alpha*s.miss[i])/s.variance[i], h) // m and P are from before the observation

		since := p.times.sorted[s.first+i] - p.times.sorted[0]
		for k := range p.chains {
			c := &p.chains[k]
			phase, d, still, all := u[c.first], &by[c.wave], &stationary[c.Order], both[c.first]
			if c.Order > 1 {
				both := both[c.first:][:c.Order]
				all = dot(both, still[0][:])
				next := dot(both, still[1][:]) + dot(both[:c.Order-1], still[0][1:]) - weight*phase*still[0][1]
				d.Rate += since * phase * (byU[c.first+1] - c.Variance*next)
			}
			along, own := all-weight*phase, byU[c.first]-c.Variance*all // the first entries of P∞·v̄/variance and of ū
			d.Variance += phase * (along + weight/2*phase)
			d.Rate += since * phase * (c.Variance*along - own)
			if c.Frequency > 0 {
				turning := -u[min(c.first+c.Order, p.dim-1)]
				if c.sine {
					turning = u[c.first-c.Order]
				}
				d.Frequency += 2 * math.Pi * since * turning * (own + c.Variance*along)
			}
		}
	})
	return by, err
}
