package search

import (
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
)

// A model that is sure of a peak would put a whole batch on top of it. These rules make each experiment teach something.
const (
	leastApart      = 0.01  // the share of some range by which experiments that run together differ
	replicateWithin = 0.005 // the share of every range within which an experiment may be a replicate
	margin          = 0.002 // the share of the results' spread by which an experiment must promise to beat one that is pending
	hopeless        = 1e-5  // the share of the spread below which an expected gain is no reason for an experiment
)

// spacing is how far a new experiment must be from others, in the input in which they differ most, as a share of its range.
type spacing struct {
	taken, measured float64
	widened         bool
}

// crowded reports whether a point is too near another experiment. Where all is labels and steps, none is repeated.
func (c *chooser) crowded(p point, apart spacing) bool {
	nearAny := func(others []point, share float64) bool {
		return slices.ContainsFunc(others, func(q point) bool { return c.space.near(p, q, share) })
	}
	return nearAny(c.taken, apart.taken) || (apart.measured > 0 || c.space.list == nil && c.space.count() < math.Inf(1)) && nearAny(c.measured, apart.measured)
}

func (s spacing) halved() spacing {
	if s.taken < 1e-6 {
		return spacing{widened: s.widened}
	}
	return spacing{s.taken / 2, s.measured / 2, s.widened}
}

// wide returns about half the spacing of an even design, at which experiments test the model instead of repeating what it knows.
func (c *chooser) wide() spacing {
	numbers := 0.0
	for _, in := range c.space.inputs {
		if in.choices == nil && in.lo < in.hi {
			numbers++
		}
	}
	among := func(n int) float64 { return 0.4 * math.Pow(float64(n), -1/max(numbers, 1)) }
	return spacing{among(len(c.taken) + c.batch), among(len(c.taken) + c.batch + len(c.measured)), true}
}

// take returns the next experiment; its point is nil if none is left. If the best has been made already, it looks for one
// that could beat that by the margin. If none could, it takes the best of those that are well away from all others.
func (c *chooser) take(p *pool) (pick, error) {
	for sc := &c.scorer; ; {
		best, err := c.top(p)
		switch {
		case err != nil || best.point == nil:
			return best, err
		case best.repeats >= 0 && sc.margin == 0 && sc.climbs() && sc.acquisition.rank == nil:
			sc.setBar(margin)
		case !c.apart.widened && sc.margin > 0 && sc.isHopeless(best.rank):
			c.apart = c.wide()
			clear(p.crowded)
		case best.repeats >= 0:
			best.point = c.measured[best.repeats]
			return c.unlessRivalled(best, p)
		default:
			return best, nil
		}
	}
}

// unlessRivalled returns a new experiment in place of a replicate, if one promises a third as much even once the replicate's
// result is known. Doubt about a result that is in hand counts in a score, but settling it improves nothing.
func (c *chooser) unlessRivalled(replicate pick, p *pool) (pick, error) {
	if !c.scorer.climbs() || c.scorer.acquisition.rank != nil {
		return replicate, nil
	}
	for _, pending := range c.pending {
		if err := pending.add(c.space.table([]point{replicate.point}).Select(c.space.known...)); err != nil {
			return replicate, err
		}
	}
	rival, err := c.top(p)
	if rival.repeats < 0 && rival.rank > replicate.rank-math.Log(3) {
		return rival, err
	}
	return replicate, err
}

// consolation ranks experiments that have no hope at all by how good they are predicted to be, below any that has some.
func (sc *scorer) consolation(doubts []*doubt, i int) float64 {
	rank := 2 * math.Log(hopeless)
	for m, a := range sc.objectives {
		rank += math.Log(sc.spreads[m]) + min(a.merit(sc.beliefs[m].unwarp(doubts[m].mean[i]))-sc.tops[m], 10*sc.spreads[m])/sc.spreads[m]/2
	}
	return rank + sc.logWithin(doubts, i)
}

func (sc *scorer) isHopeless(rank float64) bool {
	for _, spread := range sc.spreads {
		rank -= math.Log(spread)
	}
	return sc.isExpectation() && len(sc.reached) > 0 && rank < math.Log(hopeless)
}

// top returns the best experiment that is not crowded, of the pool or, where there is no list, near it.
// The spacing shrinks until there is one.
func (c *chooser) top(p *pool) (best pick, err error) {
	ranks, err := c.rank(p)
	if err != nil {
		return best, err
	}
	order := bestFirst(ranks)
	if p.crowded == nil {
		p.crowded = make([]bool, len(order))
	}
	if points := p.points; p.leaders == nil {
		p.leaders = func() []point { return condition.Take(points, spaced(order, mostLeaders)) }
	}
	free := func(i int) bool {
		p.crowded[i] = p.crowded[i] || c.crowded(p.points[i], c.apart)
		return !p.crowded[i]
	}
	k := slices.IndexFunc(order, free)
	for ; k < 0 && c.apart.taken > 0; k = slices.IndexFunc(order, free) {
		c.apart = c.apart.halved()
		clear(p.crowded)
	}
	if k < 0 {
		return best, nil
	} else if i := order[k]; c.space.list != nil {
		return pick{p.points[i], ranks[i], p.rows[i], -1}, nil
	}
	if best.point, best.rank, err = c.climb(p, ranks, order[k:]); err == nil {
		best.repeats, err = c.repeated(best.point)
	}
	return best, err
}

// repeated returns the position of an experiment made that is so near p that no belief can tell them apart, or −1.
func (c *chooser) repeated(p point) (int, error) {
	for i, q := range c.measured {
		if slices.Equal(p, q) {
			return i, nil
		}
		if !c.space.near(p, q, replicateWithin) || c.crowded(q, c.apart) || !c.space.has(q) {
			continue
		}
		both, err := c.look([]point{p, q})
		if err != nil {
			return -1, err
		}
		alike := true
		for j, pending := range c.pending {
			f := both.doubts[j].forecast
			cov, err := pending.belief.cov(f, f)
			if err != nil {
				return -1, err
			}
			alike = alike && cov.At(0, 1) > 0.99*f.sd[0]*f.sd[1] && math.Abs(f.mean[0]-f.mean[1]) < f.sd[1]
		}
		if alike {
			return i, nil
		}
	}
	return -1, nil
}
