package gp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// A missing number may be that of any of the rows that are nearest in the other
// inputs. Their average stands in for it, and what the function does over them
// counts as doubt.
const (
	donorsEach = 8
	donorRows  = 300 // the most that a frame keeps
)

// gaps are the rows of some inputs that lack a number, and ways to complete them.
type gaps struct {
	rows []int
	ways *table.Table // donorsEach for each of those rows in turn
}

// fill replaces each NaN among the columns of values.
func (f *frame) fill(values [][]float64) (g gaps, err error) {
	for i := range values[0] {
		if slices.ContainsFunc(values, func(column []float64) bool { return math.IsNaN(column[i]) }) {
			g.rows = append(g.rows, i)
		}
	}
	if g.rows == nil {
		return g, nil
	}
	donors, err := f.numbers(f.donors, math.MaxInt32)
	if err != nil {
		return g, err
	}
	sds, ways := make([]float64, len(values)), make([][]float64, len(values))
	for j, column := range donors {
		sds[j] = spreadOf(slices.DeleteFunc(slices.Clone(column), math.IsNaN)).sd
	}
	distance := make([]float64, f.donors.Len())
	for _, i := range g.rows {
		clear(distance)
		for j, column := range donors {
			for k, v := range column {
				apart := (v - values[j][i]) / sds[j]
				if f.axes[j].Kind == table.Label && v != values[j][i] || !condition.Finite(apart) {
					apart = math.Sqrt2 // as two rows are on average
				}
				distance[k] += apart * apart
			}
		}
		nearest := condition.Rest(len(distance), nil)
		// Rounded, so that a change of units leaves equal distances equal.
		slices.SortStableFunc(nearest, func(a, b int) int { return cmp.Compare(float32(distance[a]), float32(distance[b])) })
		for j, column := range values {
			options := column[i : i+1]
			if math.IsNaN(column[i]) {
				options = slices.DeleteFunc(condition.Take(donors[j], nearest), math.IsNaN)
				options = append(options, f.axes[j].place(f.axes[j].Min))[:min(max(len(options), 1), donorsEach)]
			}
			mean := 0.0
			for k := range donorsEach {
				ways[j] = append(ways[j], options[k%len(options)])
				mean += options[k%len(options)] / donorsEach
			}
			column[i] = mean
		}
	}
	g.ways = f.table(ways)
	return g, nil
}

// doubt returns, for each row with a gap, the mean squared change in p's mean over the ways to complete it.
func (x framed) doubt(ctx context.Context, p *gaussian) ([]float64, error) {
	if x.gaps.rows == nil {
		return nil, nil
	}
	means, err := p.meanAt(ctx, x.x.Rows(x.gaps.rows...).Append(x.gaps.ways))
	if err != nil {
		return nil, err
	}
	doubt := make([]float64, len(x.gaps.rows))
	for k, mean := range means[len(doubt):] {
		change := mean - means[k/donorsEach]
		doubt[k/donorsEach] += change * change / (donorsEach - 1) // the true value is one more draw
	}
	return doubt, nil
}

// doubting returns p with the doubt of each row's gaps as extra noise, or p itself
// if there are none. The inputs are those of each output in turn.
func (p *gaussian) doubting(ctx context.Context, inputs []framed) (*gaussian, error) {
	if !slices.ContainsFunc(inputs, func(x framed) bool { return x.gaps.rows != nil }) {
		return p, nil
	}
	d, first := *p.data, 0
	d.variance, d.beyond = slices.Clone(d.variance), slices.Clone(d.beyond)
	for o, x := range inputs {
		doubt, err := x.doubt(ctx, p.seen(view{output: o, term: whole}))
		if err != nil {
			return nil, err
		}
		for k, variance := range doubt {
			row := first + x.gaps.rows[k]
			d.variance[row] += variance
			if at, found := d.amongCensored(row); found {
				d.beyond[at].doubt += variance
			}
		}
		first += x.x.Len()
	}
	return p.on(ctx, &d)
}
