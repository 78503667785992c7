package search

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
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
	seen, columns := sp.seen(tried, sp.candidates.Len()), make([][]float64, len(sp.inputs))
	for j, name := range sp.inputs {
		columns[j] = sp.candidates.View(name)
	}
	sp.open = make([]int, 0, sp.candidates.Len())
	var incomplete, beyond, repeated int
	for i, key := range sp.keys(sp.candidates) {
		switch row := sp.candidates.Row(i); {
		case slices.ContainsFunc(columns, func(column []float64) bool { return !condition.Finite(column[i]) }):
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

// keys returns a number for each row of x that is the same for rows with the same inputs, rounding error aside.
func (sp *space) keys(x *table.Table) []uint64 {
	keys := make([]uint64, x.Len())
	for _, name := range sp.inputs {
		for i, v := range x.View(name) {
			high, low := bits.Mul64(keys[i]^math.Float64bits(rounded(v)), 0x9e3779b97f4a7c15)
			keys[i] = high ^ low + 1
		}
	}
	return keys
}

// rounded returns v to 13 or 14 decimal digits, and 0 for −0.
func rounded(v float64) float64 {
	_, exponent := math.Frexp(v)
	places := 13 - int(math.Floor(float64(exponent)*(math.Ln2/math.Ln10)))
	if places < 0 {
		return math.RoundToEven(v/math.Pow10(-places)) * math.Pow10(-places)
	}
	scale := math.Pow10(min(places, 308))
	return math.RoundToEven(v*scale)/scale + 0
}

// seen returns the set of keys of a table, which may be nil, with room for more.
func (sp *space) seen(x *table.Table, more int) map[uint64]bool {
	if x == nil {
		return make(map[uint64]bool, more)
	}
	seen := make(map[uint64]bool, x.Len()+more)
	for _, key := range sp.keys(x) {
		seen[key] = true
	}
	return seen
}

// rows returns the inputs of some candidates.
func (sp *space) rows(rows []int) *table.Table {
	x := sp.candidates.Select(sp.inputs...)
	if len(rows) == x.Len() && slices.IsSorted(rows) { // no row is asked for twice
		return x
	}
	return x.Rows(rows...)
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
	seen, keys := sp.seen(tried, x.Len()), sp.keys(x)
	fresh := x.Filter(func(row table.Row) bool {
		key := keys[row.Index()]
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
	r := interval{math.Inf(1), math.Inf(-1)}
	for _, v := range values { // NaN passes neither test
		if v < r.lo {
			r.lo = v
		}
		if v > r.hi {
			r.hi = v
		}
	}
	return r
}
