package gauss_test

import (
	"fmt"
	"log"

	"github.com/gpnb/gpnotes/gpnb/gauss"
)

// Seeing x two deviations above its mean moves y by 2ρ of its own, and leaves it √(1 − ρ²) of its spread.
func ExampleNormal_Given() {
	joint, err := gauss.New([]string{"x", "y"}, []float64{0, 10}, gauss.Cov([]float64{1, 5}, 0.8))
	if err != nil {
		log.Fatal(err)
	}
	y, err := joint.Given(gauss.Values{"x": 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f ± %.1f\n", y.Mean()[0], y.SD()[0])
	// Output: 18.0 ± 3.0
}
