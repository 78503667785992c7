package linalg

import (
	"context"

	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
)

// setIdentity gives m ones on its diagonal and zeros elsewhere.
func (m Matrix) setIdentity() {
	m.Zero()
	for i := range min(m.Rows, m.Cols) {
		m.Set(i, i, 1)
	}
}

// Whitener sets w to the lower triangular U⁻ᵀ, with zeros above its diagonal.
func Whitener(w, u Matrix) {
	mustMatch(w.order(), u.order())
	w.setIdentity()
	SolveUT(u, w)
}

// Inverse sets dst, which may be u itself, to the symmetric matrix (UᵀU)⁻¹. If it
// returns the cause of ctx's end, dst is spoilt.
//
// The inverse is ZᵀZ, where UᵀZ = I. Z is found a panel of rows at a time, its
// unfinished rows waiting below the diagonal. Each panel uses up its rows of U,
// which makes room above the diagonal for its share of the product.
func Inverse(ctx context.Context, dst, u Matrix) error {
	n := u.order()
	mustMatch(dst.order(), n)
	height := panelHeight(n)
	var s Scratch
	defer s.Release()
	room := s.Matrix(height, n)
	for top := 0; top < n; top += height {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		end := min(n, top+height)
		z := room.Slice(0, end-top, 0, end)
		parallel.Blocks(end, height, height*height, func(lo, hi int) {
			if lo < top {
				z.Columns(lo, hi).Copy(dst.Slice(top, end, lo, hi))
			} else {
				z.Columns(lo, hi).setIdentity()
			}
			solveStrips(u.Slice(top, end, top, end), z.Columns(lo, hi))
		})

		rest := newProduct(dst.Slice(end, n, 0, end), -1, u.Slice(top, end, end, n).t(), z.n())
		share := newProduct(dst.Slice(0, end, 0, end), 1, z.t(), z.n())
		rest.corner, share.corner, share.upper = top, top, true
		rest.add()
		share.add()
	}
	return nil
}

// InverseDiagonal sets dst to the diagonal of (UᵀU)⁻¹, in little working memory.
func InverseDiagonal(ctx context.Context, dst []float64, u Matrix) error {
	n := u.order()
	mustMatch(len(dst), n)
	width := panelHeight(n)
	return parallel.Try(ctx, (n+width-1)/width, n*n*width/3, func(block int) error {
		var s Scratch
		defer s.Release()
		first := block * width
		z := s.Matrix(n-first, min(width, n-first)) // columns of U⁻ᵀ, without the zeros on top
		z.setIdentity()
		SolveUT(u.Slice(first, n, first, n), z)
		ColumnSquares(dst[first:first+z.Cols], z)
		return nil
	})
}
