package table_test

import (
	"fmt"
	"math"

	"github.com/gpnb/gpnotes/gpnb/table"
)

func ExampleOf() {
	fmt.Println(table.Of("x", 1, 3, 4).With("y", 0.5, -1, math.NaN()))
	// Output:
	// x     y
	// 1   0.5
	// 3  -1.0
	// 4    NA
}

func ExampleReport() {
	parameters := table.New(
		table.Labels("parameter", "length", "noise"),
		table.Numbers("value", math.Pi, 1e-9),
	)
	fmt.Println(table.Report{
		Title:    "A model",
		Sections: []table.Section{{Caption: "Parameters", Table: parameters}},
		Notes:    []string{"The noise is at its lower bound."},
	})
	// Output:
	// A model
	//
	// Parameters
	// parameter     value
	// length        3.142
	// noise      1.00e-09
	//
	// Note: The noise is at its lower bound.
}

func ExampleParseCSV() {
	d, err := table.ParseCSV(`Trial of 4 March

sample;dose;yield
A;0,5;1.204,5
B;1,25;#N/A
`)
	if err != nil {
		panic(err)
	}
	fmt.Println(d)
	// Output:
	// sample  dose   yield
	// A       0.50  1204.5
	// B       1.25      NA
	//
	// Note: The table starts at line 3; what stands above it was skipped.
}

func ExampleTable_Derive() {
	d := table.Of("water", 162, 228, 192).With("cement", 540, 380, 240)
	d = d.Derive("ratio", func(r table.Row) float64 { return r.Num("water") / r.Num("cement") })
	fmt.Println(d.Filter(func(r table.Row) bool { return r.Num("ratio") > 0.5 }).SortDescending("ratio"))
	// Output:
	// water  cement  ratio
	//   192     240    0.8
	//   228     380    0.6
}
