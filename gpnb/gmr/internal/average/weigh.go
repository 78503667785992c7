package average

import (
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// leastDensity is added to every density, so that one stray row cannot decide the weights.
const leastDensity = 1e-3

// A verdict is how the teams are to be averaged for one column.
type verdict struct {
	teams             []*team
	weights, widening []float64
	shares            []float64 // the weights if only the shared teams take part

	error, linearError, sharedError float64
}

// weigh widens each team to suit its own errors, weighs the teams, and then widens their average.
// The first of the teams are the shared ones.
func weigh(teams []*team, shared, column int) verdict {
	v, first := verdict{teams: teams, linearError: math.Inf(1), sharedError: math.Inf(1)}, teams[0].forecasts[column]
	forecasts, densities := make([]*forecast, len(teams)), make([][]float64, len(teams))
	for i, t := range teams {
		f := t.forecasts[column]
		v.widening = append(v.widening, first.bestWidening(2, f.densities))
		forecasts[i], densities[i] = f, f.densities(v.widening[i])
		if own := first.meanSquare(f.residual); t.size == 1 {
			v.linearError, v.sharedError = min(v.linearError, own), min(v.sharedError, own)
		} else if t.size > 1 {
			v.sharedError = min(v.sharedError, own)
		}
	}
	if v.shares = stack(densities[:shared], first.seen); first.spread != nil {
		v.weights = prune(stackByDistance(forecasts))
	} else {
		v.weights = prune(stack(densities, first.seen))
	}
	residual := make([]float64, len(first.seen))
	for i, t := range teams {
		linalg.AddScaled(residual, v.weights[i], t.forecasts[column].residual)
	}
	v.error = first.meanSquare(residual)
	together := first.bestWidening(math.Pow(2, 0.25), func(widening float64) []float64 {
		density := make([]float64, len(first.seen))
		for i, t := range teams {
			if v.weights[i] > 0 {
				linalg.AddScaled(density, v.weights[i], t.forecasts[column].densities(widening*v.widening[i]))
			}
		}
		return density
	})
	linalg.Affine(v.widening, together, v.widening, 0)
	return v
}

// bestWidening returns the power of step, from −4 to 4, that makes the true values most likely, under a prior that prefers 1.
// It is 1 for a label or a tied column, whose values have no density.
func (f *forecast) bestWidening(step float64, densities func(widening float64) []float64) float64 {
	best, top := 1.0, math.Inf(-1)
	for power := -4.0; power <= 4 && !f.label && f.spread == nil; power++ {
		log := power * math.Log(step)
		if score := f.score(densities(math.Exp(log))) - log*log; score > top {
			best, top = math.Exp(log), score
		}
	}
	return best
}

// score returns the log likelihood of the true values. It overwrites their densities.
func (f *forecast) score(densities []float64) float64 {
	linalg.Affine(densities, 1, densities, leastDensity)
	linalg.Log(densities, densities)
	return linalg.Dot(densities, f.seen)
}

func (f *forecast) meanSquare(residual []float64) float64 {
	kept := slices.Clone(residual)
	linalg.Product(kept, kept, f.seen)
	return linalg.Dot(kept, kept) / max(1, linalg.Sum(f.seen))
}

// stack returns the weights under which the teams' average makes the true values most likely, by EM under a weak Dirichlet prior.
func stack(densities [][]float64, seen []float64) []float64 {
	const steps, priorRows = 30, 0.3
	weights, total := slices.Repeat([]float64{1 / float64(len(densities))}, len(densities)), make([]float64, len(seen))
	for range steps {
		linalg.Fill(total, leastDensity)
		for i, w := range weights {
			linalg.AddScaled(total, w, densities[i])
		}
		linalg.Quotient(total, seen, total)
		for i, w := range weights {
			weights[i] = priorRows + w*linalg.Dot(densities[i], total)
		}
		linalg.Affine(weights, 1/linalg.Sum(weights), weights, 0)
	}
	return weights
}

// prune gives the lightest teams no weight. A team that is sometimes wildly wrong would spoil the mean even so.
func prune(weights []float64) []float64 {
	const least = 0.04
	for i, w := range weights {
		if w < least {
			weights[i] = 0
		}
	}
	linalg.Affine(weights, 1/linalg.Sum(weights), weights, 0)
	return weights
}

// needsRidge reports whether a column's trees get a ridge. They do unless least squares plainly
// beats ridge regression, as it does on spectra, whose faintest directions carry the signal.
func needsRidge(shared []*team, column int) bool {
	plain, ridged := shared[0].forecasts[column], shared[2].forecasts[column]
	return !(plain.meanSquare(plain.residual) < 0.7*plain.meanSquare(ridged.residual))
}
