package gp

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/internal/schema"
)

// link takes a target to the scale on which it is Gaussian, and back. On the way
// back, whatever lies beyond a limit lands on it.
type link struct {
	warp         schema.Warp // of power 0, ¼ or ½, or none
	mirrored     bool        // the target is never positive, and the warp is of its size
	lower, upper float64
}

// direct is the link that changes nothing.
var direct = link{lower: math.Inf(-1), upper: math.Inf(1)}

func (l link) sign() float64 {
	if l.mirrored {
		return -1
	}
	return 1
}

// at returns a value on the Gaussian scale.
func (l link) at(y float64) float64 { return l.sign() * l.warp.At(l.sign()*y) }

// slope returns the derivative of at.
func (l link) slope(y float64) float64 { return l.warp.Slope(l.sign() * y) }

func (l link) isLimit(y float64) bool { return y == l.lower || y == l.upper }

// unearned returns the log density that the warp would give the values on a limit, which have none.
func (l link) unearned(values []float64) (sum float64) {
	for _, y := range values {
		if l.isLimit(y) {
			sum += math.Log(l.slope(y))
		}
	}
	return sum
}

// noiseRate returns the factor that takes noise of some sd about y to the Gaussian scale. That
// is the slope, unless the noise is large beside y: then the way back would make it far larger.
func (l link) noiseRate(y, sd float64) float64 {
	w := l.warp
	if w.IsIdentity() || sd == 0 {
		return l.slope(y)
	}
	share := sd / (max(l.sign()*y, w.Floor) + w.Shift)
	variance := math.Log1p(2 * share * share / (1 + math.Sqrt(1+4*share*share))) // exact for a log-normal with the median y
	if w.Power != 0 {
		variance = math.Expm1(w.Power*math.Log1p(share*share)) / w.Power
	}
	return l.slope(y) * math.Sqrt(variance) / share
}

// back returns a value in the target's units.
func (l link) back(z float64) float64 {
	if !l.warp.IsIdentity() {
		z = l.sign() * l.warp.Inverse()(l.sign()*z)
	}
	return min(max(z, l.lower), l.upper)
}

// expect returns the mean of back(z) for a normal z.
func (l link) expect(mean, sd float64) float64 {
	if l == direct || sd == 0 {
		return l.back(mean)
	}
	if l.mirrored {
		return -link{l.warp, false, -l.upper, -l.lower}.expect(-mean, sd)
	}
	// With z = mean + sd·ξ, the limits are reached at ξ = a and b.
	w, lower, upper := l.warp, l.lower, l.upper
	if !w.IsIdentity() {
		lower = max(lower, w.Floor)
	}
	const far = 38 // beyond this a normal has nothing that a float64 can hold
	a, b := min(max((w.At(lower)-mean)/sd, -far), far), min(max((w.At(upper)-mean)/sd, -far), far)
	sum, inside := 0.0, mass(a, b)
	if a > -far {
		sum += lower * mass(-far, a)
	}
	if b < far {
		sum += upper * mass(b, far)
	}
	unit := w.Pivot + w.Shift
	switch centre, width := (mean-w.Pivot)/unit, sd/unit; {
	case w.IsIdentity():
		return sum + powerBetween(mean, sd, 1, a, b)
	case w.Power == 0:
		sum += unit * math.Exp(min(centre+width*width/2, 600)+math.Log(mass(a-width, b-width)))
	default:
		sum += unit * powerBetween(1+w.Power*centre, w.Power*width, int(1/w.Power), a, b)
	}
	return sum - w.Shift*inside
}

// mass returns the probability that a standard normal lies between a and b.
func mass(a, b float64) float64 {
	if a < -8.5 && b > 8.5 {
		return 1
	}
	if a > 0 { // the difference keeps its digits in the lower tail
		a, b = -b, -a
	}
	return (math.Erfc(-b/math.Sqrt2) - math.Erfc(-a/math.Sqrt2)) / 2
}

// powerBetween returns ∫ (m + sξ)ᵖ φ(ξ) dξ from a to b, integrating by parts.
func powerBetween(m, s float64, p int, a, b float64) float64 {
	atA, atB := distuv.UnitNormal.Prob(a), distuv.UnitNormal.Prob(b)
	before, now := 0.0, mass(a, b)
	for k := range p {
		before, now = now, m*now+float64(k)*s*s*before+s*(atA-atB)
		atA, atB = atA*(m+s*a), atB*(m+s*b)
	}
	return now
}
