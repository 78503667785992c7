package gp

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
)

// wildness is above 1 for a value that looks like a mistake, given how far it is from its
// prediction, the sd of that, and the sd of all the values. A miss that is small
// beside all the values must be very many sds, or it is only a heavy tail.
func wildness(miss, sd, all float64) float64 {
	return math.Abs(miss) / max(7*sd, all/2, math.Sqrt(15*sd*all))
}

// isWild judges a value by a model that has not seen it. The less that knows about
// a place, the further off the value must be: there it may be a discovery.
func isWild(miss, sd, all float64) bool {
	unknown := min(sd/all, 1)
	return wildness(miss, sd, all) > 1 && math.Abs(miss) > 7*sd*(1+2*unknown*unknown)
}

// tame returns the model of t's rows without the wild ones, if there are any. Those
// that look so are left out together, since they hide each other, and then judged by
// the model of the rest.
func (st *study) tame(t *trial) (*trial, error) {
	const fewest = 12 // rows, to tell a mistake from the function
	rows, ctx := t.samples[0], st.task.Context()
	if len(rows.y) < fewest {
		return t, nil
	}
	judged := t.suspected()
	held, err := outlook{certain(t.frame, t.gaussian), &t.links[0], 1}.heldOut(ctx, gram.Channel{Slope: gram.Level}, judged)
	if err != nil {
		return nil, err
	}
	scores, z := make([]float64, len(held)), make([]float64, len(rows.y))
	for i, o := range held {
		scores[i] = o.score(rows.y[judged[i]])
	}
	for i, y := range rows.y {
		z[i] = t.links[0].at(y)
	}
	centre, scale := robust(scores[:len(t.checked(len(z)))])
	_, all := robust(z)
	looks := func(i int) float64 { return wildness((scores[i]-centre)*held[i].width, scale*held[i].width, all) }
	suspects := slices.DeleteFunc(condition.Rest(len(held), nil), func(i int) bool { return !(looks(i) > 0.6) })
	if len(rows.y) > seriesRows {
		suspects = harmful(suspects, looks, func(i int) float64 { return (scores[i] - centre) / scale }, len(rows.y))
	}
	if len(suspects) == 0 {
		return t, nil
	}
	slices.SortStableFunc(suspects, func(i, j int) int { return cmp.Compare(math.Abs(scores[j]-centre), math.Abs(scores[i]-centre)) })
	suspects = condition.Take(judged, suspects[:min(len(suspects), (len(rows.y)+5)/8)])
	slices.Sort(suspects)

	rest, err := st.bestFor(rows.without(suspects, ""))
	if err != nil || rest.search == nil {
		return t, err
	}
	o := outlook{certain(rest.frame, rest.gaussian), &rest.links[0], 1}
	x, err := o.read(rows.x.Rows(suspects...))
	if err != nil {
		return nil, err
	}
	at, err := o.moments(ctx, x)
	if err != nil {
		return nil, err
	}
	var wild []int
	var texts []string
	for k, i := range suspects {
		y, expected := rows.y[i], outcome{o.link, at.mean[k], math.Hypot(at.sd[k], at.noise[0])}
		if isWild(expected.score(y)*expected.width, expected.width, spreadOf(rest.data.y).sd) {
			wild = append(wild, i)
			texts = append(texts, fmt.Sprintf("row %d is %s where the others suggest %s", rows.rows[i]+1, gram.Number(y), gram.Number(o.link.back(at.mean[k]))))
		}
	}
	if wild == nil {
		return t, nil
	}
	if more := len(texts) - 5; more > 0 {
		texts = append(texts[:5], fmt.Sprintf("and %d more", more))
	}
	rows.wild = condition.Take(rows.rows, wild)
	rows = rows.without(wild, fmt.Sprintf("Left out as wild values of %q: %s. Check them; KeepAll keeps them.", rows.name, strings.Join(texts, "; ")))
	if len(wild) < len(suspects) {
		return st.bestFor(rows)
	}
	rest.samples = []sample{rows}
	return rest, nil
}

// robust returns the median of some values, and an sd that a tenth of them cannot inflate. If most are
// equal, each different one counts once, or beside many dry days every shower would be far out.
func robust(values []float64) (median, sd float64) {
	sorted := slices.Sorted(slices.Values(values))
	median = sorted[len(sorted)/2]
	for i, v := range sorted {
		sorted[i] = math.Abs(v - median)
	}
	slices.Sort(sorted)
	if sorted[len(sorted)/2] == 0 {
		sorted = slices.Compact(sorted)
	}
	return median, sorted[len(sorted)*4/5] / 1.2816 // as a normal's
}
