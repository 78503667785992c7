package gp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
)

// Option changes what a call does. Each says which calls take it; the others refuse it.
type Option interface{ described() option }

// FitOption is an option of [Fit] or [Process.Optimize].
type FitOption = Option

type option struct {
	name  string
	calls call
	apply func(*settings) error
}

func (o option) described() option { return o }

// call is a set of the calls that take options.
type call int

const (
	forNew call = 1 << iota
	forFit
	forOptimize
	forCrossValidate // which also takes those of Fit
	forLoad

	fitting = forFit | forOptimize
)

func (c call) String() string {
	var names []string
	for i, name := range []string{"New", "Fit", "Optimize", "CrossValidate", "Load"} {
		if c&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return list(names)
}

type settings struct {
	ctx      context.Context
	seed     uint64
	mean     *mean
	inducing inducing
	way      way

	kernel      cov.Kernel
	inputs      []string
	noiseColumn string
	varying     bool
	plain       bool  // maximum likelihood
	limits      *link // if the user stated them
	keepAll     bool

	meanFunctions []*meanFunction // all that were given, for Load

	folds  int
	groups string

	restarts int // or automatic
	from     *gaussian
	earlier  *fitted // of from, if Fit made it
	rules    []rule

	// Fit sets these for each of its searches.
	tolerance float64
	expect    *expectation // nil for no prior
	tied      bool
}

const automatic = -1

func gather(c call, options []Option) (*settings, error) {
	s, takes := &settings{ctx: context.Background(), restarts: automatic, folds: 5}, c
	if c == forCrossValidate {
		takes |= forFit
	}
	for _, each := range options {
		if each == nil {
			continue
		}
		o := each.described()
		if o.calls&takes == 0 {
			return nil, fmt.Errorf("%s is an option of %v, not of %v", o.name, o.calls, c)
		}
		if err := o.apply(s); err != nil {
			return nil, fmt.Errorf("%s: %w", o.name, err)
		}
	}
	return s, nil
}

// statedKernel returns the kernel that the options call for, or zero if Fit may choose.
// A rule about a kernel's parameter needs a kernel to be about, which is an earlier series' or else the plainest.
func (s *settings) statedKernel() gram.Kernel {
	ofKernel := func(r rule) bool { return !strings.HasPrefix(r.name, "noise") && !strings.HasPrefix(r.name, "corr") }
	switch {
	case !gram.Kernel(s.kernel).IsZero():
		return gram.Kernel(s.kernel)
	case s.earlier != nil && !s.earlier.kernel.IsZero():
		return s.earlier.kernel
	case s.from != nil && (s.earlier == nil || s.from.way == byStates && slices.ContainsFunc(s.rules, ofKernel)):
		return s.from.model.kernel
	case s.plain || slices.ContainsFunc(s.rules, ofKernel):
		return gram.Kernel(cov.SE())
	}
	return gram.Kernel{}
}

// inUnits reports whether a mean, a noise or a parameter is stated in the target's units, which must then stay.
func (s *settings) inUnits() bool { return s.mean != nil || s.noiseColumn != "" || len(s.rules) > 0 }

func unless(ok bool, format string, a ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, a...)
}
