package linalg

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func random(rows, cols int) Matrix {
	m, r := NewMatrix(rows, cols), rand.New(rand.NewPCG(1, 2))
	for i := range m.Data {
		m.Data[i] = r.Float64()
	}
	return m
}

// BenchmarkCubic reports GFLOP/s, not counting the time to restore the input.
func BenchmarkCubic(b *testing.B) {
	for _, n := range []int{10, 100, 500, 1000, 2000, 4000} {
		a, x, work := fillCovariance(NewMatrix(n, n), rand.New(rand.NewPCG(1, 2)), 1), random(n, n), NewMatrix(n, n)
		u := a.Clone()
		must(b, Cholesky(b.Context(), u))
		measure := func(name string, cubes float64, input Matrix, run func()) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					if n < 500 { // too quick to stop the clock for
						work.Copy(input)
					} else {
						b.StopTimer()
						work.Copy(input)
						b.StartTimer()
					}
					run()
				}
				b.ReportMetric(cubes*float64(n*n*n)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
		measure("AddMulTN", 2, x, func() { AddMulTN(work, 1, x, x) })
		measure("AddMul", 2, x, func() { AddMul(work, 1, x, x) })
		measure("AddSymNT", 1, x, func() { AddSymNT(work, 1, x) })
		measure("Cholesky", 1.0/3, a, func() { must(b, Cholesky(b.Context(), work)) })
		measure("SolveUT", 1, x, func() { SolveUT(u, work) })
		measure("SolveU", 1, x, func() { SolveU(u, work) })
		measure("Inverse", 2.0/3, u, func() { must(b, Inverse(b.Context(), work, work)) })
	}
}

// BenchmarkBlock times the loops over a block of 256 points with 10 variables.
func BenchmarkBlock(b *testing.B) {
	const d, n = 10, 256
	x, p, square, point := random(d, n), random(d, n), random(d, d), random(1, d).Row(0)
	dst, w, sums := make([]float64, n), x.Row(0), make([]float64, d)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"Exp", func() { Exp(dst, w) }},
		{"Log", func() { Log(dst, w) }},
		{"SinPi", func() { SinPi(dst, w) }},
		{"SquaredDistances", func() { SquaredDistances(dst, x, point, point) }},
		{"AddWeightedSquares", func() { AddWeightedSquares(sums, x, point, point, w) }},
		{"LogGaussian", func() { LogGaussian(dst, x, point, square, 0) }},
		{"Softmax", func() { Softmax(p, dst) }},
		{"AddMoments", func() { AddMoments(sums, square, x, point, w) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
