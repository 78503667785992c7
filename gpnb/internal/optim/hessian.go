package optim

import (
	"context"
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// memory is the number of steps from which the curvature is estimated.
const memory = 30

// hessian is the BFGS estimate of the second derivatives. It is built afresh at
// each step from the recent ones, which lets its scale follow the latest, and
// as a matrix, which gives the exact Newton step on any face of the box.
type hessian struct {
	steps, changes linalg.Matrix // of x and of the gradient, in a ring of rows
	count          int
	scale          float64 // the curvature assumed in directions not yet tried

	b, face linalg.Matrix
	work    []float64
	free    []int
}

func newHessian(n int) *hessian {
	return &hessian{
		steps: linalg.NewMatrix(memory+1, n), changes: linalg.NewMatrix(memory+1, n),
		b: linalg.NewMatrix(n, n), face: linalg.NewMatrix(n, n),
		work: make([]float64, n), free: make([]int, 0, n),
	}
}

// forget drops what has been learnt, and reports whether there was any.
func (h *hessian) forget() bool {
	had := h.count > 0
	h.count = 0
	return had
}

// learn records a step, unless the function curved downwards along it.
func (h *hessian) learn(from, to point, lower, upper []float64) {
	s, y := h.steps.Row(h.count%h.steps.Rows), h.changes.Row(h.count%h.steps.Rows)
	for i, x := range to.x {
		s[i], y[i] = x-from.x[i], to.grad[i]-from.grad[i]
		if s[i] == 0 && (x == lower[i] || x == upper[i]) {
			y[i] = 0 // a variable held at its bound says nothing of the face
		}
	}
	sy, ss, yy := linalg.Dot(s, y), linalg.Dot(s, s), linalg.Dot(y, y)
	if sy > 1e-8*math.Sqrt(ss*yy) {
		h.scale = sy / ss
		h.count++
	}
}

func (h *hessian) build() {
	h.b.Zero()
	for i := range h.b.Rows {
		h.b.Set(i, i, h.scale)
	}
	bs := h.work
	for k := max(0, h.count-memory); k < h.count; k++ {
		s, y := h.steps.Row(k%h.steps.Rows), h.changes.Row(k%h.steps.Rows)
		for i := range bs {
			bs[i] = linalg.Dot(h.b.Row(i), s)
		}
		sbs, sy := linalg.Dot(s, bs), linalg.Dot(s, y)
		for i := range bs {
			linalg.AddScaled(h.b.Row(i), -bs[i]/sbs, bs)
			linalg.AddScaled(h.b.Row(i), y[i]/sy, y)
		}
	}
}

// direction sets d to the Newton step in the variables that no bound holds.
func (h *hessian) direction(d []float64, at point, lower, upper []float64) {
	blocked := func(i int, move float64) bool {
		return move <= 0 && at.x[i] <= lower[i] || move >= 0 && at.x[i] >= upper[i]
	}
	free, norm := h.free[:0], 0.0
	for i, g := range at.grad {
		if !blocked(i, -g) {
			free, norm = append(free, i), math.Hypot(norm, g)
		}
	}
	clear(d)
	if norm == 0 {
		return
	}
	if h.count == 0 {
		h.scale = norm // a first step of length 1
	}
	h.build()
	for len(free) > 0 {
		face, step := h.face.Slice(0, len(free), 0, len(free)), h.work[:len(free)]
		for a, i := range free {
			step[a] = -at.grad[i]
			for b, j := range free {
				face.Set(a, b, h.b.At(i, j))
			}
		}
		if linalg.Cholesky(context.Background(), face) != nil {
			if h.forget() {
				h.direction(d, at, lower, upper)
			}
			return
		}
		linalg.SolveUTVec(face, step)
		linalg.SolveUVec(face, step)
		clear(d)
		still := free[:0]
		for a, i := range free {
			if !blocked(i, step[a]) {
				still, d[i] = append(still, i), step[a]
			}
		}
		if len(still) == len(free) {
			return
		}
		free = still
	}
}
