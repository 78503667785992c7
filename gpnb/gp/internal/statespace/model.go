// Package statespace conditions a Gaussian process of one input, called time, on n
// observations in O(n) steps, exactly. It serves kernels that are sums of [gram.Wave].
//
// A Matérn process f of rate λ is the first entry of the state
// x = (f, (1 + D/λ)f, (1 + D/λ)²f), cut to its order, where D is the derivative.
// Over a time Δ, with s = λΔ,
//
//	x ← A·x + noise of covariance Q,    A = e⁻ˢ·[1 s s²/2; 0 1 s; 0 0 1].
//
// A wave that turns is cos(ωt)·f + sin(ωt)·g for two such processes. So the whole
// process is u(t)ᵀx for one long state x, which a Kalman filter follows forward in
// time, and the Bryson–Frazier smoother backward.
package statespace

import (
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// chain is one Matérn process in the state.
type chain struct {
	gram.Wave
	wave  int  // its position among the waves
	first int  // its position in the state
	sine  bool // it is the second of its wave
}

// shear adds rate·Δ times one entry of the state to its neighbour. Shears and
// then a decay of each entry make up A.
type shear struct {
	to, from int
	rate     float64
}

// by returns the multiple that is added. Long before its cap, the decay leaves nothing.
func (s shear) by(delta float64) float64 {
	if c := s.rate * delta; c < 1e20 {
		return c
	}
	return 1e20
}

// model is the layout of the state.
type model struct {
	chains   []chain
	families []family
	fading   []family // those that take in noise as time passes
	shears   []shear  // those of a chain read the same both ways, so Aᵀ takes them in this order too
	dim      int
	width    int // of a vector over the state, which is padded with zeros
}

func (m *model) vector() []float64 { return make([]float64, m.width) }

func newModel(waves []gram.Wave) (m model) {
	for i, w := range waves {
		for _, sine := range []bool{false, true} {
			if sine && w.Frequency == 0 {
				break
			}
			at := m.dim
			m.chains, m.dim = append(m.chains, chain{w, i, at, sine}), at+w.Order
			switch w.Order {
			case 2:
				m.shears = append(m.shears, shear{at, at + 1, w.Rate})
			case 3:
				m.shears = append(m.shears, shear{at, at + 1, w.Rate / 2}, shear{at + 1, at + 2, w.Rate}, shear{at, at + 1, w.Rate / 2})
			}
		}
	}
	for from, i := 0, 1; i <= len(m.chains); i++ {
		if i == len(m.chains) || m.chains[i].Rate != m.chains[from].Rate || m.chains[i].Order != m.chains[from].Order {
			m.families, from = append(m.families, m.chains[from:i]), i
		}
	}
	m.fading = slices.DeleteFunc(slices.Clone(m.families), func(f family) bool { return f[0].Rate == 0 })
	m.width = linalg.Padded(m.dim)
	return m
}

// Dim returns the length of the state. A step takes time in proportion to its square.
func Dim(waves []gram.Wave) int { return newModel(waves).dim }

// block is a symmetric matrix over the entries of one chain.
type block [3][3]float64

// stationary holds, by order, the covariance of the state of a chain of variance 1.
var stationary = [4]block{
	1: {{1}},
	2: {{1, 1}, {1, 2}},
	3: {{1, 1, 2. / 3}, {1, 4. / 3, 4. / 3}, {2. / 3, 4. / 3, 8. / 3}},
}

var overFactorial = [...]float64{1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
	1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800}

// renewal holds the chances that a Poisson count of mean 2s exceeds 0, 1, 2, ….
// Entry (i, j) of Q is that of the stationary covariance times the chance number
// 2·(order − 1) − i − j. Taking Q as P − A·P·Aᵀ would lose all its digits in short steps.
type renewal [5]float64

// set takes s, and decay = e⁻ˢ.
func (r *renewal) set(order int, s, decay float64) {
	last, z := 2*order-2, 2*s
	if decay == 0 {
		z = 1
	}
	var exactly [5]float64 // the chance of each count
	power, sum := decay*decay, 0.0
	for k := range last + 1 {
		exactly[k] = power * overFactorial[k]
		power, sum = power*z, sum+exactly[k]
	}
	more := 1 - sum
	if z < 0.125 {
		c, zz := (*[9]float64)(overFactorial[last+1:]), z*z
		more = power * (c[0] + z*c[1] + zz*(c[2]+z*c[3]) + zz*zz*(c[4]+z*c[5]+zz*(c[6]+z*c[7]+zz*c[8])))
	}
	for k := last; k >= 0; k-- {
		r[k], more = more, more+exactly[k]
	}
}

// step is the passing of some time.
type step struct {
	delta float64
	decay []float64 // of each entry of the state
}

// over sets s to a step of the given length.
func (m *model) over(s *step, delta float64) {
	s.delta = delta
	for _, f := range m.families {
		f.fill(s.decay, math.Exp(-f[0].Rate*delta))
	}
}

// family is a run of chains of one rate and order, such as the waves of a cycle.
type family []chain

// fill sets the family's entries of x.
func (f family) fill(x []float64, v float64) { linalg.Fill(x[f[0].first:][:len(f)*f[0].Order], v) }

// noise sets q to the Q of a step, for a chain of the family whose variance is 1.
func (f family) noise(q *block, s step) {
	var r renewal
	c := &f[0]
	r.set(c.Order, c.Rate*s.delta, s.decay[c.first])
	for i := range c.Order {
		for j := range c.Order {
			q[i][j] = stationary[c.Order][i][j] * r[2*c.Order-2-i-j]
		}
	}
}

// add adds q times each chain's variance to its block of cov.
func (f family) add(cov linalg.Whole, q *block) {
	width, order := linalg.Padded(cov.Order), f[0].Order
	for i := range order {
		for j, v := range q[i][:order] {
			for k := range f {
				cov.Data[f[k].first*(width+1)+i*width+j] += f[k].Variance * v
			}
		}
	}
}

// forward replaces x by A·x.
func (m *model) forward(x []float64, s step) {
	for _, h := range m.shears {
		x[h.to] += h.by(s.delta) * x[h.from]
	}
	linalg.Product(x, x, s.decay)
}

// forwardAll is forward for each column of x.
func (m *model) forwardAll(x linalg.Matrix, s step) {
	for _, h := range m.shears {
		linalg.AddScaled(x.Row(h.to), h.by(s.delta), x.Row(h.from))
	}
	for i, decay := range s.decay[:m.dim] {
		linalg.Affine(x.Row(i), decay, x.Row(i), 0)
	}
}

// backward replaces x by Aᵀ·x.
func (m *model) backward(x []float64, s step) {
	for _, h := range m.shears {
		x[h.from] += h.by(s.delta) * x[h.to]
	}
	linalg.Product(x, x, s.decay)
}

// View is what is predicted: the process or one of its terms, or the slope of either.
type View struct {
	Term  int // negative for all
	Slope bool
}

// reading sets u so that the view, at a time since the first observation, is uᵀx.
func (m *model) reading(u []float64, v View, since float64) {
	clear(u)
	for _, c := range m.chains {
		if v.Term >= 0 && c.Term != v.Term {
			continue
		}
		_, turns := math.Modf(c.Frequency * since)
		sin, cos := math.Sincos(2 * math.Pi * turns)
		value, turning := cos, -sin
		if c.sine {
			value, turning = sin, cos
		}
		if u[c.first] = value; v.Slope {
			if u[c.first] = 2*math.Pi*c.Frequency*turning - c.Rate*value; c.Order > 1 {
				u[c.first+1] = c.Rate * value
			}
		}
	}
}

// dot is for the few entries of one chain.
func dot(x, y []float64) (sum float64) {
	for i, v := range y[:len(x)] {
		sum += x[i] * v
	}
	return sum
}
