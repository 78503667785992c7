package gram

import (
	"math"
	"sync"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// metric is the function t of a leaf c·g(t(a, x)). Its methods take a row
// restricted to the leaf's inputs.
type metric interface {
	// at sets t[j] to t(a, xⱼ).
	at(l *leaf, r row, t []float64)
	// pull adds Σⱼ w[j]·∂t(a, xⱼ)/∂φ to grad for each raised parameter φ of the leaf.
	pull(l *leaf, r row, w, grad []float64)
	formula(l *leaf) string
}

// smooth is a metric that is a sum over the inputs and has derivatives by them.
type smooth interface {
	// slopes sets the derivatives of t along input d: by a, by x, and by both.
	slopes(l *leaf, r row, d int, byA, byX, byBoth []float64)
}

// differs sets dst[j] to 1 where the label of xⱼ along input d is not that of a, and else to 0.
func (r *row) differs(dst []float64, d int) []float64 {
	linalg.Match(dst, r.x.Row(d), r.a[d], 0, 1)
	return dst
}

// agrees is the opposite of differs.
func (r *row) agrees(dst []float64, d int) []float64 {
	linalg.Match(dst, r.x.Row(d), r.a[d], 1, 0)
	return dst
}

// distance is Σ weight·(a − x)². Here and in chord, a label adds its weight if it differs.
type distance struct{}

func (distance) at(l *leaf, r row, t []float64) {
	linalg.SquaredDistances(t, r.x, r.a, l.root)
	s := r.spare()
	for _, d := range l.nominal {
		linalg.AddScaled(t, l.weight[d], r.differs(s, d))
	}
}

func (distance) pull(l *leaf, r row, w, grad []float64) {
	sums, ones := r.vector(len(r.a)), r.vector(len(r.a))
	for d := range sums {
		sums[d], ones[d] = 0, 1
	}
	linalg.AddWeightedSquares(sums, r.x, r.a, ones, w)
	s := r.spare()
	for _, d := range l.nominal {
		sums[d] = linalg.Dot(w, r.differs(s, d))
	}
	for d, sum := range sums {
		grad[l.weightOf(d)] += sum
	}
}

func (distance) slopes(l *leaf, r row, d int, byA, byX, byBoth []float64) {
	linalg.Standardize(byX, r.x.Row(d), r.a[d], 2*l.weight[d])
	linalg.Affine(byA, -1, byX, 0)
	linalg.Fill(byBoth, -2*l.weight[d])
}

// chord is Σ weight·4sin²(π(a − x)/period): the squared distance once each input
// is wound on a circle of its own, which keeps the kernel valid in any dimension.
type chord struct{}

func (chord) at(l *leaf, r row, t []float64) {
	s := r.spare()
	clear(t)
	for d, a := range r.a {
		if l.isLabel(d) {
			linalg.AddScaled(t, l.weight[d], r.differs(s, d))
			continue
		}
		linalg.Standardize(s, r.x.Row(d), a, 1/l.last())
		linalg.SinPi(s, s)
		linalg.Product(s, s, s)
		linalg.AddScaled(t, 4*l.weight[d], s)
	}
}

func (chord) pull(l *leaf, r row, w, grad []float64) {
	halfTurns, s, period := r.spare(), r.spare(), l.last()
	for d, a := range r.a {
		if l.isLabel(d) {
			grad[l.weightOf(d)] += linalg.Dot(w, r.differs(s, d))
			continue
		}
		linalg.Standardize(halfTurns, r.x.Row(d), a, 1/period)
		linalg.SinPi(s, halfTurns)
		linalg.Product(s, s, s)
		grad[l.weightOf(d)] += 4 * linalg.Dot(w, s)
		linalg.Affine(s, 2, halfTurns, 0)
		linalg.SinPi(s, s)
		linalg.Product(s, s, halfTurns)
		grad[len(grad)-1] -= 4 * math.Pi * l.weight[d] / period * linalg.Dot(w, s)
	}
}

func (chord) slopes(l *leaf, r row, d int, byA, byX, byBoth []float64) {
	rate := math.Pi / l.last()
	linalg.Standardize(byX, r.x.Row(d), r.a[d], 2/l.last())
	linalg.CosPi(byBoth, byX)
	linalg.Affine(byBoth, -8*l.weight[d]*rate*rate, byBoth, 0)
	linalg.SinPi(byX, byX)
	linalg.Affine(byX, 4*l.weight[d]*rate, byX, 0)
	linalg.Affine(byA, -1, byX, 0)
}

// dot is Σ weight·(a − origin)(x − origin). A label adds its weight if it agrees.
type dot struct{}

func (dot) at(l *leaf, r row, t []float64) {
	s := r.spare()
	clear(t)
	for d, a := range r.a {
		if l.isLabel(d) {
			linalg.AddScaled(t, l.weight[d], r.agrees(s, d))
			continue
		}
		linalg.AddStandardized(t, r.x.Row(d), l.origin[d], l.weight[d]*(a-l.origin[d]))
	}
}

func (dot) pull(l *leaf, r row, w, grad []float64) {
	sums := r.vector(len(r.a))
	clear(sums)
	linalg.AddWeightedDifferences(sums, r.x, l.origin, w)
	s := r.spare()
	for d, sum := range sums {
		if sum *= r.a[d] - l.origin[d]; l.isLabel(d) {
			sum = linalg.Dot(w, r.agrees(s, d))
		}
		grad[l.weightOf(d)] += sum
	}
}

func (dot) slopes(l *leaf, r row, d int, byA, byX, byBoth []float64) {
	linalg.Standardize(byA, r.x.Row(d), l.origin[d], l.weight[d])
	linalg.Fill(byX, l.weight[d]*(r.a[d]-l.origin[d]))
	linalg.Fill(byBoth, l.weight[d])
}

// constant is 1.
type constant struct{}

func (constant) at(_ *leaf, _ row, t []float64)        { linalg.Fill(t, 1) }
func (constant) pull(*leaf, row, []float64, []float64) {}

// custom is a user's function. It may keep state, so calls take turns, and may
// change its arguments, so they are copies.
type custom struct {
	f      func(a, b, params []float64) float64
	params int // how many f takes
	turn   sync.Mutex
}

func (c *custom) at(l *leaf, r row, t []float64) { c.nudged(l, r, t, -1, 0) }

// nudged is at with step added to the user's parameter number which.
func (c *custom) nudged(l *leaf, r row, t []float64, which int, step float64) {
	own := l.params[l.firstWeight():]
	a, b, params := r.vector(len(r.a)), r.vector(len(r.a)), r.vector(len(own))
	c.turn.Lock()
	defer c.turn.Unlock()
	for j := range t {
		copy(a, r.a)
		for i, p := range own {
			if params[i] = p.Value; i == which {
				params[i] += step
			}
		}
		t[j] = c.f(a, r.x.Col(b, j), params)
	}
}

func (c *custom) pull(l *leaf, r row, w, grad []float64) {
	above, below, first := r.spare(), r.spare(), l.firstWeight()
	for i, p := range l.params[first:] {
		c.nudged(l, r, above, i, p.step())
		c.nudged(l, r, below, i, -p.step())
		linalg.AddScaled(above, -1, below)
		grad[first+i] += linalg.Dot(w, above) / (2 * p.step())
	}
}

// step returns the half width of a central difference, good to about ten digits.
func (p Param) step() float64 {
	const relative = 2e-6
	if p.Role == Signed || p.Value == 0 {
		return relative * max(math.Abs(p.Value), 1)
	}
	return relative * p.Value
}
