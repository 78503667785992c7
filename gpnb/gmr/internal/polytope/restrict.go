package polytope

import (
	"context"
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Restricted describes the standard normal distribution within some slabs.
type Restricted struct {
	LogMass float64     // the logarithm of the probability that the slabs keep
	Along   []Truncated // the distribution along each slab's normal

	mean   []float64
	factor linalg.Matrix // of the precision
}

// Toward returns the distribution of direction·u.
func (r Restricted) Toward(direction []float64) Truncated {
	v := append([]float64(nil), direction...)
	linalg.SolveUTVec(r.factor, v)
	return Whole(linalg.Dot(direction, r.mean), math.Sqrt(linalg.Dot(v, v)))
}

// A site stands in for a slab by the factor exp(shift·s − precision·s²/2), s along its normal.
type site struct{ precision, shift float64 }

// Restrict holds the standard normal distribution in d dimensions to slabs with
// unit normals, by expectation propagation (Cunningham, Hennig and Lacoste-Julien,
// 2011). Mass and moments are exact for one slab, or slabs at right angles, and
// close otherwise. Unlike sampling, it works as well far into the tails.
func Restrict(d int, slabs []Slab) Restricted {
	const (
		sweeps    = 200
		narrowest = 1e-8 // of a variance, by one site: beyond it the cavity is lost in rounding
	)
	r := Restricted{Along: make([]Truncated, len(slabs)), mean: make([]float64, d), factor: linalg.NewMatrix(d, d)}
	sites, v := make([]site, len(slabs)), make([]float64, d)
	for sweep := 0; r.combine(slabs, sites); sweep++ {
		r.LogMass = -(linalg.Dot(r.mean, r.mean) + linalg.LogDet(r.factor)) / 2
		change, pace := 0.0, 0.6
		if sweep > sweeps/4 { // sites that pull against each other can circle
			pace = 0.25
		}
		for i, s := range slabs {
			copy(v, s.Normal)
			linalg.SolveUTVec(r.factor, v)
			mean, variance := linalg.Dot(s.Normal, r.mean), linalg.Dot(v, v)
			// The cavity is the distribution with every site but this one, never wider than with none.
			cavity := 1 / max(1/variance-sites[i].precision, 1)
			centre := mean + cavity*(sites[i].precision*mean-sites[i].shift)
			r.Along[i] = Truncated{centre, math.Sqrt(cavity), s.Lo, s.Hi}

			logMass, wantMean, want := r.Along[i].Moments()
			want = min(cavity, max(want, narrowest*cavity, narrowest*narrowest))
			r.LogMass += logMass + (math.Log(cavity/variance)+(mean-centre)*(mean-centre)/cavity)/2
			change = max(change, math.Abs(want/variance-1), math.Abs(wantMean-mean)/math.Sqrt(variance))
			sites[i].precision += pace * (1/want - 1/cavity - sites[i].precision)
			sites[i].shift += pace * (wantMean/want - centre/cavity - sites[i].shift)
		}
		if change < 1e-7 || sweep == sweeps {
			break
		}
	}
	return r
}

// combine multiplies the standard normal by the sites. If they have grown too
// sharp for that, it changes nothing and returns false.
func (r *Restricted) combine(slabs []Slab, sites []site) bool {
	d := len(r.mean)
	precision, mean := linalg.NewMatrix(d, d), make([]float64, d)
	for i := range d {
		precision.Set(i, i, 1)
	}
	for n, s := range slabs {
		if sites[n].precision == 0 && sites[n].shift == 0 {
			continue
		}
		linalg.AddScaled(mean, sites[n].shift, s.Normal)
		for i, a := range s.Normal {
			linalg.AddScaled(precision.Row(i)[i:], sites[n].precision*a, s.Normal[i:])
		}
	}
	if linalg.Cholesky(context.Background(), precision) != nil || math.IsNaN(linalg.Sum(mean)) {
		return false
	}
	linalg.SolveUTVec(precision, mean)
	linalg.SolveUVec(precision, mean)
	r.mean, r.factor = mean, precision
	return true
}
