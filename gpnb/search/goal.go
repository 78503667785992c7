package search

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// Goal is what the experiments are for.
type Goal struct{ aims []aim }

// aim is a goal for one output: a direction or, if that is 0, a range that may be a single value.
type aim struct {
	output    string
	direction float64
	lo, hi    float64
}

// Maximize is the goal of making an output as large as possible.
func Maximize(output string) Goal { return Goal{[]aim{{output: output, direction: 1}}} }

// Minimize is the goal of making an output as small as possible.
func Minimize(output string) Goal { return Goal{[]aim{{output: output, direction: -1}}} }

// Target is the goal of bringing an output as close as possible to a value.
// An experiment is scored by how much closer than the closest so far it is expected to come.
func Target(output string, value float64) Goal { return TargetRange(output, value, value) }

// TargetRange is the goal of bringing an output between two values, of which one may be infinite.
// An experiment is scored by the probability that it does.
func TargetRange(output string, lo, hi float64) Goal {
	return Goal{[]aim{{output: output, lo: lo, hi: hi}}}
}

// And joins targets for different outputs. Their scores multiply.
func (g Goal) And(other Goal) Goal { return Goal{slices.Concat(g.aims, other.aims)} }

// String says the goal in words.
func (g Goal) String() string {
	parts := make([]string, len(g.aims))
	for i, a := range g.aims {
		switch {
		case a.direction > 0:
			parts[i] = "maximise " + a.output
		case a.direction < 0:
			parts[i] = "minimise " + a.output
		case a.lo == a.hi:
			parts[i] = fmt.Sprintf("bring %s to %g", a.output, a.lo)
		case math.IsInf(a.hi, 1):
			parts[i] = fmt.Sprintf("bring %s to at least %g", a.output, a.lo)
		case math.IsInf(a.lo, -1):
			parts[i] = fmt.Sprintf("bring %s to at most %g", a.output, a.hi)
		default:
			parts[i] = fmt.Sprintf("bring %s between %g and %g", a.output, a.lo, a.hi)
		}
	}
	return strings.Join(parts, " and ")
}

func (g Goal) outputs() []string {
	names := make([]string, len(g.aims))
	for i, a := range g.aims {
		names[i] = a.output
	}
	return names
}

// check returns an error unless the goal makes sense for a model with those outputs.
func (g Goal) check(outputs []string, s *settings) error {
	if len(g.aims) == 0 {
		return errors.New("state a goal with Maximize, Minimize, Target or TargetRange")
	}
	for i, a := range g.aims {
		switch {
		case !slices.Contains(outputs, a.output):
			return fmt.Errorf("the goal is about %q, but the model predicts %q", a.output, outputs)
		case slices.Contains(g.outputs()[:i], a.output):
			return fmt.Errorf("there are two goals for %q", a.output)
		case a.direction != 0 && len(g.aims) > 1:
			return fmt.Errorf("only targets can be joined with And: give %q a TargetRange", a.output)
		case a.direction == 0 && s.acquisition.rank != nil:
			return errors.New("a target has its own score: Using is for Maximize and Minimize")
		case !(a.lo <= a.hi) || a.lo == a.hi && math.IsInf(a.lo, 0) || math.IsInf(a.lo, 0) && math.IsInf(a.hi, 0):
			return fmt.Errorf("the target for %q is from %g to %g, but needs a finite end and the lower first", a.output, a.lo, a.hi)
		}
	}
	return nil
}

// criterion is an aim together with the results so far, which is all it takes to score a prediction.
type criterion struct {
	aim
	Acquisition
	best float64 // NaN for a range
}

func (a aim) criterion(results []float64, s *settings) (criterion, error) {
	c := criterion{aim: a, Acquisition: s.acquisition, best: math.NaN()}
	if a.lo < a.hi {
		c.Acquisition = chance(a.lo, a.hi)
		return c, nil
	}
	results = slices.DeleteFunc(slices.Clone(results), math.IsNaN)
	if len(results) == 0 {
		return c, fmt.Errorf("the model has no values of %q to improve on: fit it to data, or aim at a TargetRange", a.output)
	}
	switch {
	case a.direction > 0:
		c.best = slices.Max(results)
	case a.direction < 0:
		c.best = slices.Min(results)
	default:
		// Nothing improves on a direct hit, but there is still sense in asking for another.
		hair := max(1e-6*(slices.Max(results)-slices.Min(results)), 1e-12*math.Abs(a.lo), 1e-100)
		c.Acquisition, c.best = closeness(a.lo), results[floats.NearestIdx(results, a.lo)]
		if math.Abs(c.best-a.lo) < hair {
			c.best = a.lo + hair
		}
	}
	if c.rank == nil {
		c.Acquisition = ExpectedImprovement()
	}
	return c, nil
}

// rankOf ranks a normal prediction.
func (c criterion) rankOf(mean, sd float64) float64 {
	if c.direction < 0 {
		return c.rank(-mean, sd, -c.best)
	}
	return c.rank(mean, sd, c.best)
}

// wanted returns the values of the output that would count as a success.
func (c criterion) wanted() (lo, hi float64) {
	switch {
	case c.direction > 0:
		return c.best, math.Inf(1)
	case c.direction < 0:
		return math.Inf(-1), c.best
	}
	return c.lo, c.hi
}
