package search

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// little is the share of the results' spread, or of a front's hypervolume, below which a gain is not worth more experiments.
const little = 0.01

// Recommended returns the setting to use if the campaign stopped now: the experiment made that the model rates best, which
// need not be the luckiest. Beside it are each output's "NAME mean", and "NAME lower" and "NAME upper" for its 95% band.
// For [Pareto] there is a row for each experiment on the model's front.
func (s *Suggestion) Recommended() (_ *table.Table, err error) {
	defer blame(&err)
	settings, outlook, err := s.recommended()
	if err != nil {
		return nil, err
	}
	return beside(settings, outlook), nil
}

func (s *Suggestion) recommended() (settings, outlook *table.Table, err error) {
	if s.scorer == nil || len(s.records.measured) == 0 {
		return nil, nil, errors.New("a recommendation needs a model of some results")
	}
	settings, outlook = s.leaders(), table.New()
	for j, output := range s.scorer.outputs {
		p, err := s.scorer.beliefs[j].predict(settings)
		if err != nil {
			return nil, nil, err
		}
		outlook = outlook.WithColumns(table.Numbers(output+" mean", p.mean...), table.Numbers(output+" lower", p.lower...), table.Numbers(output+" upper", p.upper...))
	}
	return settings, outlook, nil
}

// leaders returns the settings of the best experiment made, or of those on the front.
func (s *Suggestion) leaders() *table.Table {
	sc := s.scorer
	best := sc.standings()[:1]
	if s.goal.isTradeOff() && len(sc.reached) > 0 {
		best, _ = frontOf(len(sc.beyond), sc.merits)
	}
	return s.records.rows(condition.Take(s.records.measured, best)).Select(s.space.known...)
}

// standings returns the positions of the experiments made, the best first: those within the limits before the rest,
// and those on the front before those behind it.
func (sc *scorer) standings() []int {
	ranks := make([]float64, len(sc.made[sc.outputs[0]]))
	front := condition.Take(sc.reached, undominated(sc.reached))
	for i := range ranks {
		merits, counts := sc.merits(i)
		switch {
		case sc.goal.isTradeOff():
			for _, result := range front { // the most by which one of them beats it in every merit
				ranks[i] = min(ranks[i], -sc.overall(floats.SubTo(make([]float64, len(merits)), result, merits)))
			}
		case len(merits) > 0:
			ranks[i] = sc.overall(merits)
		}
		if !counts {
			if ranks[i] = -1e30; sc.beyond[i] {
				ranks[i] = -1e60
			}
			for _, a := range sc.goal.limits() {
				y, r := sc.made[a.output][i], rangeOf(sc.made[a.output])
				ranks[i] *= 1 + math.Abs(y-interval{a.lo, a.hi}.clamp(y))/max(r.hi-r.lo, 1e-100)
			}
		}
	}
	return bestFirst(ranks)
}

// LeftToGain returns how much better than the [Suggestion.Recommended] setting the best of all is expected to be, in the
// output's units. For [Pareto] it is the share by which the hypervolume is expected to grow. It trusts the model, and looks
// only at the most promising experiments, so with many inputs it is too low. It is NaN without a process, without
// one objective or a front, and while no result keeps the limits and the options.
func (s *Suggestion) LeftToGain() float64 {
	const draws = 200
	sc := s.scorer
	if s.process == nil || sc.elsewhere || len(sc.reached) == 0 || len(sc.objectives) != 1 && !s.goal.isTradeOff() {
		return math.NaN()
	}
	leaders := s.leaders()
	leaders = leaders.Rows(spaced(indices(leaders.Len()), 100)...)
	x := leaders.Append(s.space.table(s.rivals()).Select(s.space.known...))
	worlds, err := sc.draw(x, draws)
	if err != nil {
		return math.NaN()
	}
	var gain, had float64
	for k := range draws {
		var all [][]float64
		for i := range x.Len() {
			if i == leaders.Len() {
				had, gain = had+sc.worth(all), gain-sc.worth(all)
			}
			merits := make([]float64, len(sc.objectives))
			for m, a := range sc.objectives {
				merits[m] = a.merit(sc.beliefs[m].unwarp(worlds[m].At(i, k)))
			}
			if i < leaders.Len() || !slices.ContainsFunc(sc.limits, func(l limit) bool { return !l.holds(worlds[l.belief].At(i, k)) }) {
				all = append(all, merits)
			}
		}
		gain += sc.worth(all)
	}
	if s.goal.isTradeOff() {
		return max(gain/had, 0)
	}
	return max(gain/draws, 0)
}

func (s *Suggestion) isLittle(gain float64) bool {
	if math.IsNaN(gain) || s.goal.isTradeOff() {
		return gain < little
	}
	return gain < little*s.scorer.spreads[0]
}

// draw returns, for each belief, what the rows of x might be: a column for each draw.
func (sc *scorer) draw(x *table.Table, draws int) (worlds []linalg.Matrix, err error) {
	random := condition.RandomOf([]Seed{})
	for _, b := range sc.beliefs {
		f, err := b.forecast(x)
		if err != nil {
			return nil, err
		}
		cov, err := b.cov(f, f)
		if err != nil {
			return nil, err
		}
		largest := slices.Max(f.sd)
		worlds = append(worlds, condition.NewRoot(cov, slices.Repeat([]float64{1e4 * largest * largest}, x.Len())).Sample(f.mean, draws, random))
	}
	return worlds, nil
}

// worth returns the best of some merits or, if they are trade-offs, their hypervolume.
func (sc *scorer) worth(merits [][]float64) float64 {
	if sc.goal.isTradeOff() {
		return hypervolume(sc.reference, thinned(frontAbove(sc.reference, merits), sc.spreads))
	}
	return slices.MaxFunc(merits, slices.Compare)[0]
}
