package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

const (
	mostAtOnce    = 1 << 17 // candidates
	mostLeaders   = 150     // enough to judge what is left to gain
	likelySuccess = 0.8     // an experiment with a smaller chance is a last resort
	lastResort    = 1e9     // what that takes off its rank
)

// pool is some experiments to choose from, and the beliefs about them.
type pool struct {
	points  []point
	rows    []int // in the space's list, if it has one
	doubts  []*doubt
	penalty []float64

	leaders func() []point // some of the best before any was chosen, and ever fewer of the others
	crowded []bool         // known to be too near one that is taken
}

// newPool returns the experiments worth a closer look.
func (c *chooser) newPool() (*pool, error) {
	sp := c.space
	if sp.list == nil {
		points, err := c.scatter(500 + 4*c.batch)
		if err != nil {
			return nil, err
		}
		return c.look(points)
	}
	rows, most := sp.open, 1500+10*c.batch
	var leaders func() []point
	if final := c.batch == 1 && len(c.taken) == 0 && !c.apart.widened; final || len(rows) > 2*most {
		ranks, err := c.rankOpen()
		if err != nil {
			return nil, err
		}
		if !final {
			rows = condition.Take(rows, shortlist(ranks, most, c.random))
		} else { // nothing is pending that could change the order
			rows, leaders = condition.Take(rows, highest(ranks)), func() []point {
				some := shortlist(ranks, min(mostLeaders+50, len(ranks)), condition.RandomOf([]Seed{}))
				some = condition.Take(some, spaced(bestFirst(condition.Take(ranks, some)), mostLeaders))
				return sp.points(sp.rows(condition.Take(sp.open, some)))
			}
		}
	}
	// Ties go to the first, so the order is drawn from what the rows hold, not from where they stand.
	order, lots := indices(len(rows)), keys(sp.rows(rows), sp.known)
	slices.SortFunc(order, func(a, b int) int {
		return cmpFalling(float64(mix(lots[a], uint64(c.seed))), float64(mix(lots[b], uint64(c.seed))))
	})
	rows = condition.Take(rows, order)
	p, err := c.lookAt(sp.rows(rows))
	if err != nil {
		return nil, err
	}
	p.points, p.rows, p.leaders = sp.points(sp.rows(rows)), rows, leaders
	return p, nil
}

// rankOpen returns the rank of each open row of the list.
func (c *chooser) rankOpen() (ranks []float64, err error) {
	for part := range slices.Chunk(c.space.open, mostAtOnce) {
		p, err := c.lookAt(c.space.rows(part))
		if err != nil {
			return nil, err
		}
		more, err := c.rankNow(p)
		if err = cmp.Or(err, c.task.Err()); err != nil || len(part) == len(c.space.open) {
			return more, err
		}
		ranks = append(ranks, more...)
	}
	return ranks, nil
}

// highest returns the positions of the ranks that tie for the best.
func highest(ranks []float64) (positions []int) {
	top := rangeOf(ranks).hi
	for i, rank := range ranks {
		if rank == top {
			positions = append(positions, i)
		}
	}
	return positions
}

// shortlist returns the positions of about n ranks: all of the highest, and ever fewer of those further down,
// which a batch turns to as it uses up the best regions.
func shortlist(ranks []float64, n int, random *rand.Rand) (list []int) {
	// A sample says roughly how far down each rank is.
	sample := make([]float64, min(2*n, 4000))
	for k := range sample {
		sample[k] = ranks[random.IntN(len(ranks))]
	}
	slices.Sort(sample)
	each := float64(len(ranks)) / float64(len(sample))
	sure := float64(n) / (1 + math.Log(float64(len(ranks))/float64(n)))
	best := 0
	for i, rank := range ranks {
		if rank > ranks[best] {
			best = i
		}
		// The chance is sure/place, with place the number of ranks that are as high.
		higher := int(min(sure/(random.Float64()*each), float64(len(sample))))
		if higher == len(sample) || rank > sample[len(sample)-1-higher] {
			list = append(list, i)
		}
	}
	if !slices.Contains(list, best) {
		list = append(list, best)
	}
	return list
}

func (c *chooser) look(points []point) (*pool, error) {
	p, err := c.lookAt(c.space.table(points))
	if err != nil {
		return nil, err
	}
	p.points = points
	return p, nil
}

func (c *chooser) lookAt(x *table.Table) (p *pool, err error) {
	p = &pool{}
	if p.doubts, err = c.scorer.look(x); err == nil && c.remoteness != nil {
		p.penalty, err = c.remoteness(x)
	}
	return p, err
}

// rank orders a pool in the light of all that is pending.
func (c *chooser) rank(p *pool) ([]float64, error) {
	for j, pending := range c.pending {
		if err := p.doubts[j].update(pending); err != nil {
			return nil, err
		}
	}
	return c.rankNow(p)
}

// rankNow orders a pool without counting more of what is pending.
func (c *chooser) rankNow(p *pool) ([]float64, error) {
	sc := &c.scorer
	ranks, err := sc.rank(p.doubts)
	consoles := c.apart.widened && sc.isExpectation() && sc.climbs()
	for i := range ranks {
		if consoles {
			ranks[i] = max(ranks[i], sc.consolation(p.doubts, i))
		}
		if p.penalty != nil {
			ranks[i] -= p.penalty[i]
		}
		// Failed runs teach nothing about the result, so it stays promising there however often they fail.
		if len(sc.beliefs) > len(sc.outputs) {
			if l := sc.limits[len(sc.limits)-1]; p.doubts[l.belief].logAverage(i, 1, l.logChance) < math.Log(likelySuccess) {
				ranks[i] -= lastResort
			}
		}
	}
	if c.space.list != nil && sc.isExpectation() {
		const coarse = 1 << 19 // adding it rounds to about 1e-10, so that rounding error breaks no tie, as between untried labels
		linalg.Affine(ranks, 1, ranks, 1.5*coarse)
		linalg.Affine(ranks, 1, ranks, -1.5*coarse)
	}
	return ranks, err
}

// spaced returns up to n of an order: the first few, and then ever fewer.
func spaced(order []int, n int) (some []int) {
	for k, place := 0, 0; k < n && place < len(order); k++ {
		some = append(some, order[place])
		place = max(place+1, int(math.Pow(float64(len(order)), math.Sqrt(float64(k+1)/float64(n)))))
	}
	return some
}
