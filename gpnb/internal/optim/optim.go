// Package optim minimises a smooth function of a modest number of variables
// within a box, by a projected quasi-Newton method.
package optim

import (
	"context"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Problem is a function to minimise. Its variables should be scaled so that a
// change of 1 is a large step.
type Problem struct {
	// Func returns the value at x and sets grad. A value or gradient that is not
	// finite marks x as infeasible; an error ends the search.
	Func func(x, grad []float64) (float64, error)

	Lower, Upper []float64 // the box; nil or infinite where there is no bound
	MaxStep      float64   // the most that a variable moves in one step; 0 means 2
	Tolerance    float64   // the smallest fall in value worth a step; 0 means 1e-9
	MaxSteps     int       // 0 means 500

	// Visit, if not nil, hears of the start and of each step. It must not keep x.
	Visit func(x []float64, value float64)
}

// Result is the best point found.
type Result struct {
	X           []float64
	Value       float64 // +Inf if the start is infeasible
	Converged   bool    // false if the steps ran out or the start is infeasible
	Evaluations int
}

// point is a position with its value and gradient.
type point struct {
	x, grad []float64
	value   float64
}

type search struct {
	Problem
	at, trial, spare point
	direction        []float64
	hessian          *hessian
	evaluations      int
}

// Minimize descends from start, moved into the box, to a local minimum. It
// returns the error of Func, or the cause of ctx's end.
func Minimize(ctx context.Context, p Problem, start []float64) (Result, error) {
	s := newSearch(p, start)
	if err := s.evaluate(ctx, &s.at); err != nil {
		return Result{}, err
	}
	if math.IsInf(s.at.value, 1) {
		return s.result(false), nil
	}
	s.Visit(s.at.x, s.at.value)
	smallFalls := 0
	for range s.MaxSteps {
		s.hessian.direction(s.direction, s.at, s.Lower, s.Upper)
		expected := -linalg.Dot(s.direction, s.at.grad)
		if expected <= 0 || smallFalls > 0 && expected < s.Tolerance || smallFalls > 3 {
			return s.result(true), nil
		}
		found, err := s.lineSearch(ctx)
		if err != nil {
			return Result{}, err
		}
		if !found {
			// Not even the gradient leads down: what is left is rounding error.
			if !s.hessian.forget() {
				return s.result(true), nil
			}
			continue
		}
		if s.at.value-s.trial.value < s.Tolerance {
			smallFalls++
		} else {
			smallFalls = 0
		}
		s.hessian.learn(s.at, s.trial)
		s.at, s.trial = s.trial, s.at
		s.Visit(s.at.x, s.at.value)
	}
	return s.result(false), nil
}

func newSearch(p Problem, start []float64) *search {
	n := len(start)
	if p.Lower == nil {
		p.Lower = slices.Repeat([]float64{math.Inf(-1)}, n)
	}
	if p.Upper == nil {
		p.Upper = slices.Repeat([]float64{math.Inf(1)}, n)
	}
	if p.MaxStep == 0 {
		p.MaxStep = 2
	}
	if p.Tolerance == 0 {
		p.Tolerance = 1e-9
	}
	if p.MaxSteps == 0 {
		p.MaxSteps = 500
	}
	if p.Visit == nil {
		p.Visit = func([]float64, float64) {}
	}
	s := &search{Problem: p, direction: make([]float64, n), hessian: newHessian(n)}
	for _, q := range []*point{&s.at, &s.trial, &s.spare} {
		q.x, q.grad = make([]float64, n), make([]float64, n)
	}
	for i, v := range start {
		s.at.x[i] = min(max(v, p.Lower[i]), p.Upper[i])
	}
	return s
}

func (s *search) result(converged bool) Result {
	return Result{s.at.x, s.at.value, converged, s.evaluations}
}

func (s *search) evaluate(ctx context.Context, p *point) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.evaluations++
	p.value, err = s.Func(p.x, p.grad)
	if all := p.value + linalg.Sum(p.grad); math.IsNaN(all) || math.IsInf(all, 0) {
		p.value = math.Inf(1)
	}
	return err
}

// lineSearch leaves in s.trial a lower point on the direction's projection into
// the box, and reports whether it found one.
func (s *search) lineSearch(ctx context.Context) (found bool, err error) {
	const (
		sufficient = 1e-4 // the share of the expected fall that a step must achieve
		steep      = 0.8  // a slope that keeps this share invites a longer step
	)
	longest := 0.0
	for _, d := range s.direction {
		longest = max(longest, math.Abs(d))
	}
	limit := s.MaxStep / longest
	t, shortened := min(1, limit), false
	for range 20 {
		p := &s.spare
		for i, d := range s.direction {
			p.x[i] = min(max(s.at.x[i]+t*d, s.Lower[i]), s.Upper[i])
		}
		before := slope(s.at.grad, s.at.x, p.x)
		if before >= 0 { // the projection has bent the step uphill
			t, shortened = t/4, true
			continue
		}
		if shortened && -before < s.Tolerance/10 || found && slices.Equal(p.x, s.trial.x) {
			break
		}
		if err := s.evaluate(ctx, p); err != nil {
			return false, err
		}
		rise := p.value - s.at.value
		if rise > sufficient*before || found && p.value >= s.trial.value {
			if found {
				break
			}
			// Go to the lowest point of the parabola through what is known.
			t, shortened = t*min(max(before/(2*(before-rise)), 0.15), 0.5), true
			continue
		}
		after := slope(p.grad, s.at.x, p.x)
		s.trial, s.spare, found = s.spare, s.trial, true
		if shortened || t >= limit || after > steep*before {
			break
		}
		t = min(4*t, limit)
	}
	return found, nil
}

// slope returns grad·(to − from).
func slope(grad, from, to []float64) (sum float64) {
	for i, g := range grad {
		sum += g * (to[i] - from[i])
	}
	return sum
}
