package gram

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Level stands for the value of a function, where an input would stand for its slope.
const Level = -1

// Channel is what a point refers to.
type Channel struct {
	Output int
	Slope  int // an input, or Level
}

// Points are places in the domain of a joint process.
type Points struct {
	X    linalg.Matrix // a row for each input, a column for each point
	runs []run
}

// run is the points of one channel from the end of the run before.
type run struct {
	Channel
	end int
}

// NewPoints returns the columns of x as points of one channel.
func NewPoints(x linalg.Matrix, c Channel) Points { return Points{x, []run{{c, x.Cols}}} }

// Columns are points of one channel that still lie in their table.
type Columns struct {
	values  [][]float64
	channel Channel
}

// View returns the named columns of t, or says which column or value is unfit.
func View(t *table.Table, names []string, c Channel) (Columns, error) {
	if err := t.Check(names...); err != nil {
		return Columns{}, err
	}
	values := make([][]float64, len(names))
	for d, name := range names {
		values[d] = t.View(name)
		if i := NotFinite(values[d]); i >= 0 {
			return Columns{}, fmt.Errorf("row %d of column %q is %s, but inputs must be finite: mend it, or leave it out with Complete or Filter",
				i+1, name, Describe(values[d][i]))
		}
	}
	return Columns{values, c}, nil
}

// Load fills x with the points from the given one on.
func (c Columns) Load(x linalg.Matrix, first int) Points {
	for d, values := range c.values {
		copy(x.Row(d), values[first:])
	}
	return NewPoints(x, c.channel)
}

// Read copies all the points of [View].
func Read(t *table.Table, names []string, c Channel) (Points, error) {
	columns, err := View(t, names, c)
	if err != nil {
		return Points{}, err
	}
	return columns.Load(linalg.NewMatrix(len(names), t.Len()), 0), nil
}

// NotFinite returns the position of the first NaN or infinity, or -1.
func NotFinite(values []float64) int {
	if math.Abs(linalg.Sum(values)) <= math.MaxFloat64 { // either would spoil the sum
		return -1
	}
	return slices.IndexFunc(values, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) })
}

// Describe writes a bad value for a message.
func Describe(v float64) string {
	if math.IsNaN(v) {
		return "missing (NaN)"
	}
	return Number(v)
}

// Len returns the number of points.
func (p Points) Len() int { return p.X.Cols }

// runAt returns the position of the run that holds point i.
func (p Points) runAt(i int) int {
	if len(p.runs) == 1 {
		return 0
	}
	return sort.Search(len(p.runs), func(r int) bool { return p.runs[r].end > i })
}

// Channel returns that of point i.
func (p Points) Channel(i int) Channel { return p.runs[p.runAt(i)].Channel }

func (p Points) hasSlopes() bool {
	return slices.ContainsFunc(p.runs, func(r run) bool { return r.Slope != Level })
}

// extend adds count points of a channel to the runs.
func (p *Points) extend(c Channel, count int) {
	switch last := len(p.runs) - 1; {
	case last < 0:
		p.runs = append(p.runs, run{c, count})
	case p.runs[last].Channel == c:
		p.runs[last].end += count
	default:
		p.runs = append(p.runs, run{c, p.runs[last].end + count})
	}
}

// Slice returns a view of points [lo, hi).
func (p Points) Slice(lo, hi int) Points {
	s := Points{X: p.X.Columns(lo, hi)}
	for r := p.runAt(lo); lo < hi; r++ {
		end := min(hi, p.runs[r].end)
		s.extend(p.runs[r].Channel, end-lo)
		lo = end
	}
	return s
}

// Take returns a copy of the given points.
func (p Points) Take(index []int) Points {
	s := Points{X: linalg.NewMatrix(p.X.Rows, len(index))}
	for j, i := range index {
		for d := range p.X.Rows {
			s.X.Set(d, j, p.X.At(d, i))
		}
		s.extend(p.Channel(i), 1)
	}
	return s
}

// Append returns the points of p followed by those of q.
func (p Points) Append(q Points) Points {
	if p.Len() == 0 {
		return q
	}
	s := Points{linalg.NewMatrix(p.X.Rows, p.Len()+q.Len()), slices.Clone(p.runs)}
	s.X.Columns(0, p.Len()).Copy(p.X)
	s.X.Columns(p.Len(), s.Len()).Copy(q.X)
	start := 0
	for _, r := range q.runs {
		s.extend(r.Channel, r.end-start)
		start = r.end
	}
	return s
}

// Of returns the positions of the points of a channel.
func (p Points) Of(c Channel) (positions []int) {
	from := 0
	for _, r := range p.runs {
		if r.Channel == c {
			positions = slices.Grow(positions, r.end-from)
			for i := from; i < r.end; i++ {
				positions = append(positions, i)
			}
		}
		from = r.end
	}
	return positions
}
