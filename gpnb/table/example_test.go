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
