package gmr

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// A point is outside the data if its density is below that of all but a few of
// the reference rows, or a value is well beyond the range of its column.
const (
	outsideShare  = 0.01 // the share of the reference rows that count as outside
	rangeMargin   = 0.1  // as a share of the range
	referenceRows = 2000
)

// A source is a mixture as it was stated or fitted. Those derived from it ask it what counts as inside.
type source struct {
	mixture  *Mixture
	training *training // nil for a stated mixture

	mu        sync.Mutex
	reference linalg.Matrix      // training rows, or else samples, one in each column; made when first needed
	least     map[string]float64 // the least log density that is inside, for each set of variables asked about
}

func newSource(m *Mixture, t *training) *source {
	return &source{mixture: m, training: t, least: map[string]float64{}}
}

// threshold returns the least log density of the given variables, in rising order, that counts as inside.
func (s *source) threshold(variables []int) (float64, error) {
	key := fmt.Sprint(variables)
	s.mu.Lock()
	least, known := s.least[key]
	reference, err := s.referenceRows()
	s.mu.Unlock()
	if known || err != nil {
		return least, err
	}
	q := query{m: s.mixture, n: reference.Cols, inputs: variables, columns: rowsOf(reference)}
	log, err := q.logDensity()
	if err != nil {
		return 0, err
	}
	// The margin keeps rounding from putting the deciding row, or its copies, outside.
	least = smallest(log, int(outsideShare*float64(len(log)))) - 1e-3 - s.optimism(len(variables))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.least[key] = least
	return least, nil
}

// optimism is about how much lower a new row's log density is than a training
// row's, the fit having been made to suit those: a unit for each parameter, shared among the rows.
func (s *source) optimism(d int) float64 {
	const most = 3
	f := s.mixture.fit
	if f == nil || d == 0 {
		return 0
	}
	k := f.active()
	return min(most, float64(f.problem.Shape.Parameters(k, d))/float64(max(1, f.data.Len()-k*(d+2))))
}

// smallest returns the value that a few others lie below, without sorting them all.
func smallest(values []float64, below int) float64 {
	least := slices.Sorted(slices.Values(values[:below+1]))
	for _, v := range values[below+1:] {
		if v < least[below] {
			at, _ := slices.BinarySearch(least, v)
			least = slices.Insert(least[:below], at, v)
		}
	}
	return least[below]
}

// referenceRows needs the lock held.
func (s *source) referenceRows() (linalg.Matrix, error) {
	switch {
	case s.reference.Rows > 0:
	case s.training == nil:
		s.reference = s.mixture.sample(referenceRows)
	default:
		rows := condition.Random().Perm(s.training.table.Len())
		rows = rows[:min(len(rows), referenceRows)]
		x := linalg.NewMatrix(len(s.mixture.names), len(rows))
		for i, name := range s.mixture.names {
			copy(x.Row(i), condition.Take(s.training.table.View(name), rows))
		}
		if err := s.mixture.complete(x); err != nil {
			return linalg.Matrix{}, err
		}
		s.reference = x
	}
	return s.reference, nil
}

// span returns the range of a variable in the data, widened at each end by a share of itself.
func (s *source) span(name string, margin float64) (lo, hi float64) {
	if s.training == nil {
		return math.Inf(-1), math.Inf(1)
	}
	c := s.training.columns[slices.Index(s.mixture.names, name)]
	extra := margin * (c.high - c.low)
	return c.low - extra, c.high + extra
}

// A domain says which values of some of a mixture's variables are inside the data.
type domain struct {
	least  float64 // of the log density under that mixture
	lo, hi []float64
}

// domain returns that of the given variables together with the conditions.
func (m *Mixture) domain(variables []int) (domain, error) {
	var d domain
	var joint []int
	for _, i := range variables {
		lo, hi := m.source.span(m.names[i], rangeMargin)
		d.lo, d.hi = append(d.lo, lo), append(d.hi, hi)
		joint = append(joint, m.source.mixture.index(m.names[i]))
	}
	for name, v := range m.conditions {
		if lo, hi := m.source.span(name, rangeMargin); v < lo || v > hi {
			d.least = math.Inf(1)
		}
		joint = append(joint, m.source.mixture.index(name))
	}
	slices.Sort(joint)
	least, err := m.source.threshold(joint)
	d.least += least - m.logGiven
	return d, err
}

// mark sets outside, a column of the table, for the rows of b that are.
func (d domain) mark(outside []bool, b *batch) {
	for j, log := range b.logDensity {
		if log < d.least {
			outside[b.row(j)] = true
		}
	}
	for i, lo := range d.lo {
		if hi := d.hi[i]; !math.IsInf(hi, 1) {
			for j, v := range b.x.Row(i) {
				if v < lo || v > hi {
					outside[b.row(j)] = true
				}
			}
		}
	}
}

// flagging returns the visitor that marks the rows outside the data, and then visits.
func (m *Mixture) flagging(outside []bool, visit func(b *batch)) visitor {
	return func(r *regression) (func(*batch), error) {
		d, err := m.domain(r.a)
		return func(b *batch) {
			d.mark(outside, b)
			visit(b)
		}, err
	}
}

// outside reports for each row whether it lies outside the data.
func (q *query) outside() ([]bool, error) {
	outside := make([]bool, q.n)
	return outside, q.each(nil, q.m.flagging(outside, func(*batch) {}))
}

// Outside reports whether the [Mixture.Conditions] lie outside the data, so that
// this mixture is an extrapolation: their density is lower than that of 99% of
// the training rows, allowing for the fit's bias towards those, or one is beyond its column's range by a tenth of that range.
// A mixture stated with [New] is judged by the density of its own samples.
func (m *Mixture) Outside() bool {
	return len(m.conditions) > 0 && sure(m.domain(nil)).least > 0
}
