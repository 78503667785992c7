package gram

import (
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// profile is the function g of a leaf c·g(t).
type profile interface {
	// at replaces t by c·g(t), and sets first and second, where they are not nil,
	// to its derivatives by t. second is asked for only with first. It may use tmp.
	at(l *leaf, c float64, t, first, second, tmp []float64)
	formula(l *leaf, t string) string
}

// tiny keeps a division by the distance finite at repeated inputs. The quotient
// is then multiplied by a squared difference of zero, which is the right limit.
const tiny = 1e-100

// squaredExponential is exp(−t/2).
type squaredExponential struct{}

func (squaredExponential) at(_ *leaf, c float64, t, first, second, _ []float64) {
	linalg.ScaledExp(t, c, -0.5, t)
	if first != nil {
		linalg.Affine(first, -0.5, t, 0)
	}
	if second != nil {
		linalg.Affine(second, 0.25, t, 0)
	}
}

// matern12 is exp(−r), with r = √t. It has no second derivative.
type matern12 struct{}

func (matern12) at(_ *leaf, c float64, t, first, second, r []float64) {
	linalg.Sqrt(r, t)
	linalg.ScaledExp(t, c, -1, r)
	if first != nil {
		linalg.Affine(r, -2, r, -tiny)
		linalg.Quotient(first, t, r)
	}
	clear(second) // multiplies only slopes along inputs that the leaf does not read
}

// matern32 is (1 + √3r)·exp(−√3r).
type matern32 struct{}

func (matern32) at(_ *leaf, c float64, t, first, second, decay []float64) {
	root3 := math.Sqrt(3)
	linalg.Sqrt(t, t)
	linalg.ScaledExp(decay, c, -root3, t)
	if first != nil {
		linalg.Affine(first, -1.5, decay, 0)
	}
	if second != nil {
		linalg.Affine(second, root3/2.25, t, tiny)
		linalg.Quotient(second, decay, second)
	}
	linalg.Affine(t, root3, t, 1)
	linalg.Product(t, t, decay)
}

// matern52 is (1 + √5r + 5r²/3)·exp(−√5r).
type matern52 struct{}

func (matern52) at(_ *leaf, c float64, t, first, second, decay []float64) {
	root5 := math.Sqrt(5)
	linalg.Sqrt(t, t)
	linalg.ScaledExp(decay, c, -root5, t)
	if first != nil {
		linalg.Affine(first, -5*root5/6, t, -5.0/6)
		linalg.Product(first, first, decay)
	}
	if second != nil {
		linalg.Affine(second, 25.0/12, decay, 0)
	}
	linalg.Quadratic(t, t, 1, root5, 5.0/3)
	linalg.Product(t, t, decay)
}

// rationalQuadratic is b^−α, with b = 1 + t/2α.
type rationalQuadratic struct{}

func (rationalQuadratic) at(l *leaf, c float64, t, first, second, b []float64) {
	alpha := l.last()
	linalg.Affine(b, 0.5/alpha, t, 0)
	linalg.Log1p(t, b)
	linalg.ScaledExp(t, c, -alpha, t)
	if first != nil {
		linalg.Affine(b, -2, b, -2)
		linalg.Quotient(first, t, b)
	}
	if second != nil {
		linalg.Affine(b, alpha/(alpha+1), b, 0)
		linalg.Quotient(second, first, b)
	}
}

// logByAlpha replaces t by ∂log g/∂α = (b − 1)/b − log b.
func (rationalQuadratic) logByAlpha(l *leaf, t, tmp []float64) {
	linalg.Affine(t, 0.5/l.last(), t, 0)
	linalg.Affine(tmp, 1, t, 1)
	linalg.Quotient(tmp, t, tmp)
	linalg.Log1p(t, t)
	linalg.AddScaled(tmp, -1, t)
	copy(t, tmp)
}

// power is (1 + t) to a whole power.
type power int

func (p power) at(_ *leaf, c float64, t, first, second, base []float64) {
	n := float64(p)
	linalg.Affine(base, 1, t, 1)
	raise := func(dst []float64, factor float64, times power) {
		linalg.Fill(dst, factor)
		for range times {
			linalg.Product(dst, dst, base)
		}
	}
	raise(t, c, p)
	if first != nil {
		raise(first, c*n, p-1)
	}
	if second != nil {
		raise(second, c*n*(n-1), p-2)
	}
}

// identity is t.
type identity struct{}

func (identity) at(_ *leaf, c float64, t, first, second, _ []float64) {
	linalg.Affine(t, c, t, 0)
	linalg.Fill(first, c)
	clear(second)
}
