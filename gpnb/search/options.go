package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// mostInBatch is far more experiments than are run at once.
const mostInBatch = 1000

// Option says where to look, or how.
type Option struct{ apply func(*settings) error }

type settings struct {
	bounded     []string // in the order given
	bounds      map[string]interval
	blends      []blend
	candidates  *table.Table
	batch       int
	acquisition Acquisition
	random      *rand.Rand
	ctx         context.Context
}

type interval struct{ lo, hi float64 }

func (r interval) holds(v float64) bool { return r.lo <= v && v <= r.hi }

// at returns the value that lies a share of the way from lo to hi.
func (r interval) at(share float64) float64 { return min(max(r.lo*(1-share)+r.hi*share, r.lo), r.hi) }

// share is the inverse of at, for the nearest value in the interval.
func (r interval) share(v float64) float64 {
	if r.lo == r.hi {
		return 0
	}
	return min(max((v-r.lo)/(r.hi-r.lo), 0), 1)
}

func gather(options []Option) (*settings, error) {
	s := &settings{bounds: map[string]interval{}, batch: 1, ctx: context.Background()}
	for _, o := range append([]Option{Seed(0)}, options...) {
		if o.apply == nil {
			continue
		}
		if err := o.apply(s); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Bounds keeps an input between two values, both included. An input without bounds keeps to the range of
// the model's data. With [Among], bounds leave out the candidates beyond them.
func Bounds(input string, lo, hi float64) Option {
	return Option{func(s *settings) error {
		if !(lo <= hi) || math.IsInf(lo, 0) || math.IsInf(hi, 0) {
			return fmt.Errorf("the bounds of %q are %g and %g, but must be finite, the lower first", input, lo, hi)
		}
		if !slices.Contains(s.bounded, input) {
			s.bounded = append(s.bounded, input)
		}
		s.bounds[input] = interval{lo, hi}
		return nil
	}}
}

// Fix holds an input at one value.
func Fix(input string, value float64) Option { return Bounds(input, value, value) }

// SumTo makes some inputs add up to a total, as the fractions of a blend do. An input can be in one such sum.
// A sum that holds throughout a model's data is kept without being stated.
func SumTo(total float64, inputs ...string) Option {
	b := blend{slices.Clone(inputs), total}
	return Option{func(s *settings) error {
		if !condition.Finite(total) || len(b.names) < 2 {
			return fmt.Errorf("SumTo needs a finite total and two inputs or more; got %v", b)
		}
		for i, name := range b.names {
			if inBlend(s.blends, name) || slices.Contains(b.names[:i], name) {
				return fmt.Errorf("%q is named twice in SumTo; for overlapping sums, list recipes for Among", name)
			}
		}
		s.blends = append(s.blends, b)
		return nil
	}}
}

// Among chooses from the rows of a table, passing over those that the model has already seen.
// It serves whole numbers, stock recipes, and any constraint that bounds cannot state.
// The table may hold the goal's outputs, as in a trial on known data: they are not looked at.
func Among(candidates *table.Table) Option {
	return Option{func(s *settings) error {
		if candidates == nil {
			return errors.New("the table of candidates is nil")
		}
		s.candidates = candidates
		return nil
	}}
}

// Batch asks for n different experiments, up to 1000, to be run before any result is known.
func Batch(n int) Option {
	return Option{func(s *settings) error {
		if n < 1 || n > mostInBatch {
			return fmt.Errorf("the batch is of %d experiments, but must be of 1 to %d", n, mostInBatch)
		}
		s.batch = n
		return nil
	}}
}

// Using scores experiments for [Maximize] or [Minimize] by another function than [ExpectedImprovement].
func Using(a Acquisition) Option {
	return Option{func(s *settings) error {
		if a.rank == nil {
			return errors.New("the acquisition function is nil")
		}
		s.acquisition = a
		return nil
	}}
}

// Seed gives other random numbers than the default ones.
func Seed(seed uint64) Option {
	return Option{func(s *settings) error {
		s.random = rand.New(rand.NewPCG(seed, 0))
		return nil
	}}
}

// Context stops the search when ctx ends.
func Context(ctx context.Context) Option {
	return Option{func(s *settings) error {
		if s.ctx = ctx; ctx == nil {
			return errors.New("the context is nil")
		}
		return nil
	}}
}
