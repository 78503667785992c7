package em

import (
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// plainSteps is how many steps are taken before a problem that allows it begins to leap.
const plainSteps = 100

// leap takes the place of an M step when EM only creeps, as it does among
// overlapping components. From two steps θ₀ → θ₁ → θ₂ it extrapolates to
//
//	θ₀ + 2a(θ₁ − θ₀) + a²(θ₂ − 2θ₁ + θ₀),
//
// and takes a step from there (SQUAREM: Varadhan and Roland, 2008). The length a
// is halved until the likelihood is no lower than at θ₁; a = 1 gives θ₂ itself.
func (r *run) leap() error {
	origin := r.parameters()
	r.maximise(false)
	slope := r.parameters()
	least, err := r.expect()
	if err != nil {
		return err
	}
	r.maximise(false)
	plain := r.parameters()
	bend := slices.Clone(plain)
	linalg.AddScaled(bend, -2, slope)
	linalg.AddScaled(bend, 1, origin)
	linalg.AddScaled(slope, -1, origin)

	const longest = 256
	for a := min(longest, math.Sqrt(linalg.Dot(slope, slope)/linalg.Dot(bend, bend))); a > 1.5; a /= 2 {
		far := slices.Clone(origin)
		linalg.AddScaled(far, 2*a, slope)
		linalg.AddScaled(far, a*a, bend)
		r.setParameters(far)
		if slices.ContainsFunc(r.components, func(c Component) bool { return c.Weight < 0 }) {
			continue
		}
		if objective, err := r.expect(); err == nil && objective >= least {
			r.maximise(false)
			return nil
		}
	}
	r.setParameters(plain)
	return nil
}

// parameters returns the components as one vector.
func (r *run) parameters() (v []float64) {
	for _, c := range r.components {
		v = append(append(v, c.Weight), c.Mean...)
		for i := range c.Cov.Rows {
			v = append(v, c.Cov.Row(i)[i:]...)
		}
	}
	return v
}

// setParameters is the inverse of [run.parameters].
func (r *run) setParameters(v []float64) {
	for k := range r.components {
		c := &r.components[k]
		c.Weight, c.Rows = v[0], v[0]*float64(r.Data.Len())
		v = v[1+copy(c.Mean, v[1:]):]
		for i := range c.Cov.Rows {
			v = v[copy(c.Cov.Row(i)[i:], v):]
		}
	}
}
