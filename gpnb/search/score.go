package search

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// scorer says what experiments are worth, from a goal, the beliefs about its outputs, and the results so far.
type scorer struct {
	goal        Goal
	outputs     []string // those of the objectives first
	beliefs     []belief // one for each output, and last perhaps that about success
	objectives  []aim
	limits      []limit
	acquisition Acquisition // the user's, if any

	made      results     // what the experiments made count as having given
	beyond    []bool      // whether each is one that the options rule out, and so no answer
	elsewhere bool        // they rule out all, which then count for want of better
	reached   [][]float64 // the merits of the results that keep the limits
	reference []float64   // the merits from which gains count
	tops      []float64   // the best merit by each objective
	spreads   []float64   // how far a quarter of the results lie below that
	margin    float64
	bar       bar
}

// limit is a range on the scale of one of the scorer's beliefs.
type limit struct {
	belief int
	interval
}

// newScorer takes the results of the experiments made, and whether the options rule each out.
func newScorer(goal Goal, beliefs []belief, made results, beyond []bool, acquisition Acquisition) (*scorer, error) {
	sc := &scorer{goal: goal, outputs: goal.outputs(), beliefs: beliefs, objectives: goal.objectives(), acquisition: acquisition, made: made, beyond: beyond}
	if sc.elsewhere = !slices.Contains(beyond, false); sc.elsewhere {
		clear(beyond)
	}
	if acquisition.rank != nil && (len(sc.objectives) != 1 || sc.objectives[0].direction == 0) {
		return nil, errors.New("a target or a front has its own score: Using is for Maximize and Minimize")
	}
	if acquisition.rank != nil && !acquisition.expectation && len(goal.limits()) > 0 {
		return nil, fmt.Errorf("%q cannot be weighed by the chance of keeping a limit: leave out Using", acquisition)
	}
	for _, a := range goal.limits() {
		j := slices.Index(sc.outputs, a.output)
		sc.limits = append(sc.limits, limit{j, warped(beliefs[j], interval{a.lo, a.hi})})
	}
	all := make([][]float64, len(sc.objectives))
	for i := range made[sc.outputs[0]] {
		merits, counts := sc.merits(i)
		for m, merit := range merits {
			all[m] = append(all[m], merit)
		}
		if counts {
			sc.reached = append(sc.reached, merits)
		}
	}
	for m, a := range sc.objectives {
		merits := slices.DeleteFunc(slices.Sorted(slices.Values(all[m])), math.IsNaN)
		if len(merits) == 0 {
			return nil, fmt.Errorf("the model has no values of %q to improve on: fit it to data, or aim at a TargetRange", a.output)
		}
		worst, top := merits[0], merits[len(merits)-1]
		spread := max(top-merits[len(merits)/4], (top-worst)/100, 1e-9*math.Abs(top), 1e-100)
		if a.direction == 0 {
			spread = max(spread, -top)
		}
		if goal.isTradeOff() {
			worst -= spread / 20 // so that the ends of the front count too
		}
		sc.reference, sc.tops, sc.spreads = append(sc.reference, worst), append(sc.tops, top), append(sc.spreads, spread)
	}
	for _, l := range goal.limits() { // nothing is gained beyond a limit on an objective itself
		if m := slices.Index(outputsOf(sc.objectives), l.output); m >= 0 && goal.isTradeOff() {
			if end := min(sc.objectives[m].merit(l.lo), sc.objectives[m].merit(l.hi)); !math.IsInf(end, 0) {
				sc.reference[m] = end
			}
		}
	}
	sc.setBar(0)
	return sc, nil
}

// merits returns how good an experiment made is by each objective, and whether it counts.
func (sc *scorer) merits(i int) (merits []float64, counts bool) {
	merits, counts = sc.goal.merits(sc.made, i)
	return merits, counts && !sc.beyond[i]
}

// setBar asks of a new result that it beats those reached by a margin, as a share of their spread.
func (sc *scorer) setBar(margin float64) {
	raised := func(merits []float64) []float64 {
		merits = slices.Clone(merits)
		for m, a := range sc.objectives {
			if merits[m] += margin * sc.spreads[m]; a.direction == 0 {
				// Nothing improves on a direct hit, but there is still sense in asking for another.
				merits[m] = min(merits[m]-margin*sc.spreads[m], -1e-6*sc.spreads[m])
			}
		}
		return merits
	}
	sc.margin = margin
	var front [][]float64
	reference := raised(sc.reference)
	if sc.goal.isTradeOff() {
		for _, merits := range thinned(frontAbove(sc.reference, sc.reached), sc.spreads) {
			front = append(front, raised(merits))
		}
	} else {
		reference = raised(sc.best())
	}
	const knee = 0.15 // the first, in spreads below the best
	knees := make([][]float64, len(reference))
	for m := 0; sc.goal.isTradeOff() && m < len(knees); m++ {
		for k := range 4 {
			knees[m] = append(knees[m], sc.tops[m]-math.Ldexp(knee, k)*sc.spreads[m])
		}
	}
	sc.bar = newBar(unclaimed(reference, front), knees)
}

// best returns the merits to beat where there is no trade-off: the best that keep the limits, or else the worst.
// Of several targets it takes the result that misses its worst one by least, and allows that share on each.
func (sc *scorer) best() []float64 {
	if len(sc.reached) == 0 || len(sc.objectives) == 0 {
		return sc.reference
	}
	best := slices.MaxFunc(sc.reached, func(a, b []float64) int { return cmpFalling(sc.overall(b), sc.overall(a)) })
	if len(best) == 1 {
		return best
	}
	return floats.ScaleTo(make([]float64, len(best)), sc.overall(best), sc.spreads)
}

// overall is the least of some merits, each in shares of its spread.
func (sc *scorer) overall(merits []float64) float64 {
	least := math.Inf(1)
	for m, merit := range merits {
		least = min(least, merit/sc.spreads[m])
	}
	return least
}

// climbs reports whether some objective has a direction. Otherwise a result as good as predicted leaves nothing
// to gain, and a batch spreads by the doubt that is left instead of by raising the bar.
func (sc *scorer) climbs() bool {
	return slices.ContainsFunc(sc.objectives, func(a aim) bool { return a.direction != 0 })
}

// look returns each belief at the rows of x.
func (sc *scorer) look(x *table.Table) ([]*doubt, error) {
	doubts := make([]*doubt, len(sc.beliefs))
	for j, b := range sc.beliefs {
		f, err := b.forecast(x)
		if err != nil {
			return nil, err
		}
		doubts[j] = &doubt{forecast: f}
	}
	return doubts, nil
}

// rank orders the rows looked at: more is better. Unless the user's function says otherwise, it is the log of an expectation.
func (sc *scorer) rank(doubts []*doubt) ([]float64, error) {
	if d := doubts[0]; len(sc.objectives) == 1 && !sc.goal.isTradeOff() && d.parts == nil && sc.isStraight(0, sc.bar.levels[0][0]) {
		ranks := logImprovements(sc.objectives[0].direction, d.mean, d.sdLeft(), sc.bar.levels[0][0])
		for i := 0; len(sc.limits) > 0 && i < len(ranks); i++ {
			ranks[i] += sc.logWithin(doubts, i)
		}
		return ranks, nil
	}
	ranks := make([]float64, len(doubts[0].mean))
	gains := make([][]func(mean, sd float64) float64, len(sc.objectives))
	logs := make([][]float64, len(sc.objectives))
	for m, levels := range sc.bar.levels {
		for _, level := range levels[:len(levels)-1] {
			gains[m] = append(gains[m], sc.logGain(m, level))
		}
		logs[m] = make([]float64, len(levels))
	}
	climbs, plain := sc.climbs(), sc.isExpectation()
	for i := range ranks {
		for m, each := range gains {
			d, left := doubts[m], 1.0
			if climbs {
				left = d.left(i)
			}
			if !plain {
				logs[m][0] = each[0](d.mean[i], left*d.sd[i])
				break
			}
			for k, gain := range each {
				logs[m][k] = d.logAverage(i, left, gain)
			}
		}
		ranks[i] = sc.bar.logVolume(logs)
		if plain {
			ranks[i] += sc.logWithin(doubts, i)
		}
		for j := 0; !climbs && j < len(sc.outputs); j++ {
			ranks[i] += 2 * math.Log(doubts[j].left(i))
		}
		if math.IsNaN(ranks[i]) {
			return nil, fmt.Errorf("the acquisition function %q returned NaN", sc.name())
		}
	}
	return ranks, nil
}

// logWithin returns the log of the chance that row i keeps every limit.
func (sc *scorer) logWithin(doubts []*doubt, i int) (log float64) {
	for _, l := range sc.limits {
		log += doubts[l.belief].logAverage(i, 1, l.logChance)
	}
	return log
}

// logGain returns the log of the mean of max(merit − level, 0) for objective m, as a function of a Gaussian on its belief's scale.
func (sc *scorer) logGain(m int, level float64) func(mean, sd float64) float64 {
	a, b := sc.objectives[m], sc.beliefs[m]
	if a.direction == 0 {
		return func(mean, sd float64) float64 {
			mean, sd = inUnits(b, mean, sd)
			return logCloser(mean-a.lo, sd, -level)
		}
	}
	if sc.acquisition.rank != nil {
		return func(mean, sd float64) float64 {
			mean, sd = inUnits(b, mean, sd)
			return sc.acquisition.rank(a.direction*mean, sd, level)
		}
	}
	if sc.isStraight(m, level) {
		return func(mean, sd float64) float64 { return logImprovement(a.direction*mean, sd, level) }
	}
	threshold := b.warp(a.direction * level)
	nudge := 1e-6 * max(math.Abs(threshold), sc.spreads[m])
	// The gain is taken at the mean of the results that beat the level.
	return func(mean, sd float64) float64 {
		logChance, beyond := 0.0, a.direction*(mean-threshold)
		if z := beyond / sd; math.Abs(z) < 1e100 {
			logChance, beyond = excess(z)
			beyond *= sd
		} else if beyond <= 0 {
			return math.Inf(-1)
		}
		reach := max(beyond, nudge)
		slope := (a.direction*b.unwarp(threshold+a.direction*reach) - level) / reach
		return logChance + math.Log(beyond*max(slope, 1e-9))
	}
}

// isStraight reports whether the gain over a level is the textbook's expected improvement: there is no warp, and no limit ahead.
func (sc *scorer) isStraight(m int, level float64) bool {
	a, b := sc.objectives[m], sc.beliefs[m]
	near, far := a.direction*level, a.direction*(level+1e6*sc.spreads[m])
	return a.direction != 0 && sc.acquisition.rank == nil && b.warp(near) == near && b.unwarp(far) == far
}

func (sc *scorer) isExpectation() bool {
	return sc.acquisition.rank == nil || sc.acquisition.expectation
}

// score turns a rank into what users see.
func (sc *scorer) score(rank float64) float64 {
	if sc.isExpectation() {
		return math.Exp(rank)
	}
	return rank
}

// name says what a score is.
func (sc *scorer) name() string {
	switch {
	case sc.acquisition.rank != nil:
		return sc.acquisition.name
	case sc.goal.isTradeOff():
		return "expected hypervolume gain"
	case len(sc.objectives) == 0:
		return "probability"
	case len(sc.objectives) == 1:
		return "expected improvement"
	}
	return "score"
}
