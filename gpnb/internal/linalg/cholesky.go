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
	n := a.order()
	a.checked()
	for top, end := 0, 0; top < n; top = end {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if end = n; n-top > blockDepth {
			end = top + panelHeight(n-top)
		}
		if err := factorStrips(&a, top, end); err != nil {
			return err
		}
		if end < n {
			panel := a.Slice(top, end, end, n)
			solveBlock(a.Slice(top, end, top, end), panel)
			AddSymTN(a.Slice(end, n, end, n), -1, panel)
		}
	}
	return nil
}

// panelHeight returns how many of n rows to eliminate at a time. Tall panels pass
// over the rest less often, but leave more work to the corner, which has one thread.
func panelHeight(n int) int { return min(blockDepth, roundUp(n/6+1, 24)) }

// factorStrips is [Cholesky] for rows and columns [first, n) of a, which stay in the cache.
func factorStrips(a *Matrix, first, n int) error {
	for top, end := first, 0; top < n; top = end {
		end = top + stripHeight(n-top)
		if top > first {
			above := a.from(first, top)
			multiplyKernel(end-top, n-top, top-first, -1, above, 1, a.Stride, above, a.Stride, a.from(top, top), a.Stride)
		}
		for i := top; i < end; i++ {
			row := a.from(i, i)[:end-i]
			pivot := row[0]
			if !(pivot > 0 && pivot <= math.MaxFloat64) {
				return &PivotError{i, pivot}
			}
			root := math.Sqrt(pivot)
			if row[0] = root; len(row) > 1 {
				standardizeGo(row[1:], row[1:], 0, 1/root)
			}
			for j := 1; j < len(row); j++ {
				addScaledGo(a.from(i+j, i+j), row[j:], -row[j])
			}
		}
		if end < n {
			substituteKernel(end-top, n-end, a.from(top, top), a.Stride, a.from(top, end), a.Stride)
		}
	}
	return nil
}

// LogDet returns log det UᵀU.
func LogDet(u Matrix) float64 {
	// One logarithm serves as many pivots as can be multiplied without leaving the range.
	const small, large = 0x1p-400, 0x1p400
	sum, product := 0.0, 1.0
	for i := range u.order() {
		if product *= u.At(i, i); product < small || product > large {
			sum, product = sum+math.Log(product), 1
		}
	}
	return 2 * (sum + math.Log(product))
}
