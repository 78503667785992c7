package search_test

import (
	"fmt"
	"math"

	"github.com/gpnb/gpnotes/gpnb/gmr"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/search"
	"github.com/gpnb/gpnotes/gpnb/table"
)

func ExampleByGP() {
	measure := func(r table.Row) float64 { return r.Num("x") * math.Sin(r.Num("x")) } // highest at 7.979
	within := search.Bounds("x", 0, 10)

	first, err := search.AtRandom(within, search.Batch(5))
	if err != nil {
		panic(err)
	}
	d := first.Points().Derive("y", measure)
	for range 8 {
		model, err := gp.Fit(d, "y")
		if err != nil {
			panic(err)
		}
		next, err := search.ByGP(model, search.Maximize("y"), within)
		if err != nil {
			panic(err)
		}
		d = d.Append(next.Points().Derive("y", measure))
	}
	fmt.Printf("best at x = %.1f\n", d.SortDescending("y").Row(0).Num("x"))
	// Output: best at x = 8.0
}

func ExampleByGMR() {
	tried := table.Of("sugar", 10, 20, 30, 40, 50, 60).With("sweetness", 1.1, 1.9, 3.1, 3.9, 5.1, 5.9)
	stock := table.New(table.Labels("syrup", "light", "plain", "rich"), table.Numbers("sugar", 15, 35, 55))

	mix, err := gmr.Fit(tried)
	if err != nil {
		panic(err)
	}
	next, err := search.ByGMR(mix, search.TargetRange("sweetness", 3.3, 3.7), search.Among(stock))
	if err != nil {
		panic(err)
	}
	fmt.Println(next.Table().Select("syrup", "sugar", "data"))
	// Output:
	// syrup  sugar  data
	// plain     35  inside
}

func ExampleAcquisition() {
	ei := search.ExpectedImprovement()
	fmt.Printf("%.4f\n", ei.Value(0, 1, 0)) // 1/√(2π)
	fmt.Printf("%g, whose logarithm is %.1f\n", ei.Value(0, 1, 40), ei.Log(0, 1, 40))
	// Output:
	// 0.3989
	// 0, whose logarithm is -808.3
}
