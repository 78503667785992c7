package main

import "math"

var pointKernels = []kernel{
	{"squaredDistances", "dst []float64, rows int, x []float64, xStride int, point, scale []float64", squaredDistances},
	{"addWeightedSquares", "sums []float64, rows int, x []float64, xStride int, point, scale, w []float64", func(b *builder) { weightedSums(b, true) }},
	{"addWeightedDifferences", "sums []float64, rows int, x []float64, xStride int, point, w []float64", func(b *builder) { weightedSums(b, false) }},
	{"logGaussian", "dst []float64, head, blocks int, x []float64, xStride int, mean, w []float64, wStride int, offset float64", logGaussian},
	{"softmax", "logSum []float64, rows int, x []float64, xStride int", softmax},
	{"addMoments", "rows int, first, second []float64, secondStride int, x []float64, xStride int, centre, w []float64", addMoments},
	{"addCrossMoments", "rows int, second []float64, secondStride int, x, y []float64, xStride int, centre, yCentre, w []float64", addCrossMoments},
}

func squaredDistances(b *builder) {
	dst, x := b.arg("dst"), b.arg("x")
	b.sweep(b.length("dst"), []int{4}, []intReg{dst, x}, func(width int) {
		sum, point, scale := b.vectorOf(width, num(0)), b.arg("point"), b.arg("scale")
		b.downRows(x, func(row memory) {
			d := b.vector(width)
			b.sub(d, row, splat(at(point)))
			b.mul(d, d, splat(at(scale)))
			b.addMul(sum, d, d)
			b.advance(point, word)
			b.advance(scale, word)
		})
		b.store(at(dst), sum)
	})
}

func weightedSums(b *builder, squared bool) {
	byRow := []intReg{b.arg("sums"), b.arg("point")}
	if squared {
		byRow = append(byRow, b.arg("scale"))
	}
	b.downRows(b.arg("x"), func(row memory) {
		x, w, point := b.pointer(row), b.arg("w"), b.vectorOf(1, splat(at(byRow[1])))
		var scale vector
		if squared {
			scale = b.vectorOf(1, splat(at(byRow[2])))
		}
		b.reduce(at(byRow[0]), b.length("w"), []intReg{x, w}, func(sum vector) {
			d := b.vector(len(sum))
			b.sub(d, at(x), point)
			b.trim(d)
			if !squared {
				b.addMul(sum, d, at(w))
				return
			}
			b.mul(d, d, scale)
			weighted := b.vector(len(sum))
			b.mul(weighted, d, at(w))
			b.addMul(sum, weighted, d)
		})
		for _, p := range byRow {
			b.advance(p, word)
		}
	})
}

// logGaussian whitens the first head variables, and then the rest in blocks of four.
func logGaussian(b *builder) {
	dst, x, xStride, spacing := b.arg("dst"), b.arg("x"), b.stride("xStride"), b.spacing("wStride")
	b.sweep(b.length("dst"), []int{b.wide(4, 2)}, []intReg{dst, x}, func(width int) {
		sum, firstW, done := b.vectorOf(width, num(0)), b.arg("w"), b.arg("head")
		block := func(height int, isHead bool) {
			z, row, mean := b.zeros(height, width), b.pointer(at(x)), b.arg("mean")
			w := b.rowsFrom(b.pointer(at(firstW)), height, spacing)
			addVariable := func(from int) {
				d := b.vector(width)
				b.sub(d, at(row), splat(at(mean)))
				for i := from; i < height; i++ {
					b.addMul(z[i], d, splat(w.at(i)))
				}
				b.step(row, xStride)
				b.advance(mean, word)
				b.advance(w.pointers[0], word)
			}
			if !isHead {
				b.repeat(b.pointer(at(done)), func() { addVariable(0) })
				b.advance(done, height)
			}
			for i := range height {
				b.scope(func() { addVariable(i) })
				b.addMul(sum, z[i], z[i])
				b.step(firstW, spacing.stride)
			}
		}
		b.choose("head", []int{3, 2, 1}, func(height int) { block(height, true) })
		b.repeat(b.arg("blocks"), func() { block(4, false) })
		b.horner(sum, b.vectorOf(1, num(-0.5)), b.scalar("offset"))
		b.store(at(dst), sum)
	})
}

// negligible must agree with its namesake in linalg.
const negligible = -600

func softmax(b *builder) {
	logSum, x := b.arg("logSum"), b.arg("x")
	b.sweep(b.length("logSum"), []int{b.wide(4, 2)}, []intReg{logSum, x}, func(width int) {
		top, sum := b.vectorOf(width, num(math.Inf(-1))), b.vectorOf(width, num(0))
		b.downRows(x, func(row memory) { b.binary(opMax, top, top, row) })
		b.downRows(x, func(row memory) {
			d, p := b.vector(width), b.vector(width)
			b.sub(d, row, top)
			b.binary(opMax, p, num(negligible), d)
			b.expInRange(p)
			b.replaceIfLess(p, num(0), d, num(negligible))
			b.add(sum, sum, p)
			b.store(row, p)
		})
		b.scope(func() {
			share := b.vector(width)
			b.div(share, num(1), sum)
			b.downRows(x, func(row memory) {
				p := b.vector(width)
				b.mul(p, share, row)
				b.store(row, p)
			})
		})
		nan := b.vector(width) // zero, unless the sum is NaN
		b.sub(nan, sum, sum)
		b.logNormal(sum, nan)
		b.add(sum, sum, top)
		b.store(at(logSum), sum)
	})
}

// momentHeights returns the numbers of variables that the moment kernels take, the most first.
func (b *builder) momentHeights() []int { return []int{4, 3, 2, 1}[b.wide(0, 1):] }

// deviation sets d to row i of x less its centre.
func (b *builder) deviation(d vector, x rows, centre intReg, i int) {
	b.sub(d, x.at(i), splat(at(centre).plus(i*word)))
	b.trim(d)
}

// addTotals adds the lanes of sums[i][j] to second[i, j], the rows of sums being aligned on the right.
func (b *builder) addTotals(sums []vector) {
	second, stride := b.arg("second"), b.stride("secondStride")
	for _, row := range sums {
		for j := range row {
			b.addTotal(at(second).plus((len(sums[0])-len(row)+j)*word), row[j:j+1])
		}
		b.step(second, stride)
	}
}

func addMoments(b *builder) {
	b.choose("rows", b.momentHeights(), func(height int) {
		x, centre, w := b.rowsFrom(b.arg("x"), height, b.spacing("xStride")), b.arg("centre"), b.arg("w")
		first, second := b.vectorOf(height, num(0)), make([]vector, height)
		for i := range second {
			second[i] = b.vectorOf(height-i, num(0))
		}
		b.sweep(b.length("w"), nil, append(x.pointers, w), func(int) {
			d := b.vector(height)
			for i := range d {
				b.deviation(d[i:i+1], x, centre, i)
			}
			weighted := b.vector(1)
			for i := range d {
				b.mul(weighted, at(w), d[i])
				b.add(first[i:i+1], first[i:i+1], weighted)
				b.addMul(second[i], d[i:], weighted)
			}
		})
		b.addTotals(second)
		sums := b.arg("first")
		for i := range first {
			b.addTotal(at(sums).plus(i*word), first[i:i+1])
		}
	})
}

func addCrossMoments(b *builder) {
	full := b.momentHeights()[0]
	b.choose("rows", b.momentHeights(), func(height int) {
		spacing := b.spacing("xStride")
		x, y := b.rowsFrom(b.arg("x"), height, spacing), b.rowsFrom(b.arg("y"), full, spacing)
		centre, yCentre, w := b.arg("centre"), b.arg("yCentre"), b.arg("w")
		second := b.zeros(height, full)
		b.sweep(b.length("w"), nil, []intReg{x.pointers[0], y.pointers[0], w}, func(int) {
			e, d := b.vector(full), b.vector(1)
			for j := range e {
				b.deviation(e[j:j+1], y, yCentre, j)
			}
			for i := range second {
				b.deviation(d, x, centre, i)
				b.mul(d, d, at(w))
				b.addMul(second[i], e, d)
			}
		})
		b.addTotals(second)
	})
}
