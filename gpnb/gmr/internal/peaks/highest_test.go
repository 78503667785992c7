package peaks

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

func TestHighestIsTheFirstOfAll(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 600 {
		d, hills := 1+trial%3, make([]Hill, 1+r.IntN(7))
		for k := range hills {
			h := Hill{LogHeight: r.NormFloat64() * []float64{0.3, 30}[trial%2], Mean: make([]float64, d), Whitener: linalg.NewMatrix(d, d)}
			for i := range d {
				h.Mean[i] = 1.5 * r.NormFloat64()
				for j := range i {
					h.Whitener.Set(i, j, r.NormFloat64())
				}
				h.Whitener.Set(i, i, 0.3+2*r.Float64())
			}
			hills[k] = h
		}
		land := New(hills, nil)
		if want, got := land.All(1000)[0].Point, land.Highest(); !floats.EqualApprox(got, want, 1e-7) {
			t.Errorf("trial %d: the highest peak is at %v, want %v", trial, got, want)
		}
	}
}
