package gp

import (
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gp/internal/statespace"
)

// isLong reports whether p is conditioned in a way whose time is linear in the rows.
func (p *gaussian) isLong() bool {
	w := p.chosen()
	return w == byStates || w == byNeighbours
}

// optimizeLong compares the starts on a few of the rows, and takes the best further on many.
func (s searcher) optimizeLong(set *settings) (*gaussian, error) {
	n, count := s.data.len(), 3
	if set.restarts != automatic {
		count = set.restarts + 1
	}
	var starts [][]float64
	if first := s.first(set.from, n); first != nil {
		starts = append(starts, first)
	}
	if len(s.free) == 0 {
		count = 1
	}
	starts = append(starts, s.guesses(count-len(starts), n, s.data.take(scatter(n, sampleRows, set.seed)), set.seed)...)
	if err := s.check(starts[0]); err != nil {
		return nil, err
	}

	climbs := make([]climb, len(starts))
	climbs[0].end = starts[0]
	if len(starts) > 1 {
		o := s.longObjective(starts[0], false, set.seed)
		for i, start := range starts {
			var err error
			if climbs[i], err = o.climb(s.task.Context(), start, 10*roughly, s.step); err != nil {
				return nil, err
			}
		}
		if err := rank(climbs); err != nil {
			return nil, err
		}
	}
	o := s.longObjective(climbs[0].end, true, set.seed)
	tolerance := max(finely, 1e-9*float64(n)) // the likelihood's rounding grows with the rows
	if s.chosen() == byNeighbours {
		tolerance = roughly // other patches would move the top by more
	}
	if err := s.resume(&climbs[0], o, tolerance); err != nil {
		return nil, err
	}
	if len(climbs[0].path) == 0 {
		return nil, errNoStart
	}
	gain, err := o.data.byTurns(s.task.Context(), o.inference, s.modelAt(climbs[0].end), func(d *data) (*model, error) {
		o.data = d
		err := s.resume(&climbs[0], o, tolerance)
		return s.modelAt(climbs[0].end), err
	})
	if err != nil {
		return nil, err
	}
	climbs[0].height += gain
	return s.settledUnder(s.task.Context(), s.modelAt(climbs[0].end), &record{s.space, climbs})
}

// longObjective returns the likelihood of a few rows or of many. Patches are chosen
// by the distances at the given coordinates.
func (s searcher) longObjective(u []float64, many bool, seed uint64) *objective {
	m, d := s.modelAt(u), s.data
	if s.chosen() == byNeighbours {
		sizes := fewPatches
		if many {
			sizes = manyPatches
		}
		p, rows := newPatches(m, d, sizes, seed)
		return newObjective(s.space, m, d.take(rows), p)
	}
	if !many {
		d = d.take(excerpts(statespace.Sort(d.points.X.Row(0)), d.len(), seed))
	}
	return newObjective(s.space, m, d, newSeries(d))
}

// excerpts returns enough of the n rows of a series to settle its parameters, in order of time: some
// unbroken runs, which show the quick changes, and single rows from all over it.
func excerpts(times statespace.Times, n int, seed uint64) []int {
	const runs, runRows, single = 16, 512, 4096
	places := scatter(n, single, seed)
	for run := range runs {
		from, room := run*n/runs, (run+1)*n/runs-run*n/runs
		if room > runRows {
			from += places[run] % (room - runRows) // evenly spaced runs could all fall in one phase of a cycle
		}
		for i := range min(room, runRows) {
			places = append(places, from+i)
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	for i, place := range places {
		places[i] = times.Row(place)
	}
	return places
}
