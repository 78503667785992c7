package gp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gp/internal/statespace"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// How [Fit] treats many rows.
const (
	seriesRows    = 2000   // above this, one input is always taken as a series
	tableRows     = 3000   // above this, an exact fit would take more than seconds
	oneMatrixRows = 10_000 // up to this, one exact solution still takes seconds
	checkedRows   = 2000   // enough to judge an approximation by
)

// settleWay chooses how [Fit] conditions p, which holds its rows and is not yet shared.
func (p *gaussian) settleWay() {
	if p.way == byAnyExact && p.chosen() == byCholesky && p.data.len() > tableRows && needNoise("", p.model, p.data) == nil {
		p.way = byNeighbours
	}
}

// isFree reports whether the way to condition on some rows is left to Fit, and all are open.
func (st *study) isFree(rows sample) bool {
	return st.way == byAnyExact && !st.inducing.wanted() && !slices.Contains(rows.sds, 0)
}

// isLongSeries reports whether some rows are a long series.
func (st *study) isLongSeries(rows sample) bool {
	return len(rows.y) > seriesRows && st.liesOnALine(rows)
}

// liesOnALine reports whether the filter may take some rows: they vary in one input, which is no label.
func (st *study) liesOnALine(rows sample) bool {
	x := st.schema.Columns[0]
	return len(st.schema.Columns) == 1 && x.Kind != table.Label && st.isFree(rows) && slices.Min(rows.x.View(x.Name)) < slices.Max(rows.x.View(x.Name))
}

// isLongTable reports whether some rows are to be approximated.
func (st *study) isLongTable(rows sample) bool {
	return len(rows.y) > tableRows && (st.isFree(rows) || st.way == byNeighbours)
}

// longTable returns the model of many rows, on the scales of d. So many can show
// both a broad shape and finer detail, each with lengths of its own.
func (st *study) longTable(d design) (*trial, error) {
	plain := d.kernel
	d.kernel = gram.Radial(gram.Matern32, nil).Plus(gram.Radial(gram.SE, nil).Named("broad"))
	t, err := st.try(d, effort{restarts: st.restarts})
	if err != nil {
		return nil, err
	}
	t.kernel = plain // for a few rows, as FitJoint takes
	return t, nil
}

// sharpen conditions exactly, with the parameters as they are, where that gains something and takes seconds.
func (st *study) sharpen(t *trial) (err error) {
	a, approximate := t.post.(*nearest)
	if n := t.data.len(); approximate && a.isCostliest() && st.way == byAnyExact && n <= oneMatrixRows && roomFor(n, 2) == nil {
		exact := *t.gaussian
		exact.way = byCholesky
		st.notes = append(st.notes, "The parameters were fitted to patches of the rows, to save time. Given them, the model is exact.")
		t.gaussian, err = exact.on(st.task.Context(), t.data)
	}
	return err
}

// clearly is a gain in log likelihood that chance does not give.
const clearly = 5

// series returns the model of a series, on the scales that suit it best.
func (st *study) series(d design) (*trial, error) {
	rows, a := d.samples[0], d.frame.axes[0]
	some := excerpts(statespace.Sort(rows.x.View(a.Name)), len(rows.y), st.seed)
	best, draft, err := st.trySeries(d, some)
	offer := func(d design) {
		t, other, failed := st.trySeries(d, some)
		if err = failed; err == nil && t.height > best.height+clearly {
			best, draft = t, other
		}
	}
	if err == nil && st.choosesScales() && a.Kind == table.Number && a.Min >= 0 {
		if a.warp = unskew(rows.x.View(a.Name)); !a.warp.IsIdentity() {
			f := *d.frame
			d.frame, f.axes = &f, []axis{a}
			offer(d)
		}
	}
	if err == nil && !st.inUnits() && !st.varying {
		if l, ok := st.likelierLink(best, some); ok {
			d = best.design
			d.links = []link{l}
			offer(d)
		}
	}
	if err != nil {
		return nil, err
	}
	m, err := draft.polished()
	if err != nil {
		return nil, err
	}
	best.gaussian, err = best.settledUnder(st.task.Context(), m.model, m.search)
	return best, err
}

// trySeries drafts the kernel of a series from some of its rows. The trial is not yet conditioned.
func (st *study) trySeries(d design, some []int) (*trial, seriesDraft, error) {
	p, _, err := st.observed(d)
	if err != nil {
		return nil, seriesDraft{}, err
	}
	m, err := p.draftSeries(st.task, some, d.frame.axes[0].Kind == table.Date, st.settings)
	p.model, p.way = m.model, byStates
	return &trial{d, p, m.height + m.gain - d.links[0].unearned(condition.Take(d.samples[0].y, some))}, m, err
}

// likelierLink returns the scale of the target on which some rows are likeliest under t's
// parameters as they stand, and whether that is clearly better than t's own. Each scale
// leaves their density as it is, and the sizes of their changes roughly so.
func (st *study) likelierLink(t *trial, some []int) (best link, better bool) {
	d, height := t.design, t.height+clearly
	d.samples = []sample{t.samples[0].take(some)}
	y := d.samples[0].y
	for _, l := range st.ladder(t.links[0], t.samples[0].y, y) {
		d.links = []link{l}
		p, _, err := st.observed(d)
		if err != nil {
			continue
		}
		_, own, err := p.data.settled(st.task.Context(), newSeries(p.data), t.model)
		if own -= l.unearned(y); err == nil && own > height {
			best, better, height = l, true, own
		}
	}
	return best, better
}

// checked returns the positions, among n rows, of those by which p is judged. They
// are all, unless each must be predicted on its own.
func (p *gaussian) checked(n int) []int {
	if _, approximate := p.post.(*nearest); approximate && n > checkedRows {
		return slices.Sorted(slices.Values(scatter(n, checkedRows, 1)))
	}
	return condition.Rest(n, nil)
}

// suspected returns the checked rows of a process of one output, and then those with
// the most extreme values: among very many rows, only such a value can do harm.
func (p *gaussian) suspected() []int {
	y := p.data.y
	rows := p.checked(len(y))
	if len(rows) == len(y) {
		return rows
	}
	centre, sd := robust(y)
	far := slices.DeleteFunc(condition.Rest(len(y), nil), func(i int) bool {
		_, taken := slices.BinarySearch(rows, i)
		return taken || math.Abs(y[i]-centre) <= 4*sd
	})
	slices.SortStableFunc(far, func(i, j int) int { return cmp.Compare(math.Abs(y[j]-centre), math.Abs(y[i]-centre)) })
	return append(rows, far[:min(len(far), checkedRows+len(y)/50)]...)
}

// harmful returns the suspects among n rows that look wild, if those do harm: one is far
// out, or together they inflate the noise. Long real data always have a few rare events.
func harmful(suspects []int, wildness, score func(i int) float64, n int) []int {
	suspects = slices.DeleteFunc(suspects, func(i int) bool { return wildness(i) <= 1 })
	worst, squares := 0.0, 0.0
	for _, i := range suspects {
		worst, squares = max(worst, wildness(i)), squares+score(i)*score(i)
	}
	if worst < 3 && squares < float64(n)/2 {
		return nil
	}
	return suspects
}

// leaveOut is [gaussian.leaveOneOut], but may leave all but some rows unset.
func (p *gaussian) leaveOut(ctx context.Context, rows []int) (miss, variance []float64, err error) {
	a, approximate := p.post.(*nearest)
	if !approximate {
		return p.leaveOneOut(ctx)
	}
	return a.leaveOut(ctx, rows)
}
