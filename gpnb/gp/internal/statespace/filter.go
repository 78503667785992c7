package statespace

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Times are times in ascending order, which may repeat.
type Times struct {
	sorted []float64
	rows   []int // where each stood; nil if they came in order
}

// Sort puts times in order. It keeps the slice, and does not change it.
func Sort(times []float64) Times {
	inOrder := true
	for i := 1; i < len(times) && inOrder; i++ {
		inOrder = times[i-1] <= times[i]
	}
	if inOrder {
		return Times{sorted: times}
	}
	type entry struct {
		time float64
		row  int
	}
	entries := make([]entry, len(times))
	for i, t := range times {
		entries[i] = entry{t, i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.time == b.time {
			return a.row - b.row
		}
		return cmp.Compare(a.time, b.time)
	})
	t := Times{make([]float64, len(times)), make([]int, len(times))}
	for i, e := range entries {
		t.sorted[i], t.rows[i] = e.time, e.row
	}
	return t
}

// Row returns where the i-th time stood before sorting.
func (t *Times) Row(i int) int {
	if t.rows == nil {
		return i
	}
	return t.rows[i]
}

// legRows is the number of observations in a leg. The filter's state is kept only
// between legs, and worked out again within one when it is needed.
const legRows = 128

// Room returns how many numbers a posterior of so many rows holds, for a state of the given length.
func Room(dim, rows int) float64 {
	return float64((1+dim)*linalg.Padded(dim)) * float64(2*rows/legRows+4*legRows)
}

// Posterior is a process conditioned on a series. Goroutines may share it.
type Posterior struct {
	model
	waves         []gram.Wave
	times         Times
	y, noise      []float64 // in the order given
	logLikelihood float64
	filtered      states // before each leg

	mu       sync.Mutex
	smoothed states // the smoother's after each leg, once a prediction has needed them
}

// state is a vector followed by a matrix: for the filter, the mean m and
// covariance P of x; for the smoother, what later observations add to its log
// density, as the slope r and the curvature −N at m.
type state []float64

func (m *model) parts(s state) ([]float64, linalg.Whole) {
	return s[:m.width], linalg.Whole{Order: m.dim, Data: s[m.width:]}
}

// states is a run of states.
type states struct {
	size int
	data []float64
}

func (m *model) newStates(count int) states {
	size := (1 + m.dim) * m.width
	return states{size, make([]float64, count*size)}
}

func (s states) at(i int) state { return s.data[i*s.size:][:s.size] }

// legs returns the number of legs. The last is never full, and so may be empty.
func (p *Posterior) legs() int { return len(p.y)/legRows + 1 }

// Condition filters the values y, whose noise has the given variances. It keeps its
// arguments. It returns a [*linalg.PivotError] if rounding leaves a value no variance.
func Condition(ctx context.Context, waves []gram.Wave, times Times, y, noise []float64) (*Posterior, error) {
	p := &Posterior{model: newModel(waves), waves: waves, times: times, y: y, noise: noise}
	p.filtered = p.newStates(p.legs() + 1)
	_, prior := p.parts(p.filtered.at(0))
	for _, f := range p.families {
		f.add(prior, &stationary[f[0].Order])
	}
	l, sum := p.newLeg(), float64(len(y))*math.Log(2*math.Pi)
	for number := range p.legs() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		now := p.filtered.at(number + 1)
		copy(now, p.filtered.at(number))
		if l.load(number); len(p.chains) == 1 && p.dim == 2 {
			l.filterMatern32(now)
		} else {
			for i := range l.rows {
				l.filter(now, now, i)
			}
		}
		variance, miss := l.variance[:l.rows], l.miss[:l.rows]
		for i, v := range variance {
			if !(v > 0 && v <= math.MaxFloat64) {
				return nil, &linalg.PivotError{Index: times.Row(l.first + i), Value: v}
			}
		}
		linalg.Product(miss, miss, miss)
		linalg.Quotient(miss, miss, variance)
		linalg.Log(variance, variance)
		sum += linalg.Sum(miss) + linalg.Sum(variance)
	}
	p.logLikelihood = -sum / 2
	return p, nil
}

// LogLikelihood returns the log density of the values.
func (p *Posterior) LogLikelihood() float64 { return p.logLikelihood }

// leg is the working memory of one goroutine, for one leg at a time.
type leg struct {
	*Posterior
	first, rows    int
	delta          [legRows]float64 // the time since the observation before
	miss, variance [legRows]float64 // of each value, predicted from those before it
	phase          [legRows]float64
	decays         linalg.Matrix // by family and observation

	decay, u, h linalg.Matrix // by observation; h = P·u is the state's covariance with it
	before      states        // the filter's after the observation before each, in a replay
	spare       []float64
}

func (p *Posterior) newLeg() *leg {
	matrix := func(rows, cols int) linalg.Matrix { return linalg.Wrap(rows, cols, make([]float64, rows*cols)) }
	l := &leg{
		Posterior: p, decays: matrix(len(p.families), legRows),
		decay: matrix(legRows, p.width), u: matrix(legRows, p.width), h: matrix(legRows, p.width), spare: p.vector(),
	}
	for i := range legRows {
		p.reading(l.row(&l.u, i), View{Term: -1}, 0) // which load changes only for the waves that turn
	}
	return l
}

// row returns the i-th row of one of the leg's matrices by observation.
func (l *leg) row(m *linalg.Matrix, i int) []float64 { return m.Data[i*l.width:][:l.width] }

// load computes the exponentials and sines of a leg, which is quickest all at once.
func (l *leg) load(number int) {
	l.first = number * legRows
	l.rows = min(legRows, len(l.y)-l.first)
	times, last := l.times.sorted[l.first:][:l.rows], l.times.sorted[max(l.first-1, 0)]
	for i, t := range times {
		l.delta[i], last = t-last, t
	}
	for k, f := range l.families {
		linalg.ScaledExp(l.decays.Row(k)[:l.rows], 1, -f[0].Rate, l.delta[:l.rows])
	}
	phase := l.phase[:l.rows]
	for _, c := range l.chains {
		if c.Frequency == 0 {
			continue
		}
		if linalg.Standardize(phase, times, l.times.sorted[0], 2*c.Frequency); c.sine {
			linalg.SinPi(phase, phase)
		} else {
			linalg.CosPi(phase, phase)
		}
		for i, v := range phase {
			l.u.Data[i*l.width+c.first] = v
		}
	}
}

// stepTo returns the step that led to an observation that has been filtered.
func (l *leg) stepTo(i int) step { return step{l.delta[i], l.row(&l.decay, i)} }

// filter sets now to the state before, which may be the same, carried on to the leg's i-th observation and conditioned on it.
func (l *leg) filter(now, before state, i int) {
	mean, cov := l.parts(now)
	oldMean, oldCov := l.parts(before)
	s, u, h := l.stepTo(i), l.row(&l.u, i), l.row(&l.h, i)
	for k, f := range l.families {
		f.fill(s.decay, l.decays.Data[k*legRows+i])
	}
	copy(mean, oldMean)
	l.forward(mean, s)
	cov.Scale(oldCov, s.decay)
	for _, sh := range l.shears {
		cov.Shear(sh.to, sh.from, sh.by(s.delta))
	}
	var q block
	for _, f := range l.fading {
		f.noise(&q, s)
		f.add(cov, &q)
	}

	row := l.times.Row(l.first + i)
	cov.Times(h, u)
	l.miss[i], l.variance[i] = l.y[row]-linalg.Dot(u, mean), l.noise[row]+linalg.Dot(u, h)
	linalg.AddScaled(mean, l.miss[i]/l.variance[i], h)
	linalg.Affine(l.spare, -0.5/l.variance[i], h, 0)
	cov.AddOuters(h, l.spare)
}

// filterMatern32 is [leg.filter] over the whole leg for the commonest kernel, whose
// state fits in the processor's registers.
func (l *leg) filterMatern32(now state) {
	c := l.chains[0]
	mean, cov := l.parts(now)
	top, bottom := cov.Row(0), cov.Row(1)
	m0, m1, p00, p10, p11 := mean[0], mean[1], top[0], bottom[0], bottom[1]
	var r renewal
	for i, decay := range l.decays.Row(0)[:l.rows] {
		s, square := l.shears[0].by(l.delta[i]), decay*decay
		r.set(2, s, decay)
		m0, m1 = decay*(m0+s*m1), decay*m1
		p00 = square*p00 + (2*square*s*p10 + (square*s*s*p11 + c.Variance*r[2]))
		p10 = square*p10 + (square*s*p11 + c.Variance*r[1])
		p11 = square*p11 + 2*c.Variance*r[0]

		row := l.times.Row(l.first + i)
		miss, variance := l.y[row]-m0, l.noise[row]+p00
		l.miss[i], l.variance[i] = miss, variance
		precision := 1 / variance
		k0, k1 := p00*precision, p10*precision
		m0, m1 = m0+k0*miss, m1+k1*miss
		p00, p10, p11 = k0*l.noise[row], k1*l.noise[row], p11-k1*p10
	}
	mean[0], mean[1], top[0], top[1], bottom[0], bottom[1] = m0, m1, p00, p10, p10, p11
}

// replay filters a leg again, and keeps every state.
func (l *leg) replay(number int) {
	if l.load(number); l.before.data == nil {
		l.before = l.newStates(legRows + 1)
	}
	copy(l.before.at(0), l.filtered.at(number))
	for i := range l.rows {
		l.filter(l.before.at(i+1), l.before.at(i), i)
	}
}
