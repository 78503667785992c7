package gp

import (
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
)

// defaultRestarts is more for few rows, whose likelihood has more local maxima
// and costs little.
func defaultRestarts(rows int) int {
	switch {
	case rows <= 200:
		return 15
	case rows <= 500:
		return 7
	}
	return 3
}

// guess describes a start in words that suit any kernel.
type guess struct {
	smoothness float64 // 1 for lengths that span the data, 0 for those that span a few neighbours
	noise      float64 // its sd over that of the values
	scatter    float64 // the sd of a random change to each coordinate
}

// central is the guess that suits most data.
var central = guess{smoothness: 0.85, noise: 0.3}

// coordinate returns where a guess puts a variable, before it is scattered.
func (g guess) coordinate(v *variable, rows int) float64 {
	switch v.Role {
	case gram.Length:
		d := float64(v.Among)
		long, short := math.Log(1.5*math.Sqrt(d)), math.Log(min(6*math.Pow(float64(rows), -1/d), 0.3*math.Sqrt(d)))
		return short + g.smoothness*(long-short)
	case noise:
		return math.Log(g.noise)
	case gram.Signed:
		return v.coordinate(v.Typical)
	}
	return 0
}

// guesses returns count starts taken from the data: the central one, a rough
// one, and then others ever more varied.
func (s *space) guesses(count, rows int, seed uint64) [][]float64 {
	random, starts := condition.Random(seed), make([][]float64, count)
	for i := range starts {
		g := central
		if i == 1 {
			g = guess{smoothness: 0.1, noise: 0.1}
		} else if i > 1 {
			// Steps of irrational size spread any number of guesses evenly.
			_, smoothness := math.Modf(float64(i) * 0.7548776662)
			_, noisiness := math.Modf(float64(i) * 0.5698402910)
			g = guess{1.2 * smoothness, 0.03 * math.Pow(20, noisiness), 0.8}
		}
		starts[i] = make([]float64, len(s.free))
		for c, at := range s.free {
			starts[i][c] = g.coordinate(&s.vars[at], rows) + g.scatter*random.NormFloat64()
		}
	}
	return starts
}

// first returns the start that the user gave, or nil if the user gave none.
// Parameters that were not stated start at the central guess.
func (s *space) first(from *Process, rows int) []float64 {
	earlier := Values{}
	if from != nil {
		for _, p := range from.model.params() {
			earlier[p.Name] = p.Value
		}
	}
	values, given := make([]float64, len(s.vars)), false
	for i := range s.vars {
		v := &s.vars[i]
		value, ok := earlier[v.Name]
		switch {
		case v.fixed:
			values[i] = v.Value
		case ok:
			values[i], given = value, true
		case v.Stated:
			values[i], given = v.Value, true
		case v.Role != correlation:
			values[i] = v.at(central.coordinate(v, rows))
		}
	}
	if !given {
		return nil
	}
	return s.coordinates(values)
}
