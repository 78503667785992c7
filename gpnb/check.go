package gpnb

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Check shows whether the answer to an exercise is right, in one line that starts
// with "✓ " or "✗ ". A wrong answer is told what is off, and nothing stops the cell.
//
// Numbers, slices of numbers, slices of such slices, and gonum matrices must be
// within the tolerance of want; with none given, within a millionth of the largest
// number in want. Anything else must be equal. If got is a func with no
// parameters, it is called and its first result checked, so that a panic or an
// error in unfinished code is reported too.
//
// An answer that is nil, empty, NaN, or all zero where zero is wrong counts as
// not filled in yet.
func Check(label string, got, want any, tolerance ...float64) {
	if fault := findFault(got, want, tolerance); fault != "" {
		Show("✗ " + label + ": " + fault + ".")
	} else {
		Show("✓ " + label + ": correct.")
	}
}

const blank = "not filled in yet"

func findFault(got, want any, tolerance []float64) (fault string) {
	defer func() {
		if r := recover(); r != nil {
			fault = fmt.Sprintf("the code panicked: %v", r)
		}
	}()
	if f := reflect.ValueOf(got); f.Kind() == reflect.Func && !f.IsNil() && f.Type().NumIn() == 0 && f.Type().NumOut() > 0 {
		results := f.Call(nil)
		if err, ok := results[len(results)-1].Interface().(error); ok {
			return "the code failed: " + err.Error()
		}
		got = results[0].Interface()
	}
	g, gotNumbers := numbersIn(reflect.ValueOf(got))
	w, wantNumbers := numbersIn(reflect.ValueOf(want))
	switch {
	case gotNumbers && wantNumbers:
		return g.compare(w, tolerance)
	case reflect.DeepEqual(got, want):
		return ""
	case got == false && want == true: // a blank and a wrong answer look alike
		return "not so yet"
	case got == nil || reflect.ValueOf(got).IsZero():
		return blank
	case reflect.TypeOf(got) != reflect.TypeOf(want):
		return fmt.Sprintf("got type %T, expected %T", got, want)
	}
	return fmt.Sprintf("got %s, expected %s", plainText(got), plainText(want))
}

// block is numbers in rows; a list has one column.
type block struct {
	values  []float64
	columns int
}

func numbersIn(v reflect.Value) (block, bool) {
	if x, ok := asFloat(v); ok {
		return block{[]float64{x}, 1}, true
	}
	if !v.IsValid() || (v.Kind() == reflect.Pointer && v.IsNil()) {
		return block{}, false
	}
	var b block
	if m, ok := v.Interface().(mat.Matrix); ok {
		rows, columns := m.Dims()
		for i := range rows {
			b.values = append(b.values, mat.Row(nil, i, m)...)
		}
		b.columns = columns
	} else if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		return block{}, false
	} else {
		for i := range v.Len() {
			row, ok := numbersIn(v.Index(i))
			if !ok || (i > 0 && len(row.values) != b.columns) {
				return block{}, false
			}
			b.values, b.columns = append(b.values, row.values...), len(row.values)
		}
	}
	if b.columns == len(b.values) {
		b.columns = 1 // a row and a column are the same list
	}
	return b, true
}

func asFloat(v reflect.Value) (float64, bool) {
	if v.CanFloat() || v.CanInt() || v.CanUint() {
		return v.Convert(reflect.TypeFor[float64]()).Float(), true
	}
	return 0, false
}

func (b block) size() string {
	switch {
	case len(b.values) == 1:
		return "one number"
	case b.columns <= 1:
		return fmt.Sprintf("%d numbers", len(b.values))
	}
	return fmt.Sprintf("a %d × %d matrix", len(b.values)/b.columns, b.columns)
}

// slips are the usual ways in which a nearly right formula goes wrong.
var slips = []struct {
	of   func(want float64) float64
	hint string
}{
	{func(w float64) float64 { return -w }, "the sign is wrong"},
	{func(w float64) float64 { return w * w }, "that is the square of the answer"},
	{math.Sqrt, "that is the square root of the answer"},
	{func(w float64) float64 { return 1 / w }, "that is one over the answer"},
	{func(w float64) float64 { return 2 * w }, "that is twice the answer"},
	{func(w float64) float64 { return w / 2 }, "that is half the answer"},
}

func (b block) compare(want block, tolerance []float64) string {
	largest := 0.0
	for _, w := range want.values {
		if !math.IsInf(w, 0) && !math.IsNaN(w) {
			largest = max(largest, math.Abs(w))
		}
	}
	within := 1e-6 * largest
	if len(tolerance) > 0 {
		within = tolerance[0]
	} else if largest == 0 {
		within = 1e-9
	}
	agree := func(g, w float64) bool { return g == w || math.Abs(g-w) <= within || (math.IsNaN(g) && math.IsNaN(w)) }

	switch {
	case b.size() == want.size() && slices.EqualFunc(b.values, want.values, agree):
		return ""
	case !slices.ContainsFunc(b.values, func(g float64) bool { return g != 0 && !math.IsNaN(g) }):
		return blank
	case b.size() != want.size():
		return fmt.Sprintf("got %s, expected %s", b.size(), want.size())
	}
	var wrong []int
	for i, g := range b.values {
		if !agree(g, want.values[i]) {
			wrong = append(wrong, i)
		}
	}
	first := wrong[0]
	texts := distinctTexts([]float64{b.values[first], want.values[first]})
	fault := fmt.Sprintf("got %s, expected %s", texts[0], texts[1])
	if len(b.values) > 1 {
		place := fmt.Sprint("index ", first)
		if b.columns > 1 {
			place = fmt.Sprintf("row %d, column %d", first/b.columns, first%b.columns)
		}
		fault = fmt.Sprintf("off in %d of %d numbers; at %s %s", len(wrong), len(b.values), place, fault)
	}
	// The tolerance was meant for the answer, and can be wide for a smaller number.
	alike := func(g, slipped, w float64) bool {
		return g == slipped || math.Abs(w) <= within || math.Abs(g-slipped) <= within*math.Abs(slipped/w)
	}
	for _, slip := range slips {
		if slices.EqualFunc(b.values, want.values, func(g, w float64) bool { return agree(g, slip.of(w)) && alike(g, slip.of(w), w) }) {
			return fault + "; " + slip.hint
		}
	}
	return fault
}
