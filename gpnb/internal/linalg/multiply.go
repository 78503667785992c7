package linalg

// In these names N is a matrix as it is and T its transpose. The result must not overlap a factor.

// AddMul adds alpha·a·b to c.
func AddMul(c Matrix, alpha float64, a, b Matrix) {
	mustMatch(c.Rows, a.Rows)
	for i := range c.Rows {
		AddMulTVec(c.Row(i), alpha, b, a.Row(i))
	}
}

// AddMulTN adds alpha·aᵀ·b to c. It is the fastest of the three products.
func AddMulTN(c Matrix, alpha float64, a, b Matrix) {
	t := NewMatrix(a.Cols, a.Rows)
	t.CopyT(a)
	AddMul(c, alpha, t, b)
}

// AddMulNT adds alpha·a·bᵀ to c.
func AddMulNT(c Matrix, alpha float64, a, b Matrix) {
	mustMatch(c.Rows, a.Rows)
	for i := range c.Rows {
		AddMulVec(c.Row(i), alpha, b, a.Row(i))
	}
}

// AddSymTN adds alpha·aᵀ·a to the symmetric matrix c.
func AddSymTN(c Matrix, alpha float64, a Matrix) { AddMulTN(c, alpha, a, a) }

// AddSymNT adds alpha·a·aᵀ to the symmetric matrix c.
func AddSymNT(c Matrix, alpha float64, a Matrix) { AddMulNT(c, alpha, a, a) }

// AddMulVec adds alpha·a·x to y.
func AddMulVec(y []float64, alpha float64, a Matrix, x []float64) {
	mustMatch(len(y), a.Rows)
	for i := range y {
		y[i] += alpha * Dot(a.Row(i), x)
	}
}

// AddMulTVec adds alpha·aᵀ·x to y.
func AddMulTVec(y []float64, alpha float64, a Matrix, x []float64) {
	mustMatch(len(x), a.Rows)
	for i, v := range x {
		AddScaled(y, alpha*v, a.Row(i))
	}
}

// ColumnSquares sets dst[j] to the sum of the squares in column j of a.
func ColumnSquares(dst []float64, a Matrix) {
	clear(dst)
	for i := range a.Rows {
		AddProduct(dst, a.Row(i), a.Row(i))
	}
}
