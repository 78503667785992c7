package linalg

import (
	"context"
	"fmt"
	"math"
)

// PivotError reports that a matrix is not positive definite.
type PivotError struct {
	Index int     // the first row that the rows before it leave no variance
	Value float64 // what they leave: zero, negative or not finite
}

func (e *PivotError) Error() string {
	return fmt.Sprintf("the matrix is not positive definite: pivot %d is %g", e.Index, e.Value)
}

// Cholesky replaces the symmetric matrix a by the upper triangular U with
// UᵀU = a. If it returns a [*PivotError], or the cause of ctx's end, a is spoilt.
func Cholesky(ctx context.Context, a Matrix) error {
	for i := range a.order() {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		row := a.Row(i)[i:]
		for k := range i {
			AddScaled(row, -a.At(k, i), a.Row(k)[i:])
		}
		if !(row[0] > 0 && row[0] <= math.MaxFloat64) {
			return &PivotError{i, row[0]}
		}
		Affine(row, 1/math.Sqrt(row[0]), row, 0)
	}
	return nil
}

// LogDet returns log det UᵀU.
func LogDet(u Matrix) (sum float64) {
	for i := range u.order() {
		sum += math.Log(u.At(i, i))
	}
	return 2 * sum
}

// SolveUT replaces b by U⁻ᵀb, which whitens its columns. It is faster than [SolveU].
func SolveUT(u, b Matrix) {
	mustMatch(u.order(), b.Rows)
	for i := range b.Rows {
		for k := range i {
			AddScaled(b.Row(i), -u.At(k, i), b.Row(k))
		}
		Affine(b.Row(i), 1/u.At(i, i), b.Row(i), 0)
	}
}

// SolveU replaces b by U⁻¹b.
func SolveU(u, b Matrix) {
	mustMatch(u.order(), b.Rows)
	for i := b.Rows - 1; i >= 0; i-- {
		for k := i + 1; k < b.Rows; k++ {
			AddScaled(b.Row(i), -u.At(i, k), b.Row(k))
		}
		Affine(b.Row(i), 1/u.At(i, i), b.Row(i), 0)
	}
}

// SolveUTVec replaces b by U⁻ᵀb.
func SolveUTVec(u Matrix, b []float64) { SolveUT(u, Wrap(len(b), 1, b)) }

// SolveUVec replaces b by U⁻¹b.
func SolveUVec(u Matrix, b []float64) { SolveU(u, Wrap(len(b), 1, b)) }

// SolveWidth returns how many columns to give [SolveUT] at a time, from each
// thread, when there are any number of them and U has n rows.
func SolveWidth(n int) int { return 192 }

// Whitener sets w to the lower triangular U⁻ᵀ, with zeros above its diagonal.
func Whitener(w, u Matrix) {
	w.Zero()
	for i := range w.order() {
		w.Set(i, i, 1)
	}
	SolveUT(u, w)
}

// Inverse replaces the factor U by the symmetric matrix (UᵀU)⁻¹. If it returns
// the cause of ctx's end, u is spoilt.
func Inverse(ctx context.Context, u Matrix) error {
	w := NewMatrix(u.Rows, u.Cols)
	Whitener(w, u)
	u.Zero()
	AddSymTN(u, 1, w)
	return context.Cause(ctx)
}

// InverseDiagonal sets dst to the diagonal of (UᵀU)⁻¹, in little working memory.
func InverseDiagonal(ctx context.Context, dst []float64, u Matrix) error {
	w := NewMatrix(u.Rows, u.Cols)
	Whitener(w, u)
	ColumnSquares(dst, w)
	return context.Cause(ctx)
}
