package gmr

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// floor returns what each step adds to the variances of z.
func (f *frame) floor(s *settings) ([]float64, error) {
	floor := make([]float64, f.project.Rows)
	if s.relative {
		linalg.Fill(floor, s.floor[0])
		return floor, nil
	}
	if s.floor == nil {
		for i := range floor { // never more than a hundredth of the spread of the ordinary values
			floor[i] = max(leastDefaultFloor, min(defaultFloor, math.Pow(f.data.Bulk(i)/100, 2)))
		}
		return floor, nil
	}
	if len(s.floor) != 1 && len(s.floor) != len(f.names) {
		return nil, fmt.Errorf("gmr: Floor has %d variances for the %d columns %s; give one for all, or one each",
			len(s.floor), len(f.names), condition.List(f.names))
	}
	for i := range floor {
		for j, c := range f.columns {
			a := f.project.At(i, j) / c.scale
			floor[i] += a * a * s.floor[j%len(s.floor)]
		}
	}
	return floor, nil
}

// flat reports whether a component's variance in variable i is mostly the floor.
func (f *fitted) flat(c em.Component, i int) bool { return c.Cov.At(i, i) < 2*f.floor[i] }

// atFloor returns the columns in which some component is flat.
func (f *fitted) atFloor() (names []string) {
	for i := range f.floor {
		j := slices.Index(f.project.Row(i), 1)
		if j >= 0 && slices.ContainsFunc(f.state.Components, func(c em.Component) bool { return f.flat(c, i) }) {
			names = append(names, f.names[j])
		}
	}
	return names
}

// ridge returns a higher floor if the fit needs one, or else nil.
//
// Where rows repeat values, as recipes do, a full covariance on few rows can fit
// them almost exactly, and its steep slopes then predict new rows wildly. The
// ridge is a share of what the components leave unexplained in each variable, so
// it does not blur exact relations or tight clusters.
func (f *fitted) ridge() []float64 {
	const (
		plenty      = 5    // rows for each parameter
		pooledShare = 0.03 // of the variance under the pooled covariance
		mostTypical = 2    // times the median component's, as one wide component inflates the pool
	)
	d, components := f.data.Dim(), f.state.Components
	if f.problem.Shape != em.Full || f.data.Len() >= plenty*f.parameterCount() {
		return nil
	}
	pool, own := linalg.NewMatrix(d, d), make([][]float64, len(components))
	for k, c := range components {
		for i := range d {
			linalg.AddScaled(pool.Row(i)[i:], c.Weight, c.Cov.Row(i)[i:])
		}
		own[k] = unexplained(c.Cov)
	}
	floor, needed := slices.Clone(f.floor), false
	for i, pooled := range unexplained(pool) {
		var variances, weights []float64
		for k, c := range components {
			if !f.flat(c, i) {
				variances, weights = append(variances, own[k][i]), append(weights, c.Weight)
			}
		}
		if len(variances) > 0 {
			stat.SortWeighted(variances, weights)
			floor[i] = max(floor[i], min(pooledShare*pooled, mostTypical*stat.Quantile(0.5, stat.Empirical, variances, weights)))
		}
		needed = needed || len(variances) < len(components) && floor[i] > 10*f.floor[i]
	}
	if !needed {
		return nil
	}
	return floor
}

// unexplained returns each variable's variance given all the others: zeros if cov, an upper triangle, is singular.
func unexplained(cov linalg.Matrix) []float64 {
	ctx, root, variances := context.Background(), cov.Clone(), make([]float64, cov.Rows)
	if linalg.Cholesky(ctx, root) == nil && linalg.InverseDiagonal(ctx, variances, root) == nil {
		for i, precision := range variances {
			variances[i] = 1 / precision
		}
	}
	return variances
}
