package gp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

func isPivot(err error) bool {
	_, ok := errors.AsType[*linalg.PivotError](err)
	return ok
}

// explainPivot says what a failed Cholesky factorisation means to a user.
func explainPivot(err error) error {
	pivot, ok := errors.AsType[*linalg.PivotError](err)
	switch {
	case !ok:
		return err
	case !condition.Finite(pivot.Value):
		return fmt.Errorf("the kernel is not finite at row %d: check its parameters and the size of the inputs", pivot.Index+1)
	}
	return fmt.Errorf("the kernel's matrix is not positive semi-definite from row %d on: "+
		"it is no covariance function, or the inputs span so many periods that their digits run out", pivot.Index+1)
}

// twins calls visit on pairs of the given rows that observe the same thing at the
// same point, once for each row after the first of its kind.
func (d *data) twins(rows []int, visit func(i, j int)) {
	x := d.points.X
	compare := func(i, j int) int {
		for input := range x.Rows {
			if c := cmp.Compare(x.At(input, i), x.At(input, j)); c != 0 {
				return c
			}
		}
		a, b := d.points.Channel(i), d.points.Channel(j)
		return cmp.Or(a.Output-b.Output, a.Slope-b.Slope)
	}
	slices.SortFunc(rows, func(i, j int) int { return cmp.Or(compare(i, j), cmp.Compare(d.y[i], d.y[j]), i-j) })
	for at := 1; at < len(rows); at++ {
		if i, j := rows[at-1], rows[at]; compare(i, j) == 0 {
			visit(min(i, j), max(i, j))
		}
	}
}

// exactRows returns the rows without noise.
func (d *data) exactRows(m *model) (rows []int) {
	for i, v := range d.noise(make([]float64, d.len()), m) {
		if v == 0 {
			rows = append(rows, i)
		}
	}
	return rows
}

// contradiction reports exact observations that no function can pass through.
func contradiction(m *model, d *data) (err error) {
	d.twins(d.exactRows(m), func(i, j int) {
		if a, b := d.y[i], d.y[j]; err == nil && math.Abs(a-b) > 1e-12*max(math.Abs(a), math.Abs(b)) {
			err = fmt.Errorf("rows %d and %d have the same inputs but the values %g and %g, which cannot both be exact: state their noise with NoiseSD",
				i+1, j+1, a, b)
		}
	})
	return err
}

// checkKernel tries a user's kernel on some of the points, without the noise,
// which could hide that it is no covariance function.
func checkKernel(ctx context.Context, c gram.Covariance, all gram.Points) error {
	if c.Kernel.Trusted() {
		return nil
	}
	rows := slices.Sorted(slices.Values(scatter(all.Len(), 64, 0)))
	points, k := all.Take(rows), linalg.NewMatrix(len(rows), len(rows))
	if err := c.Cross(ctx, k, points, points); err != nil {
		return err
	}
	for i := range rows {
		if j := gram.NotFinite(k.Row(i)); j >= 0 {
			return fmt.Errorf("the kernel gives %g between rows %d and %d", k.At(i, j), rows[i]+1, rows[j]+1)
		}
		for j := range i {
			if a, b := k.At(j, i), k.At(i, j); math.Abs(a-b) > 1e-8*math.Sqrt(math.Abs(k.At(i, i)*k.At(j, j))) {
				return fmt.Errorf("the kernel is not symmetric: it gives %g between rows %d and %d, and %g the other way", a, rows[j]+1, rows[i]+1, b)
			}
		}
	}
	for i := range rows {
		k.Row(i)[i] += 1e-6*math.Abs(k.At(i, i)) + 1e-300
	}
	err := linalg.Cholesky(ctx, k)
	if pivot, ok := errors.AsType[*linalg.PivotError](err); ok {
		pivot.Index = rows[pivot.Index]
	}
	return explainPivot(err)
}

// jitterNote says what jitter was added, and what harm it did.
func (e *exact) jitterNote(d *data) string {
	worst, size := 0.0, 0.0
	for i, alpha := range e.weights() {
		worst, size = max(worst, math.Abs(e.jitter*e.prior[i]*alpha)), max(size, math.Abs(d.residual[i]))
	}
	note := fmt.Sprintf("Some observations all but determine others, so jitter of %g of each variance (at most %.3g) was added.",
		e.jitter, e.jitter*slices.Max(e.prior))
	if worst > 1e-4*size {
		note += fmt.Sprintf(" The mean misses them by up to %.3g, since the kernel cannot pass through them all: state noise with NoiseSD, or use a shorter length scale.", worst)
	}
	return note
}
