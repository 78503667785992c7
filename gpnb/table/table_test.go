package table_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/table"
)

func mixed() *table.Table {
	return table.New(table.Labels("id", "b", "a", "", "c"), table.Numbers("x", 2, math.NaN(), 1, 2))
}

func TestOperations(t *testing.T) {
	d := mixed()
	for want, got := range map[string]*table.Table{
		"x:number[2||1|2] id:label[b|a||c]":                 d.Select("x", "id"),
		"z:number[2||1|2]":                                  d.Drop("id").Rename("x", "z"),
		"id:label[b|a||c] x:number[7|7|7|7]":                d.With("x", 7),
		"id:label[|b|c|a] x:number[1|2|2|]":                 d.Sort("x"),
		"id:label[b|c||a] x:number[2|2|1|]":                 d.SortDescending("x"),
		"id:label[a|b|c|] x:number[|2|2|1]":                 d.Sort("id"),
		"id:label[b|c] x:number[2|2]":                       d.Complete(),
		"id:label[b||c] x:number[2|1|2]":                    d.Complete("x"),
		"id:label[b|a|] x:number[2||1]":                     d.Distinct("x"),
		"id:label[a|b||c] x:number[|2|1|2]":                 d.Rows(1, 0, 2).Append(d).Distinct(),
		"x:number[0|0.3|0.30000000000000004]":               table.Of("x", 0, math.Copysign(0, -1), 0.3, math.Nextafter(0.3, 1)).Distinct(),
		"a:label[p|pq] b:label[qr|r]":                       table.New(table.Labels("a", "p", "pq"), table.Labels("b", "qr", "r")).Distinct(),
		"id:label[a] x:number[]":                            d.Filter(func(r table.Row) bool { return r.Label("id") == "a" }),
		"id:label[b|c] x:number[2|2] y:number[0|2]":         d.Rows(0, 3).Derive("y", func(r table.Row) float64 { return r.Num("x") * float64(r.Index()) }),
		"id:label[b|c|b] x:number[2|2|2]":                   d.Rows(0, 3).Append(d.Select("x", "id").Head(1)),
		"a:number[0|0|0|1|1|1] b:number[1|0.5|0|1|0.5|0]":   table.Grid("a", 0, 1, 2).Cross(table.Grid("b", 1, 0, 3)),
		"p:number[1|3] q:number[2|4]":                       table.FromMatrix(mat.NewDense(2, 2, []float64{1, 2, 3, 4}), "p", "q"),
		"mean:number[|2.5] sd:number[|3] median:number[|1]": d.With("x", 1, 1, 1, 7).Summary().Select("mean", "sd", "median"),
		"missing:number[1|1] distinct:number[3|2]":          d.Summary().Select("missing", "distinct"),
	} {
		if describe(got) != want {
			t.Errorf("got  %s\nwant %s", describe(got), want)
		}
	}
	if describe(d) != describe(mixed()) {
		t.Errorf("the table changed to %s", describe(d))
	}
	if m := d.With("x", 1, 2, 3, 4).With("y", 5).Matrix(); !mat.Equal(m, mat.NewDense(4, 2, []float64{1, 5, 2, 5, 3, 5, 4, 5})) {
		t.Errorf("got %v", m)
	}
}

func TestTablesShareNothingWithTheCaller(t *testing.T) {
	values := []float64{1, 2}
	d := table.Of("x", values...).With("y", values...)
	values[0], d.Col("x")[1] = 9, 9
	if describe(d) != "x:number[1|2] y:number[1|2]" {
		t.Errorf("got %s", describe(d))
	}
}

func TestSplit(t *testing.T) {
	d := table.Grid("x", 0, 99, 100)
	train, test := d.Split(0.25)
	_, again := d.Split(0.25)
	_, other := d.Split(0.25, 1)
	if test.Len() != 25 || describe(train.Append(test).Sort("x")) != describe(d) {
		t.Errorf("the parts of %d and %d rows do not make the whole", train.Len(), test.Len())
	}
	if describe(test) != describe(again) || describe(test) == describe(other) {
		t.Error("the seed does not decide the split")
	}
}

func TestDatesAreDecimalYears(t *testing.T) {
	d := table.New(table.Dates("d", time.Date(2020, 7, 2, 0, 0, 0, 0, time.UTC), time.Date(1958, 1, 1, 0, 0, 0, 0, time.UTC)))
	if got := d.Col("d"); !slices.Equal(got, []float64{2020 + 183.0/366, 1958}) {
		t.Errorf("got %v", got)
	}
}

func TestPanicsNameTheCause(t *testing.T) {
	d := mixed()
	for want, call := range map[string]func(){
		`no column "y"; the columns are "id", "x"`: func() { d.Col("y") },
		`did you mean "x"?`:                        func() { d.Drop("X") },
		`"id" holds labels`:                        func() { d.Col("id") },
		"2 values, but the table has 4 rows":       func() { d.With("y", 1, 2) },
		`two columns are named "x"`:                func() { d.Rename("id", "x") },
		"no row 4":                                 func() { d.Rows(4) },
		"at least one point":                       func() { table.Grid("x", 0, 1, 0) },
		"between 0 and 1":                          func() { d.Split(20) },
	} {
		wantPanic(t, want, call)
	}
}

func TestNilIsNamed(t *testing.T) {
	var none *table.Table
	d := mixed()
	for want, calls := range map[string][]func(){
		"the table is nil": {
			func() { d.Append(none) }, func() { none.Append(d) }, func() { d.Cross(none) }, func() { none.Cross(d) },
			func() { none.Filter(func(table.Row) bool { return true }) },
			func() { none.Derive("y", func(table.Row) float64 { return 0 }) },
			func() { none.Col("x") }, func() { none.With("x", 1) }, func() { none.Head(1) }, func() { none.Matrix() },
		},
		"Filter is nil":                {func() { d.Filter(nil) }},
		`Derive for column "y" is nil`: {func() { d.Derive("y", nil) }},
		"FromMatrix is nil":            {func() { table.FromMatrix(nil) }, func() { table.FromMatrix((*mat.Dense)(nil)) }},
	} {
		for _, call := range calls {
			wantPanic(t, want, call)
		}
	}
}

func wantPanic(t *testing.T, want string, call func()) {
	t.Helper()
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Errorf("panic %q lacks %q", got, want)
		}
	}()
	call()
}
