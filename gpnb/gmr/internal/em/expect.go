package em

import (
	"context"
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
)

// A term is a component as the E step uses it: offset − ½‖whitener·(x − mean)‖².
type term struct {
	logPeak, offset float64
	whitener        linalg.Matrix
	scale           []float64     // the whitener's diagonal
	precision       linalg.Matrix // kept only for data with gaps
	centre          []float64     // about which the moments are summed
}

func newTerm(d int, gaps bool) term {
	t := term{whitener: linalg.NewMatrix(d, d), scale: make([]float64, d), centre: make([]float64, d)}
	if gaps {
		t.precision = linalg.NewMatrix(d, d)
	}
	return t
}

// The ways of counting a component's rows.
const (
	all = iota
	seen
	different
	counts
)

// moments are the responsibility-weighted sums of one component, about its centre.
type moments struct {
	count  []float64
	first  []float64
	second linalg.Matrix // an upper triangle; for an axial shape one row, the diagonal
}

// sums is all that an E step gathers. Its parts are views of numbers.
type sums struct {
	numbers []float64 // the log likelihood comes first
	moments []moments
}

func newSums(k, d int, shape Shape) sums {
	rows := d
	if shape.axial() {
		rows = 1
	}
	size := counts + d + rows*d
	s := sums{make([]float64, 1+k*size), make([]moments, k)}
	for i := range s.moments {
		own := s.numbers[1+i*size:][:size]
		s.moments[i] = moments{own[:counts], own[counts:][:d], linalg.Wrap(rows, d, own[counts+d:])}
	}
	return s
}

// expect is the E step. It goes through the rows once, adding each block to the
// moments as soon as its responsibilities are known, and returns the objective.
func (r *run) expect() (float64, error) {
	if err := r.prepare(); err != nil {
		return 0, err
	}
	if len(r.sums) == 1 {
		r.expectShare(0)
	} else {
		d := r.Data.Dim()
		parallel.For(len(r.sums), r.Data.Len()/len(r.sums)*len(r.terms)*(2*d*d+100), r.expectShare)
	}
	total := r.sums[0].numbers
	for _, s := range r.sums[1:] {
		linalg.AddScaled(total, 1, s.numbers)
	}
	if !condition.Finite(total[0]) {
		return 0, ErrSingular
	}
	if r.variation {
		return total[0] - r.divergence(), nil
	}
	return total[0], nil
}

// prepare makes the terms of the present components.
func (r *run) prepare() error {
	for i, c := range r.components {
		t := &r.terms[i]
		if first := &r.terms[0]; i > 0 && r.Shape == Tied {
			t.logPeak, t.whitener, t.scale, t.precision = first.logPeak, first.whitener, first.scale, first.precision
		} else if err := r.invert(t, c.Cov); err != nil {
			return err
		}
		// About the mean the sums lose nothing to cancellation, unless a start is far from every row.
		reach := math.Sqrt(float64(r.Data.Len()))
		for j, m := range c.Mean {
			t.centre[j] = max(-reach, min(reach, m))
		}
		if t.offset = t.logPeak + math.Log(c.Weight); r.variation {
			t.offset = t.logPeak + r.expectedLogWeight(c)
		}
	}
	return nil
}

func (r *run) invert(t *term, cov linalg.Matrix) error {
	if r.Shape.axial() {
		for j := range t.scale {
			r.factor.Set(j, j, math.Sqrt(cov.At(j, j)))
			t.whitener.Set(j, j, 1/r.factor.At(j, j))
		}
	} else {
		r.factor.Copy(cov)
		if linalg.Cholesky(context.Background(), r.factor) != nil {
			return ErrSingular
		}
		linalg.Whitener(t.whitener, r.factor)
	}
	for j := range t.scale {
		// The variables have unit variance, so a spread this small is rounding.
		if t.scale[j] = t.whitener.At(j, j); !(t.scale[j] < 2e7) {
			return ErrSingular
		}
	}
	t.logPeak = condition.LogPeak(r.factor)
	if t.precision.Rows > 0 {
		t.precision.Zero()
		linalg.AddSymTN(t.precision, 1, t.whitener)
		t.precision.Mirror()
	}
	return nil
}

func (r *run) expectShare(share int) {
	var scratch linalg.Scratch
	defer scratch.Release()
	s, blocks := r.sums[share], r.Data.blocks
	clear(s.numbers)
	room, logSum := scratch.Matrix(len(r.terms), blockSize), scratch.Vector(blockSize)
	ones := scratch.Vector(r.Data.Dim())
	linalg.Fill(ones, 1)
	for _, b := range blocks[share*len(blocks)/len(r.sums) : (share+1)*len(blocks)/len(r.sums)] {
		x, p := r.Data.x.Columns(b.lo, b.hi), room.Columns(0, b.hi-b.lo)
		if b.gaps != nil {
			r.expectGaps(s, b, p, logSum[:x.Cols], ones)
		} else {
			for k := range r.terms {
				r.logTerm(p.Row(k), k, x)
			}
			linalg.Softmax(p, logSum[:x.Cols])
			for k, m := range s.moments {
				r.addMoments(m, x, r.terms[k].centre, p.Row(k), ones)
			}
		}
		s.numbers[0] += linalg.Sum(logSum[:x.Cols])
		for k, m := range s.moments {
			if r.Data.observed != nil {
				m.count[seen] += linalg.Dot(p.Row(k), r.Data.observed[b.lo:b.hi])
			}
			if r.Data.distinct != nil {
				m.count[different] += linalg.Dot(p.Row(k), r.Data.distinct[b.lo:b.hi])
			}
		}
	}
}

func (r *run) logTerm(dst []float64, k int, x linalg.Matrix) {
	t, mean := &r.terms[k], r.components[k].Mean
	if r.Shape.axial() {
		linalg.SquaredDistances(dst, x, mean, t.scale)
		linalg.Affine(dst, -0.5, dst, t.offset)
	} else {
		linalg.LogGaussian(dst, x, mean, t.whitener, t.offset)
	}
}

func (r *run) addMoments(m moments, x linalg.Matrix, centre, w, ones []float64) {
	if r.Shape.axial() {
		m.count[all] += linalg.Sum(w)
		linalg.AddWeightedDifferences(m.first, x, centre, w)
		linalg.AddWeightedSquares(m.second.Row(0), x, centre, ones, w)
	} else {
		m.count[all] += linalg.AddMoments(m.first, m.second, x, centre, w)
	}
}

// assign gathers the moments of a hard assignment, with gaps at the column's mean.
func (r *run) assign(labels []int) {
	w, ones := make([]float64, blockSize), make([]float64, r.Data.Dim())
	linalg.Fill(ones, 1)
	for _, b := range r.Data.blocks {
		for k, m := range r.sums[0].moments {
			for j, label := range labels[b.lo:b.hi] {
				if w[j] = 0; label == k {
					w[j] = 1
				}
			}
			r.addMoments(m, r.Data.x.Columns(b.lo, b.hi), r.terms[k].centre, w[:b.hi-b.lo], ones)
		}
	}
}
