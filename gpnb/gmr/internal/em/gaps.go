package em

import (
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// expectGaps is the E step on rows with missing values. Each component fills them
// with their conditional mean: then p(seen) = p(filled row) / p(filling | seen),
// and the second moments are those of the filled rows plus the conditional covariance.
func (r *run) expectGaps(s sums, b block, p linalg.Matrix, logSum, ones []float64) {
	var scratch linalg.Scratch
	defer scratch.Release()
	d, n := r.Data.Dim(), p.Cols
	filled, rooms := scratch.Matrix(len(r.terms)*d, n), scratch.Matrix(len(r.terms), b.area)
	away, pulls, peaks := scratch.Matrix(d, n), scratch.Matrix(d, n), scratch.Vector(n)
	if r.Shape == Tied {
		rooms.Stride = 0 // one covariance, so one set of conditionals
	}
	for k, t := range r.terms {
		if k == 0 || r.Shape != Tied {
			for _, g := range b.gaps {
				_, peak := condition.NewGap(t.precision, g.missing, rooms.Row(k)[g.at:])
				for j := g.lo; j < g.hi; j++ {
					peaks[j] = peak
				}
			}
		}
		x, mean := filled.Slice(k*d, (k+1)*d, 0, n), r.components[k].Mean
		x.Copy(r.Data.x.Columns(b.lo, b.hi))
		b.fill(x, mean)
		if !r.Shape.axial() {
			linalg.Centre(away, x, mean)
			pulls.Zero()
			linalg.AddMulTN(pulls, 1, t.precision, away)
			for _, g := range b.gaps {
				condition.KeptGap(g.missing, rooms.Row(k)[g.at:]).Mean(x, pulls, g.lo, g.hi)
			}
		}
		r.logTerm(p.Row(k), k, x)
		linalg.AddScaled(p.Row(k), -1, peaks)
	}
	linalg.Softmax(p, logSum)
	for k, m := range s.moments {
		r.addMoments(m, filled.Slice(k*d, (k+1)*d, 0, n), r.terms[k].centre, p.Row(k), ones)
		r.addGapCovariances(m.second, b, rooms.Row(k), p.Row(k))
	}
}

// fill puts each variable's value from mean into the block's gaps.
func (b block) fill(x linalg.Matrix, mean []float64) {
	for _, g := range b.gaps {
		for _, i := range g.missing {
			for j := g.lo; j < g.hi; j++ {
				x.Set(i, j, mean[i])
			}
		}
	}
}

func (r *run) addGapCovariances(second linalg.Matrix, b block, room, responsibility []float64) {
	for _, g := range b.gaps {
		w, given := 0.0, condition.KeptGap(g.missing, room[g.at:])
		for _, share := range responsibility[g.lo:g.hi] {
			w += share
		}
		for p, i := range g.missing {
			if r.Shape.axial() {
				second.Row(0)[i] += w * given.Cov(p, p)
				continue
			}
			row := second.Row(i)
			for q := p; q < len(g.missing); q++ {
				row[g.missing[q]] += w * given.Cov(p, q)
			}
		}
	}
}
