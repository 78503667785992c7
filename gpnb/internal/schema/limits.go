package schema

import (
	"math"
	"regexp"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// percentName matches the heading of a percentage.
var percentName = regexp.MustCompile(`(?i)[%％]|per ?cent|prozent|\bpct\b|_pct`)

// Limits returns where a column's values show that they stop: at 0 below, and at
// 1 or 100 above. An end at which they show nothing is infinite.
//
// Values stop at a limit if several lie on it, or if enough of them come near it
// and none passes. Most measured things stop at 0, so within an sd is near. Few
// stop at 100, so there the highest values must crowd against it, or the heading must
// call them percentages while some lie nearer to it than to 0.
func Limits(name string, values []float64) (lower, upper float64) {
	const enough = 10
	lower, upper = math.Inf(-1), math.Inf(1)
	v := sorted(values)
	n := len(v)
	if n < 3 || v[0] < 0 || v[0] == v[n-1] {
		return lower, upper
	}
	if percentName.MatchString(name) && v[n-1] > 50 && v[n-1] <= 100 {
		return 0, 100
	}
	if v[1] == 0 || n >= enough && v[0] < stat.StdDev(v, nil) {
		lower = 0
	}
	for _, whole := range []float64{1, 100} {
		if v[n-1] <= whole && (v[n-2] == whole || n >= enough && crowds(v, whole)) {
			return 0, whole
		}
	}
	return lower, upper
}

// crowds reports whether the highest few of some sorted values are much nearer to a limit than to the upper quartile of
// those above 0. The very highest has no say: in a long tail it is far from the rest, and may be near any number by chance.
func crowds(sorted []float64, limit float64) bool {
	n := len(sorted)
	positive := n - sort.Search(n, func(i int) bool { return sorted[i] > 0 })
	high, quartile := sorted[n-1-max(1, n/40)], sorted[n-1-max(5, positive/4)]
	return 2.5*(limit-high) < high-quartile
}
