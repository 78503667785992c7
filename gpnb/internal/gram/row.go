package gram

import (
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// tile is the longest run of a row computed at once: its temporaries stay in
// the fastest cache.
const tile = 512

// row is one point a against the points in the columns of x. It is passed by
// value, so what a function takes from the stack is free again when it returns.
type row struct {
	a     []float64
	x     linalg.Matrix
	stack []float64
}

func (r *row) vector(n int) []float64 {
	v := r.stack[:n:n]
	r.stack = r.stack[(n+7)&^7:]
	return v
}

// spare returns room for a number for each column.
func (r *row) spare() []float64 { return r.vector(r.x.Cols) }

// stackSize returns the room that computing n over the given inputs can take.
func (n *node) stackSize(inputs int) int {
	if n.leaf != nil {
		return (inputs+12)*tile + 4*(inputs+len(n.params)+8)
	}
	most := 0
	for _, part := range n.parts {
		most = max(most, part.stackSize(inputs))
	}
	return most + 4*tile
}

// restrict returns r with only the inputs that l reads.
func (l *leaf) restrict(r row) row {
	first, count := l.inputs[0], len(l.inputs)
	if slices.IsSorted(l.inputs) && l.inputs[count-1] == first+count-1 {
		if count < len(r.a) {
			r.a, r.x = r.a[first:first+count], r.x.Slice(first, first+count, 0, r.x.Cols)
		}
		return r
	}
	a, x := r.vector(count), linalg.Wrap(count, r.x.Cols, r.vector(count*r.x.Cols))
	for d, input := range l.inputs {
		a[d] = r.a[input]
		copy(x.Row(d), r.x.Row(input))
	}
	r.a, r.x = a, x
	return r
}

// at sets k[j] to k(a, xⱼ).
func (n *node) at(r row, k []float64) {
	if l := n.leaf; l != nil {
		if len(l.inputs) < len(r.a) || !slices.IsSorted(l.inputs) {
			r = l.restrict(r)
		}
		l.metric.at(l, r, k)
		l.profile.at(l, l.variance(), k, nil, nil, r.spare())
		return
	}
	n.parts[0].at(r, k)
	next := r.spare()
	for _, part := range n.parts[1:] {
		part.at(r, next)
		if n.product {
			linalg.Product(k, k, next)
		} else {
			linalg.AddScaled(k, 1, next)
		}
	}
}

// pull adds Σⱼ w[j]·∂k(a, xⱼ)/∂φ to grad for every raised parameter φ.
func (n *node) pull(r row, w, grad []float64) {
	switch {
	case n.leaf != nil:
		n.leaf.pull(n.restrict(r), w, grad[n.offset:n.offset+len(n.params)])
	case n.product:
		other := r.spare()
		for i, part := range n.parts {
			n.parts[1-i].at(r, other)
			linalg.Product(other, other, w)
			part.pull(r, other, grad)
		}
	default:
		for _, part := range n.parts {
			part.pull(r, w, grad)
		}
	}
}

func (l *leaf) pull(r row, w, grad []float64) {
	if _, isMetric := l.profile.(identity); isMetric && !l.amplitude { // its derivatives do not need its value
		l.metric.pull(l, r, w, grad)
		return
	}
	g, byT, tmp, c := r.spare(), r.spare(), r.spare(), l.variance()
	l.metric.at(l, r, g)
	rq, hasAlpha := l.profile.(rationalQuadratic)
	var byAlpha []float64
	if hasAlpha {
		byAlpha = r.spare()
		copy(byAlpha, g)
		rq.logByAlpha(l, byAlpha, tmp)
	}
	l.profile.at(l, 1, g, byT, nil, tmp)
	if l.amplitude {
		grad[0] += linalg.Dot(w, g)
	}
	if hasAlpha {
		linalg.Product(byAlpha, byAlpha, g)
		grad[len(grad)-1] += c * linalg.Dot(w, byAlpha)
	}
	linalg.Product(byT, byT, w)
	own := r.vector(len(grad))
	clear(own)
	l.metric.pull(l, r, byT, own)
	for i, v := range own {
		grad[i] += c * v
	}
}

// jet is a row of k with its derivatives along one input of a and one of x.
type jet struct{ k, byA, byX, byBoth []float64 }

func (r *row) jet() jet { return jet{r.spare(), r.spare(), r.spare(), r.spare()} }

// slopes sets out to the jet along input i of a and j of x. Along [Level], the
// derivatives are zero.
func (n *node) slopes(r row, i, j int, out jet) {
	if n.leaf != nil {
		n.leaf.slopes(n.restrict(r), slices.Index(n.inputs, i), slices.Index(n.inputs, j), out)
		return
	}
	n.parts[0].slopes(r, i, j, out)
	next := r.jet()
	for _, part := range n.parts[1:] {
		part.slopes(r, i, j, next)
		if n.product {
			out.multiply(next)
		} else {
			out.add(next)
		}
	}
}

func (u jet) add(v jet) {
	linalg.AddScaled(u.k, 1, v.k)
	linalg.AddScaled(u.byA, 1, v.byA)
	linalg.AddScaled(u.byX, 1, v.byX)
	linalg.AddScaled(u.byBoth, 1, v.byBoth)
}

// multiply applies the product rule.
func (u jet) multiply(v jet) {
	linalg.Product(u.byBoth, u.byBoth, v.k)
	linalg.AddProduct(u.byBoth, u.byA, v.byX)
	linalg.AddProduct(u.byBoth, u.byX, v.byA)
	linalg.AddProduct(u.byBoth, u.k, v.byBoth)
	linalg.Product(u.byA, u.byA, v.k)
	linalg.AddProduct(u.byA, u.k, v.byA)
	linalg.Product(u.byX, u.byX, v.k)
	linalg.AddProduct(u.byX, u.k, v.byX)
	linalg.Product(u.k, u.k, v.k)
}

// slopes applies the chain rule. i and j count among the leaf's own inputs, and
// are negative for one that it does not read.
func (l *leaf) slopes(r row, i, j int, out jet) {
	first, second, tmp, other := r.spare(), r.spare(), r.spare(), r.spare()
	l.metric.at(l, r, out.k)
	l.profile.at(l, l.variance(), out.k, first, second, tmp)
	clear(out.byA)
	clear(out.byX)
	clear(out.byBoth)
	m, ok := l.metric.(smooth)
	switch {
	case !ok:
		return
	case i == j && i >= 0:
		m.slopes(l, r, i, out.byA, out.byX, out.byBoth)
	default:
		if i >= 0 {
			m.slopes(l, r, i, out.byA, tmp, other)
		}
		if j >= 0 {
			m.slopes(l, r, j, tmp, out.byX, other)
		}
	}
	linalg.Product(out.byBoth, out.byBoth, first)
	linalg.Product(tmp, out.byA, out.byX)
	linalg.AddProduct(out.byBoth, tmp, second)
	linalg.Product(out.byA, out.byA, first)
	linalg.Product(out.byX, out.byX, first)
}

// between sets k to the covariance of the slope along i at a with those along j at x.
func (n *node) between(r row, i, j int, k []float64) {
	if i == Level && j == Level {
		n.at(r, k)
		return
	}
	out := r.jet()
	switch {
	case j == Level:
		out.byA = k
	case i == Level:
		out.byX = k
	default:
		out.byBoth = k
	}
	n.slopes(r, i, j, out)
}
