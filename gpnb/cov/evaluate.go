package cov

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
	"github.com/gpnb/gpnotes/internal/memory"
)

var level = gram.Channel{Slope: gram.Level}

// At returns k(a, b). The columns of [Kernel.Inputs] come first in each point. It
// panics if the points do not have as many numbers as k needs.
func (k Kernel) At(a, b []float64) float64 {
	names := k.Inputs()
	if len(a) != len(b) || len(a) < max(1, len(names)) {
		panic(fmt.Sprintf("cov.At: the points have %d and %d numbers, but both need the same, at least %d", len(a), len(b), max(1, len(names))))
	}
	for i := 1; len(names) < len(a); i++ {
		if name := fmt.Sprint("x", i); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	bound, err := k.tree().Bind(names)
	if err != nil {
		panic("cov.At: " + err.Error())
	}
	value := linalg.NewMatrix(1, 1)
	point := func(x []float64) gram.Points { return gram.NewPoints(linalg.Wrap(len(x), 1, x), level) }
	_ = gram.Covariance{Kernel: bound}.Cross(context.Background(), value, point(a), point(b)) // fails only if stopped
	return value.At(0, 0)
}

// Gram returns the matrix of k between the rows of x, whose columns are the inputs.
func (k Kernel) Gram(x *table.Table) (*mat.Dense, error) { return k.Cross(x, x) }

// Cross returns the matrix of k between the rows of a, whose columns are the
// inputs, and the rows of b, which has columns of the same names.
func (k Kernel) Cross(a, b *table.Table) (*mat.Dense, error) {
	m, err := k.cross(a, b)
	if err != nil {
		return nil, fmt.Errorf("cov: %w", err)
	}
	return m, nil
}

func (k Kernel) cross(a, b *table.Table) (*mat.Dense, error) {
	if a == nil || b == nil || a.Len() == 0 || b.Len() == 0 {
		return nil, errors.New("a table of points has no rows")
	}
	names, only := k.tree().Columns()
	if !only {
		names = a.Names()
	}
	bound, err := k.tree().Bind(names)
	if err != nil {
		return nil, err
	}
	var points [2]gram.Points
	for i, t := range []*table.Table{a, b} {
		if points[i], err = gram.Read(t, names, level); err != nil {
			return nil, err
		}
	}
	if err := memory.Check(float64(a.Len()) * float64(b.Len())); err != nil {
		return nil, fmt.Errorf("a matrix of %d × %d %w: use fewer rows", a.Len(), b.Len(), err)
	}
	m := linalg.Wrap(a.Len(), b.Len(), make([]float64, a.Len()*b.Len()))
	if err := (gram.Covariance{Kernel: bound}).Cross(progress.Context(), m, points[0], points[1]); err != nil {
		return nil, err
	}
	if at := gram.NotFinite(m.Data); at >= 0 {
		return nil, fmt.Errorf("the kernel gives %g between rows %d and %d", m.Data[at], at/m.Cols+1, at%m.Cols+1)
	}
	return m.Dense(), nil
}
