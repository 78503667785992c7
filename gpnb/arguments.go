package gpnb

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gauss"
	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
	"github.com/gpnb/gpnotes/gpnb/search"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// subject is a thing to draw, and what was said about it.
type subject struct {
	value any
	options
	at       *table.Table
	ends     []float64
	names    []string
	given    map[string]float64
	ys       [][]float64 // over value, which is then x
	compared bool        // with another process, whose paths could not be told from its own
	bandOf   string      // what the legend says a band holds, if not the one output
	under    chart.Chart // what has been drawn so far
}

// detail is a set of the kinds of argument that can follow a thing.
type detail int

const (
	aTable detail = 1 << iota
	someEnds
	someNames
	someValues
	someSlices
)

// takes reports whether such an argument says more about s.
func (s *subject) takes(d detail) bool {
	var all detail
	switch v := s.value.(type) {
	case *gp.Process, *gmr.Mixture, *gauss.Normal:
		all = aTable | someEnds | someNames | someValues
	case func(float64) float64, func(float64, float64) float64, cov.Kernel:
		all = aTable | someEnds
	case mat.Matrix:
		all = aTable
	case likelihood:
		all = aTable | someEnds | someNames
	case *gmr.Answers, *gmr.Prediction, *gmr.Filled, *search.Suggestion:
		all = someNames
	case []float64:
		all = someSlices
	case *table.Table:
		if all = someNames; len(v.Names()) == 1 {
			all |= someSlices
		}
	}
	return all&d != 0
}

func parse(args []any) ([]*subject, error) {
	var subjects []*subject
	last := &subject{}
	for i, arg := range args {
		if arg == nil {
			continue
		}
		if v := reflect.ValueOf(arg); (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil() {
			return nil, fmt.Errorf("argument %d of Plot is a nil %T", i+1, arg)
		}
		arg = normalised(arg)
		taken, err := last.take(arg)
		if err != nil {
			return nil, fmt.Errorf("argument %d of Plot: %w", i+1, err)
		}
		if !taken {
			last = &subject{value: arg, options: defaultOptions()}
			subjects = append(subjects, last)
		}
	}
	if len(subjects) == 0 {
		return nil, errors.New("nothing was given to Plot")
	}
	return subjects, nil
}

// normalised turns every kind of number, list of numbers and set of named values
// into one type each. Lists are copied, since a figure outlives the call.
func normalised(arg any) any {
	v := reflect.ValueOf(arg)
	if x, ok := asFloat(v); ok {
		return x
	}
	switch arg := arg.(type) {
	case []float64:
		return slices.Clone(arg)
	case string:
		return []string{arg}
	case mat.Vector:
		b, _ := numbersIn(v)
		return b.values
	}
	if named := reflect.TypeFor[map[string]float64](); v.CanConvert(named) {
		return v.Convert(named).Interface()
	}
	if v.Kind() == reflect.Slice && v.Type().Elem().Kind() >= reflect.Int && v.Type().Elem().Kind() <= reflect.Float64 {
		b, _ := numbersIn(v)
		return b.values
	}
	return arg
}

// take adds an argument to what is said about s, unless it is the next thing to draw.
func (s *subject) take(arg any) (taken bool, err error) {
	needs := func(d detail, what string) error {
		if s.takes(d) {
			return nil
		}
		return fmt.Errorf("%s must follow something that it says more about", what)
	}
	switch arg := arg.(type) {
	case Option:
		if s.value == nil {
			return true, errors.New("an option goes after the thing that it changes")
		}
		return true, arg(&s.options)
	case float64:
		s.ends = append(s.ends, arg)
		return true, needs(someEnds, "a number, which is one end of a range,")
	case []string:
		s.names = append(s.names, arg...)
		return true, needs(someNames, "a column's name (for the legend, use gpnb.Label)")
	case map[string]float64:
		s.given = arg
		return true, needs(someValues, "a set of values")
	case *table.Table:
		if taken = s.takes(aTable) && s.at == nil && s.ends == nil && !s.observedIn(arg); taken {
			s.at = arg
		}
	case []float64:
		if taken = s.takesSlices(); taken {
			s.ys = append(s.ys, arg)
		}
	case [][]float64:
		for i := 0; i < len(arg) && s.takesSlices(); i++ {
			s.ys, taken = append(s.ys, slices.Clone(arg[i])), true
		}
	}
	return taken, nil
}

// takesSlices reports whether a slice is a further y. After an option it starts afresh.
func (s *subject) takesSlices() bool {
	return s.takes(someSlices) && (s.ys == nil || reflect.DeepEqual(s.options, defaultOptions()))
}

// observedIn reports whether a table after s is data to draw over it, and not a grid.
func (s *subject) observedIn(t *table.Table) bool {
	switch v := s.value.(type) {
	case *gp.Process:
		return t.Has(v.Name())
	case func(float64) float64, cov.Kernel:
		return len(t.Names()) > 1
	}
	return false
}

func (s *subject) needsRange() bool {
	switch s.value.(type) {
	case func(float64) float64, func(float64, float64) float64:
		return s.at == nil && s.ends == nil
	case Mark:
		return true
	}
	return false
}
