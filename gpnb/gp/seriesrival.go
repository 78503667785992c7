package gp

import (
	"cmp"
	"context"
	"errors"
	"math"
)

// fewestInSeries are four years of months. Fewer rows can hardly show that they are a series.
const fewestInSeries = 48

// orSeries returns t, or the design d as a series if its rows are clearly likelier so. One smooth
// function misses cycles, and takes a wandering level for a trend of which it is far too sure.
func (st *study) orSeries(t *trial, d design) (*trial, error) {
	rows := d.samples[0]
	if len(rows.y) < fewestInSeries || !st.liesOnALine(rows) || st.varying {
		return t, nil
	}
	other, err := st.series(d)
	if errors.Is(err, errNoStart) {
		return t, nil
	} else if err != nil {
		return nil, err
	}
	plain, err := t.merit(st.task.Context())
	rival, failed := other.merit(st.task.Context())
	if rival > plain+clearly {
		t = other
	}
	return t, cmp.Or(err, failed)
}

// merit returns the log density of a trial's values in their own units, less what its parameters would gain by chance.
func (t *trial) merit(ctx context.Context) (float64, error) {
	_, gain, err := t.sweep(ctx)
	merit := t.post.logLikelihood() + gain - forEachParameter*float64(len(t.search.free)) - t.links[0].unearned(t.samples[0].y)
	for _, y := range t.samples[0].y {
		merit += math.Log(t.links[0].slope(y))
	}
	return merit, err
}
