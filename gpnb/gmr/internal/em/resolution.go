package em

import (
	"math"
	"slices"
)

// A variable with more than fewLevels values has steps so fine that only a variance below thin can be narrower.
const (
	fewLevels = 40
	thin      = 1e-3
)

func isCoarse(column []float64) bool {
	seen := make([]float64, 0, fewLevels)
	for _, v := range column {
		if !math.IsNaN(v) && !slices.Contains(seen, v) {
			if len(seen) == fewLevels {
				return false
			}
			seen = append(seen, v)
		}
	}
	return true
}

// levels are the different values that a variable takes.
type levels struct {
	values []float64 // rising
	step   float64   // the least distance between two
}

func levelsOf(column []float64) levels {
	values := slices.DeleteFunc(slices.Clone(column), math.IsNaN)
	slices.Sort(values)
	l := levels{step: math.Inf(1)}
	for i, v := range values {
		if i == 0 || v-values[i-1] > 1e-9 { // closer than that is one value, computed twice
			l.values = append(l.values, v)
		}
	}
	for i := 1; i < len(l.values); i++ {
		l.step = min(l.step, l.values[i]-l.values[i-1])
	}
	return l
}

// stepAt returns the distance from the level nearest v to its nearest neighbour.
func (l levels) stepAt(v float64) float64 {
	i, _ := slices.BinarySearch(l.values, v)
	if i == len(l.values) || i > 0 && v-l.values[i-1] < l.values[i]-v {
		i--
	}
	step := math.Inf(1)
	if i > 0 {
		step = l.values[i] - l.values[i-1]
	}
	if i+1 < len(l.values) {
		step = min(step, l.values[i+1]-l.values[i])
	}
	return step
}

// excess returns how much of the log likelihood comes from components narrower
// than the steps in which the data was recorded. A recorded value stands for a
// cell of one step, whose probability, density × step, cannot pass 1. But a
// component that sits on one rounded value has a density limited only by the
// floor, and would win any comparison for no better reason than that.
func (r *run) excess() (sum float64) {
	for k, c := range r.components {
		for j, scale := range r.terms[k].scale {
			variance := 1 / (scale * scale) // given the variables before it
			if variance > thin && !r.Data.coarse[j] {
				continue
			}
			levels := r.Data.levels[j]()
			step := levels.step
			if own := levels.stepAt(c.Mean[j]); c.Cov.At(j, j) < own*own/(2*math.Pi) && (c.Cov.At(j, j) < thin || r.Data.coarse[j]) {
				step = own
			}
			if len(levels.values) > 1 {
				sum += r.sums[0].moments[k].count[all] * max(0, math.Log(step*step/(2*math.Pi*variance))/2)
			}
		}
	}
	return sum
}

// Bulk returns the spread of the middle half of a variable's different values, as
// a standard deviation. Unlike that, a few wild values do not inflate it.
func (d *Data) Bulk(j int) float64 {
	const most = 1000
	column := d.raw.Row(j)
	var some []float64
	for i := 0; i < len(column); i += 1 + len(column)/most {
		some = append(some, column[i])
	}
	values := levelsOf(some).values
	if len(values) < 4 {
		return 1
	}
	quarter := len(values) / 4
	return (values[len(values)-1-quarter] - values[quarter]) / 1.349
}
