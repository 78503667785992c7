package search

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// space is where experiments may be made: a box, or the open rows of a table of candidates.
type space struct {
	inputs     []string
	box        []interval
	blends     []blend
	candidates *table.Table // nil within bounds
	open       []int        // the candidates that can be chosen
	notes      []string
}

// newSpace returns the space over some inputs. tried has the experiments made so far, and may be nil.
func newSpace(inputs []string, tried *table.Table, s *settings) (*space, error) {
	constrained := slices.Clone(s.bounded)
	for _, b := range s.blends {
		constrained = append(constrained, b.names...)
	}
	for _, name := range constrained {
		if !slices.Contains(inputs, name) {
			return nil, fmt.Errorf("there is a bound or a sum for %q, but the inputs are %q", name, inputs)
		}
	}
	if len(inputs) == 0 {
		return nil, errors.New("there is no input to choose: give Bounds, or candidates with numeric columns")
	}
	sp := &space{inputs: inputs, candidates: s.candidates}
	if s.candidates != nil {
		return sp, sp.openCandidates(tried, s)
	}
	var assumed []string
	for _, name := range inputs {
		r, ok := s.bounds[name]
		if !ok && tried == nil {
			return nil, fmt.Errorf("the model has no data from which to take the range of %q: give its Bounds", name)
		} else if !ok {
			r, assumed = rangeOf(tried.View(name)), append(assumed, name)
		}
		sp.box = append(sp.box, r)
	}
	for _, b := range s.blends {
		if err := sp.keep(b); err != nil {
			return nil, err
		}
	}
	if len(assumed) > 0 {
		sp.note("The search kept to the range of the data in %s; Bounds sets another.", strings.Join(assumed, ", "))
	}
	return sp, nil
}

func (sp *space) note(format string, args ...any) {
	sp.notes = append(sp.notes, fmt.Sprintf(format, args...))
}

func (sp *space) openCandidates(tried *table.Table, s *settings) error {
	if err := sp.candidates.Check(sp.inputs...); err != nil {
		return fmt.Errorf("the candidates: %w", err)
	}
	seen := sp.keys(tried)
	var incomplete, beyond, repeated int
	for i := range sp.candidates.Len() {
		row := sp.candidates.Row(i)
		switch key := sp.key(row); {
		case slices.ContainsFunc(sp.inputs, func(name string) bool { return !finite(row.Num(name)) }):
			incomplete++
		case slices.ContainsFunc(s.bounded, func(name string) bool { return !s.bounds[name].holds(row.Num(name)) }),
			slices.ContainsFunc(s.blends, func(b blend) bool { return !b.holds(row) }):
			beyond++
		case seen[key]:
			repeated++
		default:
			seen[key], sp.open = true, append(sp.open, i)
		}
	}
	why := fmt.Sprintf("%d tried or listed before, %d beyond the bounds, %d with an input missing", repeated, beyond, incomplete)
	if len(sp.open) == 0 {
		return fmt.Errorf("none of the %d candidates is left: %s", sp.candidates.Len(), why)
	}
	if len(sp.open) < sp.candidates.Len() {
		sp.note("Of %d candidates, %d were passed over: %s.", sp.candidates.Len(), sp.candidates.Len()-len(sp.open), why)
	}
	x := sp.rows(sp.open)
	for _, name := range sp.inputs {
		sp.box = append(sp.box, rangeOf(x.View(name)))
	}
	return nil
}

// key is the same for rows with the same inputs, rounding error aside.
func (sp *space) key(row table.Row) string {
	var key []byte
	for _, name := range sp.inputs {
		key = append(strconv.AppendFloat(key, row.Num(name)+0, 'e', 13, 64), ' ') // + 0 makes −0 into 0
	}
	return string(key)
}

// keys returns the set of keys of a table, which may be nil.
func (sp *space) keys(x *table.Table) map[string]bool {
	keys := map[string]bool{}
	for i := 0; x != nil && i < x.Len(); i++ {
		keys[sp.key(x.Row(i))] = true
	}
	return keys
}

// rows returns the inputs of some candidates.
func (sp *space) rows(rows []int) *table.Table {
	return sp.candidates.Select(sp.inputs...).Rows(rows...)
}

// capacity returns how many of n different experiments the space has.
func (sp *space) capacity(n int) int {
	if sp.candidates != nil {
		return min(n, len(sp.open))
	}
	if sp.isPoint() {
		return 1
	}
	return n
}

func (sp *space) isPoint() bool {
	return !slices.ContainsFunc(sp.box, func(r interval) bool { return r.lo < r.hi })
}

// untried returns the rows of x that repeat neither an experiment nor a row above them, or the first if all do.
func (sp *space) untried(x, tried *table.Table) *table.Table {
	seen := sp.keys(tried)
	fresh := x.Filter(func(row table.Row) bool {
		key := sp.key(row)
		repeats := seen[key]
		seen[key] = true
		return !repeats
	})
	if fresh.Len() == 0 {
		return x.Head(1)
	}
	return fresh
}

// points returns the table of points given in the unit cube.
func (sp *space) points(unit [][]float64) *table.Table {
	if len(sp.blends) > 0 {
		unit = slices.Clone(unit)
		for i, u := range unit {
			unit[i] = sp.balance(u)
		}
	}
	columns := make([]table.Column, len(sp.inputs))
	values := make([]float64, len(unit))
	for j, name := range sp.inputs {
		for i, u := range unit {
			values[i] = sp.box[j].at(u[j])
		}
		columns[j] = table.Numbers(name, values...)
	}
	return table.New(columns...)
}

// unit returns the point of the unit cube that is nearest a row.
func (sp *space) unit(row table.Row) []float64 {
	u := make([]float64, len(sp.inputs))
	for j, r := range sp.box {
		u[j] = r.share(row.Num(sp.inputs[j]))
	}
	return u
}

// latinHypercube returns n points of the unit cube, with one in each nth of every side.
func latinHypercube(n, dim int, random *rand.Rand) [][]float64 {
	points := slices.Collect(slices.Chunk(make([]float64, n*dim), dim))
	for j := range dim {
		for i, stratum := range random.Perm(n) {
			points[i][j] = (float64(stratum) + random.Float64()) / float64(n)
		}
	}
	return points
}

func rangeOf(values []float64) interval {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	return interval{slices.Min(values), slices.Max(values)}
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
