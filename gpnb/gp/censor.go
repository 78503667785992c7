package gp

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A value on a limit, such as a yield of 0, says only that the Gaussian beneath lies
// beyond it. Expectation propagation puts in its place the value with extra noise
// that has the same effect on the mean and variance there.

// censoring is a row known only to lie beyond a limit on the link's scale.
type censoring struct {
	row   int
	limit float64
	side  float64 // 1 for below it, −1 for above
	doubt float64 // the variance that gaps in its inputs add, which is part of the stand-in's
}

// depth returns how many sds beyond the limit the mean of a normal lies.
func (c censoring) depth(n distuv.Normal) float64 { return max(c.side*(c.limit-n.Mu)/n.Sigma, -20) }

// cut returns how far the limit moves the mean of a normal, and the share of its variance that it takes away.
func (c censoring) cut(n distuv.Normal) (shift, shrink float64) {
	z := c.depth(n)
	pull := distuv.UnitNormal.Prob(z) / distuv.UnitNormal.CDF(z)
	return -c.side * n.Sigma * pull, max(pull*(pull+z), 1e-3)
}

// standIn returns the value, and the variance of its extra noise, that does the same to a normal.
func (c censoring) standIn(n distuv.Normal) (value, variance float64) {
	shift, shrink := c.cut(n)
	mean := c.limit - c.side*c.depth(n)*n.Sigma // n's own, unless that is too far away for a depth
	return mean + shift/shrink, n.Variance()*(1-shrink)/shrink + c.doubt
}

// onLimits returns those of some values that lie on a limit.
func (l link) onLimits(values []float64) (found []censoring) {
	for i, y := range values {
		switch y {
		case l.lower:
			found = append(found, censoring{row: i, limit: l.at(y), side: 1})
		case l.upper:
			found = append(found, censoring{row: i, limit: l.at(y), side: -1})
		}
	}
	return found
}

// worthCensoring reports whether to give stand-ins to count values on a limit among n. One alone
// may be where a curve just touches it. Among thousands of rows, fewer than 1% change no prediction.
func worthCensoring(count, n int) bool { return count > 1 && (n <= seriesRows || 100*count >= n) }

// beneath returns the one normal under which some values are likeliest, given those of them that lie on a limit. It is found by EM.
func beneath(values []float64, onLimits []censoring) distuv.Normal {
	const steps = 300 // not until it settles: if every value is on a limit, the sd grows for ever
	var ends [2]struct {
		censoring
		share float64
	}
	for _, c := range onLimits {
		end := &ends[int(1-c.side)/2]
		end.censoring, end.share = c, end.share+1/float64(len(values))
	}
	mean, sd := stat.Mean(values, nil), spreadOf(values).sd
	n := distuv.Normal{Mu: mean, Sigma: sd}
	for step := 0; step < steps && onLimits != nil; step++ {
		moved, square := 0.0, sd*sd // the first two moments about the mean of the values
		for _, end := range ends {
			shift, shrink := end.cut(n)
			was, now := end.limit-mean, n.Mu+shift-mean
			moved += end.share * (now - was)
			square += end.share * (now*now + n.Variance()*(1-shrink) - was*was)
		}
		n.Mu, n.Sigma = mean+moved, math.Sqrt(square-moved*moved)
	}
	return n
}

// censored returns o with stand-ins for some of its values, given what the other data say of the kth of those.
func (o Observations) censored(onLimits []censoring, expected func(k int) distuv.Normal) Observations {
	if onLimits == nil {
		return o
	}
	extra := make([]float64, len(o.y))
	copy(extra, o.noise.extra)
	o.y, o.noise.extra, o.beyond = slices.Clone(o.y), extra, slices.Clone(onLimits)
	for k, c := range onLimits {
		n := expected(k)
		c.doubt, n.Sigma = extra[c.row], math.Sqrt(n.Variance()+extra[c.row])
		o.beyond[k] = c
		o.y[c.row], extra[c.row] = c.standIn(n)
	}
	return o
}

func (d *data) amongCensored(row int) (at int, found bool) {
	return slices.BinarySearchFunc(d.beyond, row, func(c censoring, row int) int { return c.row - row })
}

// censored reports whether a row stands in for such a value.
func (d *data) censored(row int) bool {
	_, found := d.amongCensored(row)
	return found
}

// lessStandIn returns the variance of a censored row's miss without its extra noise, which only stands for how far beyond the limit it may lie.
func (d *data) lessStandIn(row int, variance float64) float64 {
	at, _ := d.amongCensored(row)
	return max(variance-d.variance[row]+d.beyond[at].doubt, 1e-6*variance)
}

// swept returns d with better stand-ins, given how each row misses its prediction from the others.
// The log marginal likelihood of the true values is about that of d's own stand-ins plus gain.
func (d *data) swept(miss, variance []float64) (_ *data, gain float64) {
	const keep = 0.3 // of the last stand-in, since all move at once
	better := *d
	better.y, better.residual, better.variance = slices.Clone(d.y), slices.Clone(d.residual), slices.Clone(d.variance)
	for _, c := range d.beyond {
		i := c.row
		others := distuv.Normal{Mu: d.y[i] - miss[i], Sigma: math.Sqrt(d.lessStandIn(i, variance[i]))}
		gain += logBelow(c.depth(others)) - distuv.Normal{Sigma: math.Sqrt(variance[i])}.LogProb(miss[i])

		value, extra := c.standIn(others)
		old, now := keep/d.variance[i], (1-keep)/extra
		change := (value - d.y[i]) * now / (old + now)
		better.y[i], better.residual[i], better.variance[i] = d.y[i]+change, d.residual[i]+change, 1/(old+now)
	}
	return &better, gain
}

// sweep is [data.swept] for p's own data.
func (p *gaussian) sweep(ctx context.Context) (better *data, gain float64, err error) {
	if p.data.beyond == nil {
		return p.data, 0, nil
	}
	miss, variance, err := p.leaveOneOut(ctx)
	if err != nil {
		return nil, 0, err
	}
	better, gain = p.data.swept(miss, variance)
	return better, gain, nil
}

// censor returns p with its stand-ins improved by a few sweeps.
func (p *gaussian) censor(ctx context.Context) (*gaussian, error) {
	const sweeps = 3
	for range sweeps {
		d, _, err := p.sweep(ctx)
		if err != nil || d == p.data {
			return p, err
		}
		if p, err = p.on(ctx, d); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// uncensored returns d with the true values of one output on a limit, or d itself if it has no stand-ins for those.
func (d *data) uncensored(output int, side float64) *data {
	plain := *d
	plain.y, plain.residual, plain.variance, plain.beyond = slices.Clone(d.y), slices.Clone(d.residual), slices.Clone(d.variance), nil
	for _, c := range d.beyond {
		if i := c.row; c.side == side && d.points.Channel(i).Output == output {
			plain.y[i], plain.residual[i], plain.variance[i] = c.limit, d.residual[i]+c.limit-d.y[i], c.doubt
		} else {
			plain.beyond = append(plain.beyond, c)
		}
	}
	if len(plain.beyond) == len(d.beyond) {
		return d
	}
	return &plain
}

// resettled returns b with stand-ins that suit all its rows, the latest too.
func (b belief) resettled(ctx context.Context) (_ belief, err error) {
	best := b.best
	switch {
	case best.data.beyond == nil:
		return b, nil
	case best.isLong():
		best, err = best.settledUnder(ctx, best.model, best.search)
	default:
		best, err = best.censor(ctx)
	}
	if err != nil {
		return b, err
	}
	return b.led(best, func(draw *gaussian) (*gaussian, error) { return draw.on(ctx, best.data) })
}

// on returns p conditioned on other data in place of its own.
func (p *gaussian) on(ctx context.Context, d *data) (_ *gaussian, err error) {
	q := *p
	q.data, q.held = d, new(heldOut)
	q.post, err = q.infer(ctx, p.post)
	return &q, err
}
