package em

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// kMeans labels the rows by the nearest of k centres, seeded by k-means++. A
// careful start tries several rows for each seed and then moves the centres;
// the others are left rough, so that restarts differ.
func kMeans(x linalg.Matrix, k int, careful bool, rng *rand.Rand) []int {
	trials, moves := 1, 1
	if careful {
		trials, moves = 2+int(math.Log(float64(k))), 10
	}
	c := clustering{x: x, ones: make([]float64, x.Rows), labels: make([]int, x.Cols),
		nearest: make([]float64, x.Cols), distance: make([]float64, x.Cols)}
	linalg.Fill(c.ones, 1)
	centres := linalg.NewMatrix(k, x.Rows)
	linalg.Fill(c.nearest, math.Inf(1))
	x.Col(centres.Row(0), rng.IntN(x.Cols))
	c.offer(0, centres.Row(0))
	for i := 1; i < k; i++ {
		c.seed(centres.Row(i), trials, rng)
		c.offer(i, centres.Row(i))
	}
	for range moves {
		before := linalg.Sum(c.nearest)
		c.move(centres)
		if linalg.Sum(c.nearest) >= 0.999*before {
			break
		}
	}
	return c.labels
}

type clustering struct {
	x        linalg.Matrix
	ones     []float64
	labels   []int
	nearest  []float64 // each row's squared distance to its centre
	distance []float64
}

// offer gives a centre the rows that are nearer to it than to their own. Rows of
// discrete columns are often exactly between two centres, and rounding must not decide.
func (c *clustering) offer(label int, centre []float64) {
	linalg.SquaredDistances(c.distance, c.x, centre, c.ones)
	for j, d := range c.distance {
		if d*(1+1e-7) < c.nearest[j] {
			c.nearest[j], c.labels[j] = d, label
		}
	}
}

// seed sets centre to the best of some rows, each drawn in proportion to its squared distance.
func (c *clustering) seed(centre []float64, trials int, rng *rand.Rand) {
	total, least, best := linalg.Sum(c.nearest), math.Inf(1), 0
	for range trials {
		row, left := 0, rng.Float64()*total
		for ; row < len(c.nearest)-1 && left >= c.nearest[row]; row++ {
			left -= c.nearest[row]
		}
		linalg.SquaredDistances(c.distance, c.x, c.x.Col(centre, row), c.ones)
		sum := 0.0
		for j, d := range c.distance {
			sum += min(d, c.nearest[j])
		}
		if sum*(1+1e-7) < least {
			least, best = sum, row
		}
	}
	c.x.Col(centre, best)
}

// move is one step of Lloyd's algorithm.
func (c *clustering) move(centres linalg.Matrix) {
	sizes := make([]float64, centres.Rows)
	for _, label := range c.labels {
		sizes[label]++
	}
	sums := make([]float64, centres.Rows)
	for i := range c.x.Rows {
		clear(sums)
		for j, v := range c.x.Row(i) {
			sums[c.labels[j]] += v
		}
		for label, size := range sizes {
			if size > 0 {
				centres.Set(label, i, sums[label]/size)
			}
		}
	}
	linalg.Fill(c.nearest, math.Inf(1))
	for label := range centres.Rows {
		c.offer(label, centres.Row(label))
	}
}

// distinct returns the first of each set of labellings that make the same k groups.
func distinct(labellings [][]int, k int) (different [][]int) {
	for _, labels := range labellings {
		if !slices.ContainsFunc(different, func(other []int) bool { return settles(labels, other, k) && settles(other, labels, k) }) {
			different = append(different, labels)
		}
	}
	return different
}

// settles reports whether rows that share a label in a also do in b.
func settles(a, b []int, k int) bool {
	meaning := make([]int, k) // one more than the label in b, once it is known
	for row, label := range a {
		if meaning[label] = cmp.Or(meaning[label], b[row]+1); meaning[label] != b[row]+1 {
			return false
		}
	}
	return true
}
