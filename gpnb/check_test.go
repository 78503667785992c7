package gpnb

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestCheck(t *testing.T) {
	const right, unfilled = "✓ q: correct.", "✗ q: not filled in yet."
	square := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	for _, c := range []struct {
		got, want any
		tolerance []float64
		says      string
	}{
		{0.30000001, 0.3, nil, right},
		{3, 3.0, nil, right},
		{1e-17, 0, nil, right},
		{0.436, 0.43589, []float64{0.001}, right},
		{mat.NewVecDense(2, []float64{1, 2}).T(), []int{1, 2}, nil, right},
		{[][]float64{{1, 2}, {3, 4}}, square, nil, right},
		{"tied", "tied", nil, right},
		{func() (float64, error) { return 2, nil }, 2, nil, right},

		{0.0, 2.5, nil, unfilled},
		{math.NaN(), 0.0, nil, unfilled},
		{nil, 1, nil, unfilled},
		{[]float64(nil), []float64{1}, nil, unfilled},
		{make([]float64, 2), []float64{1, 2}, nil, unfilled},
		{(*mat.Dense)(nil), square, nil, unfilled},
		{&mat.Dense{}, square, nil, unfilled},
		{(func() float64)(nil), 1, nil, unfilled},
		{"", "tied", nil, unfilled},

		{2e-12, 7e-12, nil, "✗ q: got 2e−12, expected 7e−12."},
		{1.00002, 1.0, nil, "✗ q: got 1.00002, expected 1."},
		{0.19, math.Sqrt(0.19), nil, "✗ q: got 0.19, expected 0.4359; that is the square of the answer."},
		{[]float64{0, -1, 2}, []float64{0, 1, -2}, nil, "✗ q: off in 2 of 3 numbers; at index 1 got −1, expected 1; the sign is wrong."},
		{square.T(), square, nil, "✗ q: off in 2 of 4 numbers; at row 0, column 1 got 3, expected 2."},
		{[]float64{1, math.NaN()}, []float64{1, 2}, nil, "✗ q: off in 1 of 2 numbers; at index 1 got NaN, expected 2."},
		{[]float64{1, 2, 3, 4}, square, nil, "✗ q: got 4 numbers, expected a 2 × 2 matrix."},
		{false, true, nil, "✗ q: not so yet."},
		{0.0255, 0.121, []float64{0.03}, "✗ q: got 0.0255, expected 0.121."},
		{"full", "tied", nil, "✗ q: got full, expected tied."},
		{"2", 2, nil, "✗ q: got type string, expected int."},
		{func() float64 { panic("unfinished") }, 2, nil, "✗ q: the code panicked: unfinished."},
		{func() (int, error) { return 0, errors.New("no rows") }, 2, nil, "✗ q: the code failed: no rows."},
	} {
		if got := shownBy(func() { Check("q", c.got, c.want, c.tolerance...) }); len(got) != 1 || got[0] != c.says {
			t.Errorf("%v against %v: %q, want %q", c.got, c.want, got, c.says)
		}
	}
}
