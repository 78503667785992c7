package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/table"
)

const (
	choosingRows = 400  // enough to choose a design by
	nearly       = 0.02 // the tolerance of a climb that is only compared with others
)

// defaultKernel returns a function of the given smoothness about a linear trend.
func defaultKernel(f gram.Family) gram.Kernel {
	return gram.Radial(f, nil).Plus(gram.Linear(nil).Named("trend"))
}

// choosesScales reports whether the inputs may be warped: nothing was stated in their units.
func (st *study) choosesScales() bool {
	return st.kernel.IsZero() && (st.mean == nil || st.mean.function == nil) && !st.inducing.wanted()
}

// alone returns the model of one target.
func (st *study) alone(rows sample) (*trial, error) {
	t, err := st.bestFor(rows)
	if err == nil && t.search != nil && !st.plain && !st.keepAll && !st.varying && rows.sds == nil {
		t, err = st.tame(t)
	}
	if err == nil && t.search != nil && st.varying {
		t.gaussian, err = t.learnNoise(st.task, st.settings)
	}
	if err == nil {
		err = st.sharpen(t)
	}
	return t, err
}

// bestFor chooses a design for some rows, and fits it to all of them.
func (st *study) bestFor(rows sample) (*trial, error) {
	d := design{st.kernel, st.plainFrame(), []sample{rows}, []link{st.plainLink(rows)}, st.expect}
	if st.kernel.IsZero() {
		d.kernel = defaultKernel(gram.Matern52)
	}
	if rows.isLevel() {
		return st.level(d)
	}
	if !st.kernel.IsZero() {
		d, err := st.findPeriods(d)
		if err != nil {
			return nil, err
		}
		return st.try(d, effort{st.from, st.restarts, finely})
	}
	if st.isLongSeries(rows) {
		return st.series(d)
	}
	t, err := st.usual(d)
	if err != nil {
		return nil, err
	}
	return st.orSeries(t, d)
}

// usual returns the best smooth function about a linear trend, on the scales that suit d's rows.
func (st *study) usual(d design) (*trial, error) {
	rows := d.samples[0]
	d.samples = []sample{rows.atMost(choosingRows, st.seed)}
	t, err := st.choose(d, rows)
	if err != nil {
		return nil, err
	}
	// A sample cannot show detail finer than its own spacing, and takes it for noise.
	last := effort{from: t.gaussian, tolerance: roughly / 10}
	if count, _ := drawsFor(len(rows.y)); count == 1 { // no draws need the very peak, and so little for each row changes no prediction
		last.tolerance = 1e-4 * float64(len(rows.y))
	}
	if len(rows.y) > choosingRows && rows.sds == nil && t.model.noises[0].Value > spreadOf(t.data.y).sd/2 {
		last.restarts = 2
	}
	d = t.design
	d.samples = []sample{rows}
	if st.isLongTable(rows) {
		return st.longTable(d)
	}
	return st.try(d, last)
}

// chooser keeps the best of the designs that it is offered.
type chooser struct {
	*study
	best *trial
	err  error
}

// offer tries a design, and keeps it if it beats the best by more than its cost
// in log prior probability. It reports whether it did.
func (c *chooser) offer(d design, e effort, cost float64) bool {
	if c.err != nil {
		return false
	}
	t, err := c.try(d, e)
	if c.err = err; err != nil || c.best != nil && t.height <= c.best.height+cost {
		return false
	}
	c.best = t
	return true
}

// warm is the effort for a design whose parameters are near the best's.
func (c *chooser) warm() effort { return effort{from: c.best.gaussian, tolerance: nearly} }

// choose returns the most probable scales and smoothness for d, changing one at a time.
// The scales must suit all the rows, of which d may hold only some.
func (st *study) choose(d design, all sample) (*trial, error) {
	first := effort{st.from, st.restarts, nearly}
	if st.restarts == automatic {
		first.restarts = 2
	}
	c := &chooser{study: st}
	if c.offer(d, first, 0); c.err != nil {
		return nil, c.err
	}
	c.warpTarget(all.y)
	if st.choosesScales() {
		c.warpInputs(d, all)
	}
	other := c.best.design
	if other.kernel = defaultKernel(gram.SE); !c.offer(other, c.warm(), 1) {
		other.kernel = defaultKernel(gram.Matern32)
		c.offer(other, c.warm(), 1)
	}
	if c.err != nil || len(all.y) > fewToOverrule || st.planeFits(all) || st.varying || st.inducing.wanted() {
		return c.best, c.err
	}
	return st.orComputed(c.best, d)
}

// warpInputs offers d with the logarithms of its skewed inputs: all at once, and a few also one by one.
func (c *chooser) warpInputs(d design, all sample) {
	const few, cost = 4, 0.5
	warped, skewed := &frame{slices.Clone(d.frame.axes), d.frame.donors}, []int(nil)
	for j := range warped.axes {
		if a := &warped.axes[j]; a.Kind == table.Number && a.Min >= 0 && a.Distinct > 2 {
			if a.warp = unskew(all.x.Select(a.Name).Complete().View(a.Name)); !a.warp.IsIdentity() {
				skewed = append(skewed, j)
			}
		}
	}
	if skewed == nil || c.err != nil {
		return
	}
	// The target's scale is chosen afresh, since neither logarithm may help without the other.
	plain, rival := d.frame, &chooser{study: c.study}
	d.frame = warped
	rival.offer(d, effort{restarts: min(1, few/len(skewed)), tolerance: nearly}, 0)
	if rival.warpTarget(all.y); rival.err != nil || rival.best.height > c.best.height+cost {
		*c = *rival
	}
	if len(skewed) == 1 || len(skewed) > few || c.err != nil {
		return
	}
	for _, j := range skewed {
		d, other, price := c.best.design, warped, cost
		if !d.frame.axes[j].warp.IsIdentity() {
			other, price = plain, -cost
		}
		d.frame = &frame{slices.Clone(d.frame.axes), plain.donors}
		d.frame.axes[j] = other.axes[j]
		c.offer(d, c.warm(), price)
	}
}

// unskew returns the log(v + shift) under which values that are not negative are most
// nearly symmetric, or no warp if they are so already.
func unskew(values []float64) (best schema.Warp) {
	const enough = 2000
	least, most, smallest := math.Inf(1), 0.0, math.Inf(1)
	var some []float64
	for i, v := range values {
		if least, most = min(least, v), max(most, v); v > 0 {
			smallest = min(smallest, v)
		}
		if i%(len(values)/enough+1) == 0 {
			some = append(some, v)
		}
	}
	skew := stat.Skew(some, nil)
	if !(skew > 0.5) {
		return best
	}
	chosen := -1.0
	for shift, last := most, false; !last; shift /= 3 {
		if last = shift < smallest; last && least > 0 {
			shift = 0
		}
		s := math.Abs(stat.Skew(schema.NewWarp(some, 0, shift).All(some), nil))
		if s < skew {
			chosen, skew = shift, s
		}
	}
	if chosen < 0 {
		return best
	}
	return schema.NewWarp(values, 0, chosen)
}

// warpTarget goes down the ladder for as long as the evidence rises by more than a rung costs.
func (c *chooser) warpTarget(all []float64) {
	if c.err != nil || c.inUnits() || c.varying {
		return
	}
	for i, l := range c.ladder(c.best.links[0], all, c.best.samples[0].y) {
		d := c.best.design
		if d.links = []link{l}; !c.offer(d, c.warm(), rungs[i].cost) {
			return
		}
	}
}

// rungs are those of Tukey's ladder; the power 0 is the logarithm. Each costs more log prior
// probability than the last, since a logarithm that is wrong makes wild predictions.
var rungs = []rung{{0.5, 0.5}, {0.25, 1}, {0, 4}}

type rung struct{ power, cost float64 }

func isRung(power float64) bool {
	return slices.ContainsFunc(rungs, func(r rung) bool { return r.power == power })
}

// ladder returns l on each of the rungs, if all the values have one sign. They are to be compared on some of those.
func (st *study) ladder(l link, all, some []float64) (links []link) {
	sizes := all
	if l.mirrored = slices.Max(all) <= 0; l.mirrored {
		sizes, some = negated(all), negated(some)
	}
	least, shift := slices.Min(sizes), 0.0
	stops := l.lower >= 0 || l.upper <= 0
	if least < 0 || !stops && (least == 0 || st.limits != nil) {
		return nil
	}
	if least == 0 {
		shift = stat.Mean(sizes, nil) / 10
	}
	if l.mirrored {
		l.upper = min(l.upper, 0)
	} else {
		l.lower = max(l.lower, 0)
	}
	for _, r := range rungs {
		l.warp = schema.NewWarp(sizes, r.power, shift)
		l.warp.Pivot = schema.NewWarp(some, r.power, shift).Pivot // so that the heights need no Jacobian
		links = append(links, l)
	}
	return links
}
