package average

import (
	"iter"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// A column is tied if many rows share one value of it. That value has a probability and no density, so
// the likelihood would go to the team with the thinnest spike on it, however wrong about the other rows.
// To predict it, teams are not widened, and are weighed by distances instead:
// the ranked probability score (Gneiting and Raftery, 2007), and the squared error.

// isCommon reports whether a value that occurs count times among n makes a column tied.
func isCommon(count, n int) bool { return count > 1+n/5 }

// isTied reports whether column j is tied in the hidden rows.
func (s *study) isTied(j int) bool {
	if len(s.Columns[j]) > 1 {
		return false
	}
	values := condition.Take(s.X.Row(s.Columns[j][0]), s.seenRows(j, condition.Rest(s.hidden, nil)))
	slices.Sort(values)
	for lo, hi := range equalRuns(values) {
		if isCommon(hi-lo, len(values)) {
			return true
		}
	}
	return false
}

// equalRuns yields the bounds of each run of equal values.
func equalRuns(sorted []float64) iter.Seq2[int, int] {
	return condition.Runs(len(sorted), func(i int) float64 { return sorted[i] })
}

// A spread is the whole of a forecast of a tied column, with a row for each component.
type spread struct {
	gate, residual linalg.Matrix
	sharpness      linalg.Matrix // 1/σ
}

// distances is how many points on each side of a true value stand for the integral in its score.
const distances = 3

// misses fills a row of dst for each distance above and below the true values, with the probability that was put
// beyond it, and the last with the residuals. The squares add up to the score, in which scale is the unit of error.
func (f *forecast) misses(dst linalg.Matrix, scale float64) {
	const (
		reach    = 1.2   // the mean of the distances, which are exponential quantiles
		squared  = 0.4   // the weight of the squared error
		logistic = 1.702 // 1/(1 + exp(−1.702 z)) is within 0.01 of Φ(z)
	)
	var scratch linalg.Scratch
	defer scratch.Release()
	odds := scratch.Vector(dst.Cols)
	dst.Zero()
	for a := range 2 * distances {
		tail, side, beyond := (float64(a/2)+0.5)/distances, float64(1-2*(a%2)), dst.Row(a)
		for k := range f.spread.gate.Rows {
			linalg.Affine(odds, side, f.spread.residual.Row(k), -math.Log(tail)*reach*scale)
			linalg.Product(odds, odds, f.spread.sharpness.Row(k))
			linalg.ScaledExp(odds, 1, logistic, odds)
			linalg.Affine(odds, 1, odds, 1)
			linalg.Quotient(odds, f.spread.gate.Row(k), odds)
			linalg.AddScaled(beyond, math.Sqrt(reach/tail/distances), odds)
		}
	}
	linalg.Affine(dst.Row(2*distances), math.Sqrt(squared)/scale, f.residual, 0)
	for a := range dst.Rows {
		linalg.Product(dst.Row(a), dst.Row(a), f.seen)
	}
}

// stackByDistance is [stack] for a tied column. The misses of an average are the average
// of the teams' misses, so its score is a quadratic form in the weights.
func stackByDistance(forecasts []*forecast) []float64 {
	const steps, priorRows = 50, 0.1
	var scratch linalg.Scratch
	defer scratch.Release()
	count, n, least := len(forecasts), len(forecasts[0].seen), math.Inf(1)
	for _, f := range forecasts {
		least = min(least, f.meanSquare(f.residual))
	}
	misses, form := scratch.Matrix(count, (2*distances+1)*n), linalg.NewMatrix(count, count)
	for i, f := range forecasts {
		f.misses(linalg.Wrap(2*distances+1, n, misses.Row(i)), math.Sqrt(least+floor))
	}
	linalg.AddSymNT(form, 1, misses)
	floored(form).Mirror()
	weights, slopes, rows := slices.Repeat([]float64{1 / float64(count)}, count), make([]float64, count), linalg.Sum(forecasts[0].seen)
	for range steps { // exponentiated gradient descent on the logarithm of the score
		clear(slopes)
		linalg.AddMulVec(slopes, 1, form, weights)
		score := linalg.Dot(slopes, weights)
		for i, w := range weights {
			weights[i] = priorRows + rows*w*math.Exp(2*(1-max(0, slopes[i])/score)) // a wild miss that offsets the others' earns no leap
		}
		linalg.Affine(weights, 1/linalg.Sum(weights), weights, 0)
	}
	return weights
}
