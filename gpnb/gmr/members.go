package gmr

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// mostFocused is the most variables of one question that are each answered by their own average.
const mostFocused = 12

// A member is one of the mixtures that the default fit averages. What is given
// changes the weights of its components, but not its own weight in the average.
type member struct {
	parts    []part
	team     int     // those made in the same way follow each other, one for each fold
	madeFor  string  // the variable for which it was made, if any
	share    float64 // its weight in the density of all the variables
	weights  Values  // its weight in predicting each variable from all the others
	widening Values  // the factor for each variable's variance given the others
}

// weighted appends the member's parts as the run with the given number, widened in variable j unless that is −1.
func (m member) weighted(parts []part, run int, weight float64, j int, widening float64) ([]part, error) {
	for _, p := range m.parts {
		if j >= 0 && widening != 1 {
			e, cov := unit(len(p.mean), j), p.cov.Clone()
			linalg.SolveUTVec(p.factor, e)
			cov.Set(j, j, cov.At(j, j)+(widening-1)/linalg.Dot(e, e))
			var err error
			if p, err = newPart(p.logWeight, p.mean, cov); err != nil {
				return nil, err
			}
		}
		p.logWeight, p.run = p.logWeight+math.Log(weight), run
		parts = append(parts, p)
	}
	return parts, nil
}

// sharedParts returns the average that stands for all the variables together.
func sharedParts(members []member) (parts []part) {
	for run, m := range members {
		if m.share > 0 {
			parts, _ = m.weighted(parts, run, m.share, -1, 1)
		}
	}
	return parts
}

// A run is the parts [lo, hi) of one member.
type run struct {
	lo, hi   int
	logShare float64
}

func runsOf(parts []part) (runs []run) {
	logWeights := collect(parts, func(p part) float64 { return p.logWeight })
	for lo, hi := range condition.Runs(len(parts), func(k int) int { return parts[k].run }) {
		runs = append(runs, run{lo, hi, floats.LogSumExp(logWeights[lo:hi])})
	}
	if len(runs) == 1 {
		runs[0].logShare = 0 // and not the rounding of it
	}
	return runs
}

// focus returns m as it is best at predicting the named variable, from what it has been given and the
// known variables. Only after the default fit is that another mixture, and it is good for nothing else.
func (m *Mixture) focus(name string, known []string) (*Mixture, error) {
	if m.source.members == nil {
		return m, nil
	}
	whole := m.source.mixture
	known = slices.DeleteFunc(slices.Clone(whole.names), func(variable string) bool {
		_, given := m.conditions[variable]
		return headingOf(variable) == name || !given && !slices.Contains(known, variable)
	})
	key := fmt.Sprintf("%q %q", name, known)
	if f, ok := m.focused.Load(key); ok {
		return f.(*Mixture), nil
	}
	var f *Mixture
	var err error
	if m == whole {
		if f, err = m.source.reweighed(name, known); f == nil && err == nil {
			f, err = m.source.averageFor(name)
		}
	} else if f, err = whole.focus(name, known); err == nil {
		if f, err = f.conditioned(m.conditions); err == nil && !slices.Equal(f.names, m.names) {
			f, err = f.marginal(sure(condition.Index(f.names, m.names...)))
		}
	}
	if err != nil {
		return nil, err
	}
	m.focused.Store(key, f)
	return f, nil
}

// averageFor returns the average that predicts a variable from all the others.
func (s *source) averageFor(name string) (_ *Mixture, err error) {
	f := &Mixture{names: s.mixture.names, source: s}
	for run, m := range s.members {
		if w := m.weights[name]; w > 0 {
			if f.parts, err = m.weighted(f.parts, run, w, slices.Index(f.names, name), m.widening[name]); err != nil {
				return nil, err
			}
		}
	}
	if f.parts == nil { // a constant
		f.parts = s.mixture.parts
	}
	return f, nil
}

// focusAll returns the plain average of m's focus on each of some variables.
func (m *Mixture) focusAll(names []string) (*Mixture, error) {
	if len(names) == 1 {
		return m.focus(names[0], m.names)
	} else if !m.source.averaged || len(names) == 0 || len(names) > mostFocused {
		return m, nil
	}
	all := m.derived(m.names, nil)
	for i, name := range names {
		f, err := m.focus(name, m.names)
		if err != nil {
			return nil, err
		}
		for _, p := range f.parts {
			p.logWeight, p.run = p.logWeight-math.Log(float64(len(names))), p.run*len(names)+i
			all.parts = append(all.parts, p)
		}
	}
	return all, nil
}

// about returns the mixture from which to read one variable's distribution: once something is given, that is a prediction.
func (m *Mixture) about(name string) *Mixture {
	if len(m.conditions) == 0 || len(m.columns()) > mostFocused {
		return m
	}
	return sure(m.focus(name, nil))
}

// settled returns m, or if it is the prediction of one variable the components of that.
func (m *Mixture) settled() (*Mixture, error) {
	if columns := m.columns(); len(columns) == 1 && len(m.conditions) > 0 {
		return m.focus(columns[0], nil)
	}
	return m, nil
}

// focus returns the same rows as a query of the mixture that is best at predicting the named variable.
func (q *query) focus(name string) (_ *query, err error) {
	own := *q
	own.m, err = q.m.focus(name, condition.Take(q.m.names, q.inputs))
	return &own, err
}

// split divides the rows among the queries that best predict the named variable: one
// for each of the commonest patterns of gaps, and one for the other rows.
func (q *query) split(name string) (queries []*query, err error) {
	const mostPatterns = 8
	rest := *q
	if q.patterns != nil && q.m.source.hidden != nil {
		patterns := slices.Clone(q.patterns)
		slices.SortStableFunc(patterns, func(a, b em.Pattern) int { return len(b.Rows) - len(a.Rows) })
		for i, p := range patterns[:min(len(patterns), mostPatterns)] {
			own, known := *q, condition.Take(q.inputs, condition.Rest(len(q.inputs), p.Missing))
			if own.m, err = q.m.focus(name, condition.Take(q.m.names, known)); err != nil {
				return nil, err
			}
			own.patterns = patterns[i : i+1]
			queries = append(queries, &own)
		}
		if rest.patterns = patterns[len(queries):]; len(rest.patterns) == 0 {
			return queries, nil
		}
	}
	own, err := rest.focus(name)
	return append(queries, own), err
}

// eachFocus visits every numeric variable at every row once, with the query that best predicts it there.
func (q *query) eachFocus(variables []int, visit func(own *query, variables []int) error) error {
	if len(variables) > 0 && (q.m.source.members == nil || len(variables) > mostFocused) {
		return visit(q, variables)
	}
	for i, j := range variables {
		queries, err := q.lacking(j).split(q.m.names[j])
		for _, own := range queries {
			if err == nil {
				err = visit(own, variables[i:i+1])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lacking returns the rows that have no value for variable j.
func (q *query) lacking(j int) *query {
	at := slices.Index(q.inputs, j)
	if at < 0 {
		return q
	}
	gaps := *q
	gaps.patterns = slices.DeleteFunc(slices.Clone(q.patterns), func(p em.Pattern) bool { return !slices.Contains(p.Missing, at) })
	return &gaps
}
