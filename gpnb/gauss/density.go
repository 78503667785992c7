package gauss

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// LogDensity returns the logarithm of the density at each row of x, which needs
// a column for every variable. A distribution whose covariance is singular has
// no density, and the error names a variable to leave out.
func (n *Normal) LogDensity(x *table.Table) ([]float64, error) {
	if x == nil {
		return nil, errors.New("gauss: the table is nil")
	}
	if err := x.Check(n.names...); err != nil {
		return nil, fmt.Errorf("gauss: %w", err)
	}
	if fixed := condition.Rest(len(n.names), n.root().Free); len(fixed) > 0 {
		return nil, fmt.Errorf("gauss: there is no density, because %q is constant or the other variables determine it; "+
			"take the Marginal without it", n.names[fixed[0]])
	}
	u, w := n.cov.Clone(), linalg.NewMatrix(len(n.names), len(n.names))
	if err := linalg.Cholesky(context.Background(), u); err != nil {
		return nil, fmt.Errorf("gauss: there is no density: %w", err)
	}
	linalg.Whitener(w, u)
	points := linalg.NewMatrix(len(n.names), x.Len())
	for i, name := range n.names {
		for row, v := range x.View(name) {
			if !condition.Finite(v) {
				return nil, fmt.Errorf("gauss: %q is %v in row %d; "+
					"drop that row, or take the Marginal of the other variables", name, v, row+1)
			}
			points.Set(i, row, v)
		}
	}
	log := make([]float64, x.Len())
	if len(log) > 0 {
		linalg.LogGaussian(log, points, n.mean, w, condition.LogPeak(u))
	}
	return log, nil
}

// Density is the exponential of [Normal.LogDensity].
func (n *Normal) Density(x *table.Table) ([]float64, error) {
	density, err := n.LogDensity(x)
	for i, log := range density {
		density[i] = math.Exp(log)
	}
	return density, err
}
