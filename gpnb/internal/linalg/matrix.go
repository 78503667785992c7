// Package linalg holds the tuned loops of the library.
//
// Matrices are stored by row and every kernel runs along rows, so the long
// dimension belongs there: n points of d variables are a d × n matrix. A
// symmetric matrix or a Cholesky factor is the upper triangle of a square
// matrix, as in gonum. What lies below its diagonal is working space: it is
// never used as input, and a function that writes the triangle may overwrite it.
//
// Sizes that do not agree cause a panic. Results do not depend on the number of threads.
package linalg

import (
	"fmt"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// Matrix is a view of numbers stored by row. Copies of it share the numbers.
// It converts to and from [blas64.General].
type Matrix struct {
	Rows, Cols int
	Data       []float64
	Stride     int // from the start of one row to the start of the next
}

// NewMatrix returns a matrix of zeros, its rows spaced to suit the processor.
func NewMatrix(rows, cols int) Matrix {
	stride := strideFor(cols)
	return Matrix{rows, cols, allocate(rows * stride), stride}
}

// strideFor starts each row on a cache line, and keeps the rows of a column out
// of each other's cache sets by spacing them an odd number of lines apart.
func strideFor(cols int) int {
	const line = 8
	if cols <= line {
		return cols
	}
	return ((cols+line-1)/line | 1) * line
}

// Wrap views data, row after row, as a matrix.
func Wrap(rows, cols int, data []float64) Matrix {
	return Matrix{rows, cols, data[:rows*cols], cols}
}

// FromRows copies slices of equal length into the rows of a new matrix.
func FromRows(rows ...[]float64) Matrix {
	if len(rows) == 0 {
		return Matrix{}
	}
	m := NewMatrix(len(rows), len(rows[0]))
	for i, row := range rows {
		mustMatch(len(row), m.Cols)
		copy(m.Row(i), row)
	}
	return m
}

// Dense views m as a gonum matrix.
func (m Matrix) Dense() *mat.Dense {
	var d mat.Dense
	if !m.empty() {
		d.SetRawMatrix(blas64.General(m))
	}
	return &d
}

// Sym views the upper triangle of m as a gonum symmetric matrix.
func (m Matrix) Sym() *mat.SymDense {
	var s mat.SymDense
	if !m.empty() {
		s.SetRawSymmetric(blas64.Symmetric{N: m.order(), Stride: m.Stride, Data: m.Data, Uplo: 'U'})
	}
	return &s
}

// At returns the element in row i and column j.
func (m Matrix) At(i, j int) float64 { return m.Data[i*m.Stride:][:m.Cols][j] }

// Set changes the element in row i and column j.
func (m Matrix) Set(i, j int, v float64) { m.Data[i*m.Stride:][:m.Cols][j] = v }

// Row returns a view of row i.
func (m Matrix) Row(i int) []float64 { return m.row(i) }

// row spares a loop the copy of m that each call of Row makes.
func (m *Matrix) row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	start := i * m.Stride
	return m.Data[start : start+m.Cols : start+m.Cols]
}

// Col copies column j into dst, which it returns.
func (m Matrix) Col(dst []float64, j int) []float64 {
	dst = dst[:m.Rows]
	for i := range dst {
		dst[i] = m.row(i)[j]
	}
	return dst
}

// Slice returns a view of rows [i0, i1) and columns [j0, j1).
func (m Matrix) Slice(i0, i1, j0, j1 int) Matrix {
	if i0 < 0 || i1 < i0 || i1 > m.Rows || j0 < 0 || j1 < j0 || j1 > m.Cols {
		panic(fmt.Sprintf("linalg: no slice [%d:%d, %d:%d] in a %d × %d matrix", i0, i1, j0, j1, m.Rows, m.Cols))
	}
	if i0 == i1 || j0 == j1 {
		return Matrix{Rows: i1 - i0, Cols: j1 - j0}
	}
	return Matrix{i1 - i0, j1 - j0, m.Data[i0*m.Stride+j0 : (i1-1)*m.Stride+j1], m.Stride}
}

// Columns returns a view of columns [j0, j1).
func (m Matrix) Columns(j0, j1 int) Matrix { return m.Slice(0, m.Rows, j0, j1) }

// Clone returns a copy of m that shares nothing with it.
func (m Matrix) Clone() Matrix {
	c := NewMatrix(m.Rows, m.Cols)
	c.Copy(m)
	return c
}

// Copy sets m to a.
func (m Matrix) Copy(a Matrix) {
	mustMatch(m.Rows, a.Rows)
	mustMatch(m.Cols, a.Cols)
	for i := range m.Rows {
		copy(m.row(i), a.row(i))
	}
}

// CopyUpper sets the upper triangle of m to that of a.
func (m Matrix) CopyUpper(a Matrix) {
	mustMatch(m.order(), a.order())
	for i := range m.Rows {
		copy(m.row(i)[i:], a.row(i)[i:])
	}
}

// CopyT sets m to aᵀ. The two must not overlap.
func (m Matrix) CopyT(a Matrix) {
	mustMatch(m.Rows, a.Cols)
	mustMatch(m.Cols, a.Rows)
	const side = 32 // of the squares that stay in the cache
	for top := 0; top < m.Rows; top += side {
		j, rows := 0, min(side, m.Rows-top)
		for ; j+4 <= m.Cols; j += 4 {
			a0, a1, a2, a3 := a.from(j, top)[:rows], a.from(j+1, top)[:rows], a.from(j+2, top)[:rows], a.from(j+3, top)[:rows]
			for i := range a0 {
				*(*[4]float64)(m.from(top+i, j)) = [4]float64{a0[i], a1[i], a2[i], a3[i]}
			}
		}
		for ; j < m.Cols; j++ {
			for i, v := range a.from(j, top)[:rows] {
				m.Data[(top+i)*m.Stride+j] = v
			}
		}
	}
}

// Zero sets every element to zero.
func (m Matrix) Zero() {
	for i := range m.Rows {
		clear(m.row(i))
	}
}

// ZeroLower clears what lies below the diagonal, so that a factor can be multiplied.
func (m Matrix) ZeroLower() {
	for i := range m.order() {
		clear(m.Row(i)[:i])
	}
}

// Mirror copies the upper triangle into the lower, so that a symmetric matrix can be multiplied.
func (m Matrix) Mirror() {
	n := m.order()
	if n < 2 {
		return
	}
	half := n / 2
	m.Slice(0, half, 0, half).Mirror()
	m.Slice(half, n, half, n).Mirror()
	m.Slice(half, n, 0, half).CopyT(m.Slice(0, half, half, n))
}

func (m *Matrix) empty() bool { return m.Rows == 0 || m.Cols == 0 }

// from returns the data from row i and column j on.
func (m *Matrix) from(i, j int) []float64 { return m.Data[i*m.Stride+j:] }

// checked returns m's data once it is known to hold all of m, which assembly takes on trust.
func (m *Matrix) checked() []float64 {
	if m.Rows > 0 && m.Cols > 0 {
		_ = m.Data[(m.Rows-1)*m.Stride+m.Cols-1]
	}
	return m.Data
}

// order returns the size of a matrix that must be square.
func (m *Matrix) order() int {
	mustMatch(m.Rows, m.Cols)
	return m.Rows
}

func mustMatch(a, b int) {
	if a != b {
		panic(sizeError{a, b})
	}
}

type sizeError struct{ a, b int }

func (e sizeError) Error() string {
	return fmt.Sprintf("linalg: sizes %d and %d do not agree", e.a, e.b)
}
