package optim

import (
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// memory is the number of steps from which the curvature is estimated.
const memory = 30

// hessian is the limited-memory BFGS estimate of the second derivatives, on the
// face of the box that the bounds leave free.
type hessian struct {
	steps, changes linalg.Matrix // of x and of the gradient, in a ring of rows
	count          int
	free, work     []float64 // free is 1 for a variable that may move, and else 0
}

func newHessian(n int) *hessian {
	return &hessian{
		steps: linalg.NewMatrix(memory, n), changes: linalg.NewMatrix(memory, n),
		free: make([]float64, n), work: make([]float64, n),
	}
}

// forget drops what has been learnt, and reports whether there was any.
func (h *hessian) forget() bool {
	had := h.count > 0
	h.count = 0
	return had
}

// learn records a step.
func (h *hessian) learn(from, to point) {
	s, y := h.steps.Row(h.count%memory), h.changes.Row(h.count%memory)
	for i, x := range to.x {
		s[i], y[i] = x-from.x[i], to.grad[i]-from.grad[i]
	}
	h.count++
}

// direction sets d to the Newton step in the variables that no bound holds.
func (h *hessian) direction(d []float64, at point, lower, upper []float64) {
	linalg.Affine(d, -1, at.grad, 0)
	linalg.Fill(h.free, 1)
	for first := true; ; first = false {
		held := false
		for i, move := range d {
			if h.free[i] == 1 && (move <= 0 && at.x[i] <= lower[i] || move >= 0 && at.x[i] >= upper[i]) {
				h.free[i], held = 0, true
			}
		}
		if !held && !first {
			return
		}
		h.newton(d, at.grad)
	}
}

// newton is Nocedal's two-loop recursion within the free variables.
func (h *hessian) newton(d, grad []float64) {
	dot := func(a, b []float64) float64 {
		linalg.Product(h.work, a, h.free)
		return linalg.Dot(h.work, b)
	}
	var curvature, share [memory]float64
	linalg.Affine(d, -1, grad, 0)
	oldest, scale := max(0, h.count-memory), 0.0
	for k := h.count - 1; k >= oldest; k-- {
		s, y := h.steps.Row(k%memory), h.changes.Row(k%memory)
		sy, ss, yy := dot(s, y), dot(s, s), dot(y, y)
		if !(sy > 1e-8*math.Sqrt(ss*yy)) { // the function curved downwards
			continue
		}
		if scale == 0 {
			scale = math.Sqrt(ss / yy) // between the two of Barzilai and Borwein
		}
		curvature[k%memory], share[k%memory] = sy, dot(s, d)/sy
		linalg.AddScaled(d, -share[k%memory], y)
	}
	if norm := math.Sqrt(dot(d, d)); scale == 0 && norm > 0 {
		scale = 1 / norm // a first step of length 1
	}
	linalg.Affine(d, scale, d, 0)
	for k := oldest; k < h.count; k++ {
		if sy := curvature[k%memory]; sy > 0 {
			linalg.AddScaled(d, share[k%memory]-dot(h.changes.Row(k%memory), d)/sy, h.steps.Row(k%memory))
		}
	}
	linalg.Product(d, d, h.free)
}
