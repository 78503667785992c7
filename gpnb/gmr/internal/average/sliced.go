package average

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// EM gives a value that many rows share, such as 0 in a count, components of its own. Having most of
// the rows, those describe the other columns best, and so claim rows that are not theirs. A tied column
// therefore also gets mixtures whose components are slices of its values, all with one model of the other
// columns: a line in the rank of the value, with one covariance about it (inverse regression: Li, 1991).

// slicedTeam returns the team of tied column j. Every fold must have some value of it.
func (s *study) slicedTeam(j int) *team {
	t := &team{column: j}
	for _, f := range s.folds {
		t.members = append(t.members, s.sliced(f, j))
	}
	return t
}

func (s *study) sliced(f fold, j int) (components []em.Component) {
	const (
		ridge    = 6    // in columns for each row; the trees are there for a strong dependence
		thinnest = 0.02 // the sd of a slice of one value, which a plot or a search for modes must not step over
	)
	i, rows := s.Columns[j][0], s.seenRows(j, f.rows)
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(f.all.At(i, a), f.all.At(i, b)) })
	x, n := pick(f.all, rows), float64(len(rows))
	values, ranks := slices.Clone(x.Row(i)), x.Row(i)
	for lo, hi := range equalRuns(values) {
		linalg.Fill(ranks[lo:hi], float64(lo+hi)/2/n)
	}
	mean, cov := moments(x)
	added := slices.Repeat([]float64{ridge * float64(len(s.Columns)) / float64(s.X.Cols)}, x.Rows)
	added[i] = 0
	cov = sum(1, cov, 1, s.ridge(added))
	ofAllRanks, slopes := cov.At(i, i)+floor, slices.Clone(cov.Row(i))
	linalg.Affine(slopes, 1/ofAllRanks, slopes, 0)
	lo := 0
	for _, own := range slicesOf(values) {
		rank, rankVariance := stat.PopMeanVariance(ranks[lo:lo+len(own)], nil)
		value, variance := stat.PopMeanVariance(own, nil)
		c := em.Component{Weight: float64(len(own)) / n, Mean: slices.Clone(mean), Cov: cov.Clone()}
		linalg.AddScaled(c.Mean, rank-mean[i], slopes)
		for a, slope := range slopes {
			linalg.AddScaled(c.Cov.Row(a), (rankVariance-ofAllRanks)*slope, slopes)
		}
		together := math.Sqrt(max(0, rankVariance*variance)) // within a slice, the value is a line in its rank
		for a, slope := range slopes {
			c.Cov.Set(a, i, slope*together)
			c.Cov.Set(i, a, slope*together)
		}
		c.Mean[i] = value
		c.Cov.Set(i, i, variance+thinnest*thinnest)
		floored(c.Cov)
		components, lo = append(components, c), lo+len(own)
	}
	return components
}

// slicesOf cuts sorted values into a slice for each common one, and a few for each stretch between those.
func slicesOf(sorted []float64) (all [][]float64) {
	from := 0
	for lo, hi := range equalRuns(sorted) {
		if isCommon(hi-lo, len(sorted)) {
			all, from = append(cutTail(all, sorted[from:lo]), sorted[lo:hi]), hi
		}
	}
	return cutTail(all, sorted[from:])
}

// cutTail appends the values below their mean, and then those of the rest, so that a long tail gets slices of its own.
func cutTail(all [][]float64, sorted []float64) [][]float64 {
	const cuts, leastRows = 2, 3
	if len(sorted) == 0 {
		return all
	}
	for range cuts {
		if i, _ := slices.BinarySearch(sorted, stat.Mean(sorted, nil)); min(i, len(sorted)-i) >= leastRows {
			all, sorted = append(all, sorted[:i]), sorted[i:]
		}
	}
	return append(all, sorted)
}
