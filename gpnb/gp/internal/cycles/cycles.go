// Package cycles finds what repeats in a long series, from its periodogram. The
// times may be uneven, repeated or have gaps.
package cycles

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Cycle is a sum of sine waves whose frequencies are multiples of one.
type Cycle struct {
	Period     float64
	Harmonics  []int // ascending
	Amplitudes []float64
}

// Doubtful is the number of turns, over a whole series, below which a cycle needs another test.
const Doubtful = 8

// drift is the share of a frequency within which others are the same wave, drifting.
const drift = 0.02

// Find returns the cycles of a series whose times ascend, the shortest first, with
// about so many waves in all at most. Waves that are harmonics of a likely period, tried
// in the order given, become its cycle. One of fewer than [Doubtful] turns may be chance:
// too few frequencies lie below it to show how much a slow drift would give.
func Find(ctx context.Context, times, values []float64, most int, likely ...float64) ([]Cycle, error) {
	if Spacing(times) == 0 {
		return nil, nil
	}
	s, span := newSignal(times, values), times[len(times)-1]-times[0]
	lines, err := s.lines(ctx)
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.amplitude, a.amplitude) })
	lines = lines[:min(most, len(lines))]

	var cycles []Cycle
	gather := func(base float64) { // moves the harmonics of a frequency from lines to a cycle
		var amplitudes [highest + 1]float64
		lines = slices.DeleteFunc(lines, func(l line) bool {
			j := harmonic(l.turns, base)
			amplitudes[j] = math.Hypot(amplitudes[j], l.amplitude)
			return j > 0
		})
		if amplitudes[1] == 0 && 2*base < float64(s.cells) { // slow drifts can drown it, though it is large
			first, _ := s.take(base, 0)
			amplitudes[1] = first.amplitude
		}
		c := Cycle{Period: span / base}
		for j := 1; j <= highest; j++ {
			if amplitudes[j] > 0 {
				c.Harmonics, c.Amplitudes = append(c.Harmonics, j), append(c.Amplitudes, amplitudes[j])
			}
		}
		cycles = append(cycles, c)
	}
	for _, period := range likely {
		if others := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return harmonic(l.turns, span/period) > 0 }); len(lines)-len(others) > 1 {
			gather(span / period)
		}
	}
	for len(lines) > 0 {
		strongest, base := lines[0], lines[0].turns
		for _, l := range lines { // the first harmonic need not be the strongest
			if j := harmonic(strongest.turns, l.turns); j > 1 && j <= 3 {
				base = min(base, strongest.turns/float64(j))
			}
		}
		gather(base)
	}
	slices.SortFunc(cycles, func(a, b Cycle) int { return cmp.Compare(a.Period, b.Period) })
	return cycles, err
}

// highest is the highest harmonic.
const highest = 48

// harmonic returns the multiple that one frequency is of another, or 0. A base of few turns
// is known roughly, and anything would pass for one of its high multiples.
func harmonic(turns, base float64) int {
	j := math.Round(turns / base)
	if math.Abs(turns-j*base) > drift*base+0.25 || j > min(max(base*base/3, 6), highest) {
		return 0
	}
	return int(j)
}

// Spacing returns the median step between ascending times that differ, or 0 if none do.
func Spacing(times []float64) float64 { return step(times, 0.5) }

// step returns a quantile of the steps between ascending times that differ.
func step(times []float64, share float64) float64 {
	var steps []float64
	for i := 1; i < len(times); i++ {
		if times[i] > times[i-1] {
			steps = append(steps, times[i]-times[i-1])
		}
	}
	if slices.Sort(steps); len(steps) == 0 {
		return 0
	}
	return steps[int(share*float64(len(steps)))]
}
