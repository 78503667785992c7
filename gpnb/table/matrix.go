package table

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"gonum.org/v1/gonum/mat"
)

// FromMatrix returns the columns of m under the given names, or under "0", "1", … if none are given;
// in that case all are shown with the same decimals.
// It panics if there are names, but not one for each column.
func FromMatrix(m mat.Matrix, names ...string) *Table {
	if v := reflect.ValueOf(m); m == nil || (v.Kind() == reflect.Pointer && v.IsNil()) {
		panic(errors.New("table: the matrix given to FromMatrix is nil"))
	}
	_, width := m.Dims()
	if len(names) > 0 && len(names) != width {
		panic(fmt.Errorf("table: %s for a matrix of %s", count(len(names), "name"), count(width, "column")))
	}
	columns := make([]Column, width)
	for j := range columns {
		columns[j] = Column{name: strconv.Itoa(j), values: mat.Col(nil, j, m)}
		if len(names) > 0 {
			columns[j].name = names[j]
		}
	}
	t := New(columns...)
	t.matrix = len(names) == 0
	return t
}

// Matrix returns the named columns, or all numeric columns if none are named, as a new matrix.
// With no rows or no columns the matrix is empty. It panics where [Table.Col] would.
func (t *Table) Matrix(names ...string) *mat.Dense {
	if len(names) == 0 {
		names = t.NumericNames()
	}
	width := len(names)
	data := make([]float64, t.Len()*width)
	for j, name := range names {
		for i, v := range t.View(name) {
			data[i*width+j] = v
		}
	}
	if len(data) == 0 {
		return &mat.Dense{}
	}
	return mat.NewDense(t.Len(), width, data)
}
