package em

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// blockSize is how many rows pass through a step at a time, so that they stay in the cache.
const blockSize = 256

// Data is the rows to be fitted, arranged for the steps.
type Data struct {
	raw    linalg.Matrix // variables × rows, as given
	x      linalg.Matrix // the same with rows of like gaps together, and 0 in the gaps
	order  []int         // the row of raw for each of x, or nil if there are no gaps
	blocks []block

	observed []float64 // the share of each row that is not missing, or nil if all is
	distinct []float64 // one over the number of copies of each row, or nil if none is repeated

	coarse []bool               // whether each variable takes only a few values
	levels []func() levels      // of each variable, found when first needed
	turned func() linalg.Matrix // x by rising kurtosis, likewise

	partitions sync.Map // the labels of each start, which every shape of covariance shares
}

// Pattern is some rows that lack the same variables.
type Pattern struct {
	Rows    []int
	Missing []int
}

// A block is a run of rows, either all complete or all with gaps.
type block struct {
	lo, hi int
	gaps   []gap
	area   int // the numbers in the covariances of all its gaps
}

// A gap is the variables missing from rows [lo, hi) of a block.
type gap struct {
	lo, hi  int
	missing []int
	at      int // where its covariance begins in the block's area
}

// NewData keeps x, whose rows are standardised variables with NaN for what is missing.
func NewData(x linalg.Matrix) *Data {
	d := &Data{raw: x, x: x}
	columns := make([][]float64, x.Rows)
	for i := range columns {
		columns[i] = x.Row(i)
	}
	complete := x.Cols
	if patterns := Patterns(columns); patterns != nil {
		complete = d.arrange(patterns)
	}
	for lo := 0; lo < complete; lo += blockSize {
		d.blocks = append(d.blocks, block{lo: lo, hi: min(lo+blockSize, complete)})
	}
	d.countCopies()
	d.turned = sync.OnceValue(func() linalg.Matrix { return byKurtosis(d.x) })
	for _, c := range columns {
		d.coarse = append(d.coarse, isCoarse(c))
		d.levels = append(d.levels, sync.OnceValue(func() levels { return levelsOf(c) }))
	}
	return d
}

// Patterns groups rows by the columns in which they have NaN, fewest first. It
// returns nil if there is no NaN.
func Patterns(columns [][]float64) []Pattern {
	if !slices.ContainsFunc(columns, func(c []float64) bool { return math.IsNaN(linalg.Dot(c, c)) }) {
		return nil
	}
	var patterns []Pattern
	index, key := map[string]int{}, make([]byte, len(columns))
	for row := range columns[0] {
		for i, c := range columns {
			if key[i] = 0; math.IsNaN(c[row]) {
				key[i] = 1
			}
		}
		p, ok := index[string(key)]
		if !ok {
			p, index[string(key)] = len(patterns), len(patterns)
			patterns = append(patterns, Pattern{})
			for i, missing := range key {
				if missing == 1 {
					patterns[p].Missing = append(patterns[p].Missing, i)
				}
			}
		}
		patterns[p].Rows = append(patterns[p].Rows, row)
	}
	slices.SortStableFunc(patterns, func(a, b Pattern) int { return cmp.Compare(len(a.Missing), len(b.Missing)) })
	return patterns
}

// arrange sorts the rows by pattern, makes the blocks that have gaps, and returns how many rows have none.
func (d *Data) arrange(patterns []Pattern) (complete int) {
	d.x = linalg.NewMatrix(d.raw.Rows, d.raw.Cols)
	for _, p := range patterns {
		for n, row := range p.Rows {
			at := len(d.order)
			d.order = append(d.order, row)
			d.observed = append(d.observed, 1-float64(len(p.Missing))/float64(d.x.Rows))
			for i := range d.x.Rows {
				if v := d.raw.At(i, row); !math.IsNaN(v) {
					d.x.Set(i, at, v)
				}
			}
			if len(p.Missing) == 0 {
				complete++
			} else {
				d.addToBlock(at, p.Missing, n == 0)
			}
		}
	}
	return complete
}

func (d *Data) addToBlock(at int, missing []int, newPattern bool) {
	const mostArea = 1 << 14
	if n := len(d.blocks); n == 0 || at-d.blocks[n-1].lo == blockSize || newPattern && d.blocks[n-1].area > mostArea {
		d.blocks, newPattern = append(d.blocks, block{lo: at}), true
	}
	b := &d.blocks[len(d.blocks)-1]
	if newPattern {
		b.gaps = append(b.gaps, gap{lo: at - b.lo, missing: missing, at: b.area})
		b.area += len(missing) * len(missing)
	}
	b.hi = at + 1
	b.gaps[len(b.gaps)-1].hi = b.hi - b.lo
}

func (d *Data) countCopies() {
	hashes := make([]uint64, d.x.Cols)
	for i := range d.x.Rows {
		for j, v := range d.x.Row(i) {
			h := (hashes[j] ^ math.Float64bits(v)) * 0x9e3779b97f4a7c15
			hashes[j] = h ^ h>>29
		}
	}
	copies := make(map[uint64]int32, len(hashes))
	for _, h := range hashes {
		copies[h]++
	}
	if len(copies) < len(hashes) {
		d.distinct = make([]float64, len(hashes))
		for j, h := range hashes {
			d.distinct[j] = 1 / float64(copies[h])
		}
	}
}

// Len returns the number of rows.
func (d *Data) Len() int { return d.x.Cols }

// Dim returns the number of variables.
func (d *Data) Dim() int { return d.x.Rows }

// HasGaps reports whether any value is missing.
func (d *Data) HasGaps() bool { return d.order != nil }

// Distinct returns the number of different rows.
func (d *Data) Distinct() int {
	if d.distinct == nil {
		return d.Len()
	}
	return int(math.Round(linalg.Sum(d.distinct)))
}

// Arranged puts one label for each row, as given to [NewData], into the order of the steps.
func (d *Data) Arranged(labels []int) []int {
	if d.order == nil {
		return labels
	}
	return condition.Take(labels, d.order)
}

// sample returns n of the rows, chosen at random.
func (d *Data) sample(n int, rng *rand.Rand) *Data {
	rows := rng.Perm(d.Len())[:n]
	x := linalg.NewMatrix(d.Dim(), n)
	for i := range x.Rows {
		copy(x.Row(i), condition.Take(d.raw.Row(i), rows))
	}
	return NewData(x)
}
