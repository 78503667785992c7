package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

var levels = []float64{0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975}

// tally sums the scores of forecasts over some distances ahead.
type tally struct{ rows, inside, loss, level, walk float64 }

func (t tally) String() string {
	return fmt.Sprintf("%.1f%% %.2f", 100*t.inside/t.rows, t.loss/min(t.level, t.walk))
}

// pinball returns the loss of quantiles at the levels.
func pinball(y float64, quantile func(k int) float64) (loss float64) {
	for k, level := range levels {
		miss := y - quantile(k)
		loss += max(level*miss, (level-1)*miss)
	}
	return loss
}

func quantilesOf(values []float64) (q []float64) {
	values = slices.Sorted(slices.Values(values))
	for _, level := range levels {
		q = append(q, stat.Quantile(level, stat.Empirical, values, nil))
	}
	return q
}

// forecast fits a series up to each of twelve times, and predicts a fifth as many rows beyond.
// For the next 30 rows, the next 300 and the rest it prints the share in the 95% band, and the pinball loss over that of
// the better of two plain forecasts: the past values' quantiles, and the last value plus those of past changes over as many rows.
func forecast(name string) error {
	all, err := table.ReadCSV(name)
	if err != nil {
		return err
	}
	target := all.Names()[1]
	all = all.Sort(all.Names()[0])
	y, reach := all.Col(target), []int{30, 300, math.MaxInt}
	tallies, rows := make([]tally, len(reach)), make([]int, len(y))
	for i := range rows {
		rows[i] = i
	}
	for origin := range 12 {
		n := all.Len() * 4 / 10
		n += origin * (all.Len()*19/20 - n) / 11
		model, err := gp.Fit(all.Head(n), target)
		if err != nil {
			return err
		}
		end := min(n+n/5, all.Len())
		at, err := model.Predict(all.Rows(rows[n:end]...))
		if err != nil {
			return err
		}
		var ours [][]float64
		for _, level := range levels {
			ours = append(ours, at.Quantile(level))
		}
		past, changes := quantilesOf(y[:n]), []float64(nil)
		for i, value := range y[n:end] {
			if steps := i + 1; steps < 100 || steps%(steps/50) == 0 {
				changes = changes[:0]
				for j := steps; j < n; j += n/2000 + 1 {
					changes = append(changes, y[j]-y[j-steps])
				}
				changes = quantilesOf(changes)
			}
			t := &tallies[slices.IndexFunc(reach, func(r int) bool { return i < r })]
			if t.rows++; ours[0][i] <= value && value <= ours[len(levels)-1][i] {
				t.inside++
			}
			t.loss += pinball(value, func(k int) float64 { return ours[k][i] })
			t.level += pinball(value, func(k int) float64 { return past[k] })
			t.walk += pinball(value, func(k int) float64 { return y[n-1] + changes[k] })
		}
	}
	fmt.Println(name, tallies)
	return nil
}
