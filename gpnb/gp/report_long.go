package gp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// checkCaption says which rows the scores of a summary are for.
func (p *Process) checkCaption() string {
	if slices.ContainsFunc(p.predictors(), func(g *gaussian) bool { return len(g.checked(g.data.len())) < g.data.len() }) {
		return fmt.Sprintf("%d observations taken at random, each held out and predicted from the others", checkedRows)
	}
	return "Each observation predicted from the others"
}

// seriesSection describes the terms that [Fit] chose for a series.
func (o outlook) seriesSection() table.Section {
	k, a := o.best.model.kernel, o.frame.axes[0]
	names := k.Terms()
	periods, lengths, sds := make([]string, len(names)), make([]string, len(names)), make([]float64, len(names))
	for i := range names {
		waves := 0
		for _, p := range k.Term(i).Params() {
			switch p.Role {
			case gram.Period:
				periods[i] = a.span(p.Value)
			case gram.Length:
				lengths[i] = a.span(p.Value)
			default:
				sds[i], waves = math.Hypot(sds[i], p.Value), waves+1
			}
		}
		if waves > 1 && periods[i] != "" {
			periods[i] += fmt.Sprintf(", in %d waves", waves)
		}
		if lengths[i] == "" {
			lengths[i] = "never"
		}
	}
	t := table.New(table.Labels("term", names...), table.Numbers("sd", sds...), table.Labels("repeats every", periods...), table.Labels("changes over", lengths...))
	if strings.Join(periods, "") == "" {
		t = t.Drop("repeats every")
	}
	return table.Section{Caption: o.inWords(), Table: t}
}

// span writes a distance along an axis; that between dates, in a unit that suits it.
func (a axis) span(length float64) string {
	if a.Kind != table.Date {
		return gram.Number(length)
	}
	count := length
	for _, unit := range []struct {
		name  string
		parts float64
	}{{"years", daysInYear}, {"days", 24}, {"hours", 60}, {"minutes", 60}} {
		if count >= 2 {
			return gram.Number(count) + " " + unit.name
		}
		count *= unit.parts
	}
	return gram.Number(count) + " seconds"
}
