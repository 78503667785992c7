package linalg

import "github.com/gpnb/gpnotes/gpnb/internal/parallel"

// SolveUT replaces b by U⁻ᵀb, which whitens its columns. It is faster than [SolveU].
func SolveUT(u, b Matrix) {
	n := u.order()
	mustMatch(n, b.Rows)
	u.checked()
	b.checked()
	for top := 0; top < n && b.Cols > 0; top += blockDepth {
		end := min(n, top+blockDepth)
		solved := b.Slice(top, end, 0, b.Cols)
		solveBlock(u.Slice(top, end, top, end), solved)
		if end < n {
			AddMulTN(b.Slice(end, n, 0, b.Cols), -1, u.Slice(top, end, end, n), solved)
		}
	}
}

// solveBlock is [SolveUT] for at most blockDepth rows.
func solveBlock(u, b Matrix) {
	const tiles = 4
	width := tiles * active.tileCols
	if !parallel.Worthwhile(b.Cols, u.Rows*u.Rows) {
		for j := 0; j < b.Cols; j += width {
			solveStrips(u, b.Columns(j, min(b.Cols, j+width)))
		}
		return
	}
	parallel.Blocks(b.Cols, width, u.Rows*u.Rows, func(lo, hi int) { solveStrips(u, b.Columns(lo, hi)) })
}

func solveStrips(u, b Matrix) {
	for i, height := 0, 0; i < b.Rows; i += height {
		height = stripHeight(b.Rows - i)
		if i > 0 {
			multiplyKernel(height, b.Cols, i, -1, u.from(0, i), 1, u.Stride, b.Data, b.Stride, b.from(i, 0), b.Stride)
		}
		substituteKernel(height, b.Cols, u.from(i, i), u.Stride, b.from(i, 0), b.Stride)
	}
}

// SolveU replaces b by U⁻¹b.
func SolveU(u, b Matrix) {
	n := u.order()
	mustMatch(n, b.Rows)
	if n == 1 {
		Standardize(b.Row(0), b.Row(0), 0, 1/u.At(0, 0))
	}
	if n <= 1 {
		return
	}
	half := n / 2
	top, bottom := b.Slice(0, half, 0, b.Cols), b.Slice(half, n, 0, b.Cols)
	SolveU(u.Slice(half, n, half, n), bottom)
	AddMul(top, -1, u.Slice(0, half, half, n), bottom)
	SolveU(u.Slice(0, half, 0, half), top)
}

// vectorStrip is how many unknowns of one system are found between calls of a kernel.
const vectorStrip = 8

// SolveUTVec replaces b by U⁻ᵀb.
func SolveUTVec(u Matrix, b []float64) {
	n := u.order()
	mustMatch(n, len(b))
	u.checked()
	for top := 0; top < n; top += vectorStrip {
		end := min(n, top+vectorStrip)
		for i := top; i < end; i++ {
			row := u.from(i, i)[:end-i]
			b[i] /= row[0]
			addScaledGo(b[i+1:end], row[1:], -b[i])
		}
		if end < n {
			multiplyKernel(1, n-end, end-top, -1, b[top:], 0, 1, u.from(top, end), u.Stride, b[end:], 0)
		}
	}
}

// SolveUVec replaces b by U⁻¹b.
func SolveUVec(u Matrix, b []float64) {
	n := u.order()
	mustMatch(n, len(b))
	for end := n; end > 0; {
		top := (end - 1) / vectorStrip * vectorStrip
		if end < n {
			AddMulVec(b[top:end], -1, u.Slice(top, end, end, n), b[end:])
		}
		for i := end - 1; i >= top; i-- {
			row, known := u.from(i, i)[:end-i], 0.0
			dotGo(&known, row[1:], b[i+1:end])
			b[i] = (b[i] - known) / row[0]
		}
		end = top
	}
}

// SolveWidth returns how many columns to give [SolveUT] at a time, from each
// thread, when there are any number of them and U has n rows. Where the threads
// are many it keeps their blocks together to about a quarter of a large U. No
// column's result depends on those beside it.
func SolveWidth(n int) int {
	const cached, noBurden = 1 << 14, 1 << 20 // numbers
	n = max(n, 16)
	width := min(max(active.blockCols, cached/n), max(n/4, noBurden/n)/parallel.Threads())
	return max(2, width/active.tileCols) * active.tileCols
}
