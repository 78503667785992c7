package linalg

import "github.com/gpnb/gpnotes/gpnb/internal/parallel"

// In these names N is a matrix as it is and T its transpose. The result must not overlap a factor.

// AddMul adds alpha·a·b to c.
func AddMul(c Matrix, alpha float64, a, b Matrix) { newProduct(c, alpha, a.n(), b.n()).add() }

// AddMulTN adds alpha·aᵀ·b to c. It is the fastest of the four products.
func AddMulTN(c Matrix, alpha float64, a, b Matrix) { newProduct(c, alpha, a.t(), b.n()).add() }

// AddMulNT adds alpha·a·bᵀ to c.
func AddMulNT(c Matrix, alpha float64, a, b Matrix) { newProduct(c, alpha, a.n(), b.t()).add() }

// AddMulTT adds alpha·aᵀ·bᵀ to c.
func AddMulTT(c Matrix, alpha float64, a, b Matrix) { newProduct(c, alpha, a.t(), b.t()).add() }

// AddSymTN adds alpha·aᵀ·a to the symmetric matrix c.
func AddSymTN(c Matrix, alpha float64, a Matrix) {
	p := newProduct(c, alpha, a.t(), a.n())
	p.upper = true
	p.add()
}

// AddSymNT adds alpha·a·aᵀ to the symmetric matrix c.
func AddSymNT(c Matrix, alpha float64, a Matrix) {
	p := newProduct(c, alpha, a.n(), a.t())
	p.upper = true
	p.add()
}

// factor is a matrix or its transpose.
type factor struct {
	rows, cols   int
	data         []float64
	down, across int // the steps to the next row and to the next column
}

func (m Matrix) n() factor { return factor{m.Rows, m.Cols, m.checked(), m.Stride, 1} }
func (m Matrix) t() factor { return factor{m.Cols, m.Rows, m.checked(), 1, m.Stride} }

func (f *factor) from(i, j int) []float64 { return f.data[i*f.down+j*f.across:] }

// product is the job of adding alpha·a·b to c.
type product struct {
	c     Matrix
	alpha float64
	a, b  factor
	upper bool // only the upper triangle of c is wanted
	// From this column on, b is lower triangular, and c is cleared before it is added to.
	corner int
}

func newProduct(c Matrix, alpha float64, a, b factor) product {
	mustMatch(c.Rows, a.rows)
	mustMatch(a.cols, b.rows)
	mustMatch(c.Cols, b.cols)
	c.checked()
	return product{c: c, alpha: alpha, a: a, b: b, corner: b.cols}
}

// add shares c among the threads in blocks. Every element's terms are summed in
// the same order however it is cut, so the cut may depend on the work.
func (p product) add() {
	rows, cols, depth := p.c.Rows, p.c.Cols, p.a.cols
	if rows == 0 || cols == 0 {
		return
	}
	if !parallel.Worthwhile(rows*cols, 2*depth) {
		for j := 0; j < cols; j += active.blockCols {
			p.addBlock(0, rows, j, min(cols, j+active.blockCols))
		}
		return
	}
	const enough, fewestRows = 12, 96 // blocks to even out the threads; rows to repay packing
	across, width := cut(cols, active.blockCols, active.tileCols)
	down, height := cut(rows, max(fewestRows, rows*across/(enough*parallel.Threads()/2+1)), active.tileRows)
	shared := p
	parallel.For(across*down, 2*width*height*depth, func(n int) {
		i, j := n%down*height, (across-1-n/down)*width // from the right, where a triangle is tallest
		shared.addBlock(i, min(rows, i+height), j, min(cols, j+width))
	})
}

// cut divides n into nearly equal parts of about the given size at most, in multiples of step.
func cut(n, most, step int) (parts, size int) {
	parts = (n + most - 1) / most
	size = roundUp((n+parts-1)/parts, step)
	return (n + size - 1) / size, size
}

// addBlock does rows [i0, i1) and columns [j0, j1) of c. A block of b stays in the
// cache while strips of a pass over it, each read only once and so from where it lies.
func (p *product) addBlock(i0, i1, j0, j1 int) {
	if p.upper {
		i1 = min(i1, j1)
	}
	if i1 <= i0 {
		return
	}
	if j1 > p.corner {
		p.c.Slice(i0, i1, max(j0, p.corner), j1).Zero()
	}
	var packed []float64
	depth, tile := min(p.a.cols, blockDepth), active.tileCols
	const firstLevel = 4096 // numbers that the nearest cache holds
	if p.b.across != 1 || i1-i0 >= 4*active.tileRows && depth*(j1-j0) > firstLevel {
		var s Scratch
		defer s.Release()
		packed = s.Vector(depth * roundUp(j1-j0, tile))
	}
	for k0 := 0; k0 < p.a.cols; k0 += blockDepth {
		k1 := min(p.a.cols, k0+blockDepth)
		if packed != nil {
			p.b.pack(packed, k0, k1, j0, j1)
		}
		for i, height := i0, 0; i < i1; i += height {
			height = stripHeight(i1 - i)
			for j, end := j0, 0; j < j1; j = end {
				if end = j1; packed != nil || j1 > p.corner {
					end = min(j1, j+tile)
				}
				left, k := j, max(k0, j-p.corner)
				if p.upper {
					left = max(j, i-i%active.tileRows)
				}
				if left >= end || k >= k1 {
					continue
				}
				b, stride := p.b.from(k, left), p.b.down
				if packed != nil {
					b, stride = packed[(j-j0)*(k1-k0)+(k-k0)*tile+left-j:], tile
				}
				multiplyKernel(height, end-left, k1-k, p.alpha, p.a.from(i, k), p.a.down, p.a.across, b, stride, p.c.from(i, left), p.c.Stride)
			}
		}
	}
}

// pack copies rows [k0, k1) and columns [j0, j1) into panels one tile wide, in the order that the kernel reads them.
func (f *factor) pack(dst []float64, k0, k1, j0, j1 int) {
	tile := active.tileCols
	for j := j0; j < j1; j += tile {
		panel, width := dst[(j-j0)*(k1-k0):], min(tile, j1-j)
		if f.across == 1 {
			copyRowsKernel(k1-k0, width, panel, tile, f.from(k0, j), f.down)
		} else {
			Matrix{k1 - k0, width, panel, tile}.CopyT(Matrix{width, k1 - k0, f.from(k0, j), f.across})
		}
	}
}

// rowsAtOnce is how many rows of a long matrix are read side by side: more
// would be more streams than the processor can fetch ahead.
const rowsAtOnce = 16

// AddMulVec adds alpha·a·x to y.
func AddMulVec(y []float64, alpha float64, a Matrix, x []float64) {
	mustMatch(len(y), a.Rows)
	for i := range y {
		y[i] += alpha * Dot(a.row(i), x)
	}
}

// AddMulTVec adds alpha·aᵀ·x to y.
func AddMulTVec(y []float64, alpha float64, a Matrix, x []float64) {
	mustMatch(len(x), a.Rows)
	mustMatch(len(y), a.Cols)
	a.checked()
	const width, fetch = 1536, 8 // columns for a thread; the cost of a number used only once
	if a.Cols > width && parallel.Worthwhile(a.Cols, fetch*a.Rows) {
		parallel.Blocks(a.Cols, width, fetch*a.Rows, func(lo, hi int) { addRows(y[lo:hi], alpha, a.Columns(lo, hi), x) })
		return
	}
	addRows(y, alpha, a, x)
}

func addRows(y []float64, alpha float64, a Matrix, x []float64) {
	for i := 0; i < a.Rows && a.Cols > 0; i += rowsAtOnce {
		multiplyKernel(1, a.Cols, min(rowsAtOnce, a.Rows-i), alpha, x[i:], 0, 1, a.from(i, 0), a.Stride, y, 0)
	}
}

// ColumnSquares sets dst[j] to the sum of the squares in column j of a.
func ColumnSquares(dst []float64, a Matrix) {
	mustMatch(len(dst), a.Cols)
	a.checked()
	clear(dst)
	for i := 0; i < a.Rows && a.Cols > 0; i += rowsAtOnce {
		addColumnSquaresKernel(dst, min(rowsAtOnce, a.Rows-i), a.from(i, 0), a.Stride)
	}
}
