package linalg

// Whole is a small symmetric matrix with both of its triangles stored, so that each operation
// is one call of a kernel. They keep it symmetric to the last bit.
//
// Its rows are padded with zeros, and so must be the vectors that go with it: see [Padded].
type Whole struct {
	Order int
	Data  []float64 // Order × Padded(Order)
}

// Padded returns n rounded up to whole vectors of the widest processor.
func Padded(n int) int { return (n + 7) &^ 7 }

// Row returns a view of row i.
func (w Whole) Row(i int) []float64 { return w.Data[i*Padded(w.Order):][:Padded(w.Order)] }

// checked returns all of w's numbers, which assembly takes on trust to be there.
func (w Whole) checked() []float64 { return w.Data[:w.Order*Padded(w.Order)] }

// Scale sets w to a, which may be w itself, with each row and each column multiplied by its factor.
func (w Whole) Scale(a Whole, factors []float64) {
	mustMatch(w.Order, a.Order)
	n := Padded(w.Order)
	scaleOuterKernel(w.Order, w.checked(), a.checked(), n, factors[:n])
}

// AddOuters adds x·yᵀ + y·xᵀ to w.
func (w Whole) AddOuters(x, y []float64) {
	n := Padded(w.Order)
	addOutersKernel(w.Order, w.checked(), n, x[:n], y[:n])
}

// Times sets dst to w·x.
func (w Whole) Times(dst, x []float64) {
	n := Padded(w.Order)
	clear(dst)
	multiplyKernel(1, n, w.Order, 1, x[:n], 0, 1, w.checked(), n, dst[:n], 0)
}

// Shear adds c times one row to another, and then does the same with the columns.
func (w Whole) Shear(to, from int, c float64) {
	dst := w.Row(to)
	addScaledKernel(dst, w.Row(from), c)
	dst[to] += c * dst[from]
	for i, v := range dst[:w.Order] {
		w.Data[i*len(dst)+to] = v
	}
}
