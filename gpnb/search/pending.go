package search

import (
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// leastLeft is the share of a variance that a pending experiment leaves even at its own point,
// which keeps their covariance positive definite however close they come.
const leastLeft = 1e-6

// pending is the experiments whose results are still to come, as one belief sees them. Whatever those results
// are, they will take doubt away from the points near by, and that is all that a batch needs to spread out.
type pending struct {
	belief belief
	x      *table.Table
	all    *forecast     // nil while there is none
	factor linalg.Matrix // UᵀU is their covariance; it has room for more
}

func (p *pending) len() int {
	if p.all == nil {
		return 0
	}
	return len(p.all.mean)
}

// add makes the rows of x pending.
func (p *pending) add(x *table.Table) (err error) {
	first := p.len()
	if first > 0 {
		x = p.x.Append(x)
	}
	p.x = x
	if p.all, err = p.belief.forecast(x); err != nil {
		return err
	}
	cov, err := p.belief.cov(p.since(first), p.all)
	if err != nil {
		return err
	}
	for k := first; k < p.len(); k++ {
		column, variance := cov.Row(k - first)[:k], p.all.sd[k]*p.all.sd[k]
		if k > 0 {
			linalg.SolveUTVec(p.factor.Slice(0, k, 0, k), column)
		}
		left := variance - linalg.Dot(column, column)
		if !(left > 0) { // all that is left is rounding error, which must not spread
			clear(column)
			left = math.MaxFloat32
		}
		for i, v := range append(column, math.Sqrt(left+leastLeft*variance)) {
			p.factor.Set(i, k, v)
		}
	}
	return nil
}

func (p *pending) since(first int) *forecast {
	if first == 0 {
		return p.all
	}
	return p.all.rows(indices(p.len())[first:]...)
}

// doubt is a forecast, and how much of it the pending experiments will settle.
type doubt struct {
	*forecast
	whitened linalg.Matrix // U⁻ᵀ times the covariances with the pending experiments, a row for each counted so far
	settled  []float64     // the variance that they take away
}

// update counts the experiments that have become pending since the last call.
func (d *doubt) update(p *pending) error {
	first, k, n := d.whitened.Rows, p.len(), len(d.mean)
	if first == k || n == 0 {
		return nil
	}
	cov, err := p.belief.cov(p.since(first), d.forecast)
	if err != nil {
		return err
	}
	if first > 0 {
		linalg.AddMulTN(cov, -1, p.factor.Slice(0, first, first, k), d.whitened)
	} else {
		d.settled = make([]float64, n)
	}
	linalg.SolveUT(p.factor.Slice(first, k, first, k), cov)
	data := d.whitened.Data
	for i := range cov.Rows {
		linalg.AddProduct(d.settled, cov.Row(i), cov.Row(i))
		data = append(data, cov.Row(i)...)
	}
	d.whitened = linalg.Wrap(k, n, data)
	return nil
}

// left returns the share of the sd at row i that the pending experiments will leave.
func (d *doubt) left(i int) float64 {
	if d.settled == nil || d.sd[i] == 0 {
		return 1
	}
	return math.Sqrt(max(1-d.settled[i]/(d.sd[i]*d.sd[i]), leastLeft))
}

// sdLeft returns the sds that the pending experiments will leave.
func (d *doubt) sdLeft() []float64 {
	if d.settled == nil {
		return d.sd
	}
	sd := make([]float64, len(d.sd))
	for i := range sd {
		sd[i] = d.left(i) * d.sd[i]
	}
	return sd
}
