package cov_test

import (
	"fmt"
	"math"

	"github.com/gpnb/gpnotes/gpnb/cov"
)

func Example() {
	fmt.Println(cov.SE(2).Scale(9))
	fmt.Println(cov.Matern32(2, 5).On("time", "dose"))
	fmt.Println(cov.SE(90).Times(cov.Periodic(12, 1.3)).Plus(cov.Linear(0.5)))
	fmt.Println(cov.Bishop(2, 4, 10, 5))
	// Output:
	// k(x, x′) = 3²·exp(−½·‖x−x′‖²/2²)
	// k(x, x′) = [(1 + q)·exp(−q), q = √(3·(‖time−time′‖²/2² + ‖dose−dose′‖²/5²))]
	// k(x, x′) = exp(−½·‖x−x′‖²/90²) · exp(−2·sin²(π(x−x′)/12)/1.3²) + 0.5²·x·x′
	// k(x, x′) = 2·exp(−½·4·‖x−x′‖²) + 10 + 5·x·x′
}

func ExampleFunc() {
	brownian := cov.Func("brownian", func(a, b, p []float64) float64 {
		return p[0] + math.Min(a[0], b[0])
	}, cov.Param{Name: "start", Value: 0.5})
	fmt.Println(brownian)
	fmt.Println(brownian.At([]float64{2}, []float64{3}))
	// Output:
	// k(x, x′) = brownian(x, x′, start=0.5)
	// 2.5
}
