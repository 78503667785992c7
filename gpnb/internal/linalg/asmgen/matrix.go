package main

const cacheLine = 64

var matrixKernels = []kernel{
	{"multiply", "rows, cols, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, bStride int, c []float64, cStride int", multiply},
	{"substitute", "rows, cols int, u []float64, uStride int, b []float64, bStride int", substitute},
	{"copyRows", "rows, cols int, dst []float64, dstStride int, x []float64, xStride int", copyRows},
	{"addColumnSquares", "dst []float64, rows int, x []float64, xStride int", addColumnSquares},
	{"scaleOuter", "rows int, dst, x []float64, xStride int, f []float64", scaleOuter},
	{"addOuters", "rows int, dst []float64, xStride int, x, y []float64", addOuters},
}

// stripHeights returns the numbers of rows that multiply and substitute take.
func (b *builder) stripHeights() []int { return []int{8, 4, 2, 1}[b.wide(0, 1):] }

// multiply keeps a tile of the result in registers, three vectors wide if it has
// the full height, while it runs down the rows of b.
func multiply(b *builder) {
	firstB, firstC := b.arg("b"), b.arg("c")
	b.choose("rows", b.stripHeights(), func(height int) {
		widths := map[int][]int{8: {3, 2}, 4: {3, 2}, 2: {4, 2}, 1: {6, 5, 4, 3, 2}}[height]
		if b.unfused && height == 4 {
			widths = []int{2}
		}
		eachRowOfC := func(visit func(i int, row memory)) {
			b.scope(func() {
				row, stride := b.pointer(at(firstC)), b.stride("cStride")
				for i := range height {
					b.scope(func() { visit(i, at(row)) })
					b.step(row, stride)
				}
			})
		}
		b.sweep(b.arg("cols"), widths, []intReg{firstB, firstC}, func(width int) {
			eachRowOfC(func(_ int, row memory) {
				for offset := 0; offset < width*b.lanes*word; offset += cacheLine {
					b.t.prefetch(row.plus(offset), 1)
				}
			})
			tile := b.zeros(height, width)
			b.scope(func() { b.accumulate(tile, b.pointer(at(firstB))) })
			alpha := b.scalar("alpha")
			eachRowOfC(func(i int, row memory) {
				b.horner(tile[i], alpha, row)
				b.store(row, tile[i])
			})
		})
	})
}

// accumulate adds a·b to a tile, given where the tile's columns start in b.
func (b *builder) accumulate(tile []vector, rowOfB intReg) {
	a := b.rowsFrom(b.arg("a"), len(tile), b.spacing("aRow"))
	aStep, bStride := b.stride("aStep"), b.stride("bStride")
	b.repeat(b.arg("depth"), func() {
		v := b.vectorOf(len(tile[0]), at(rowOfB))
		for i, sum := range tile {
			b.addMul(sum, v, splat(a.at(i)))
		}
		if len(tile) == b.stripHeights()[0] {
			b.t.prefetch(a.at(0).plus(2*cacheLine-word), 2) // the next strip, if a is transposed
		}
		for _, p := range a.pointers {
			b.step(p, aStep)
		}
		b.step(rowOfB, bStride)
	})
}

func substitute(b *builder) {
	b.choose("rows", b.stripHeights(), func(height int) {
		u := b.rowsFrom(b.arg("u"), height, b.spacing("uStride"))
		x := b.rowsFrom(b.arg("b"), height, b.spacing("bStride"))
		reciprocals := b.vector(height)
		for i := range height {
			b.div(reciprocals[i:i+1], num(1), splat(u.at(i).plus(i*word)))
		}
		b.sweep(b.arg("cols"), []int{2}, x.pointers, func(width int) {
			v := make([]vector, height)
			for i := range v {
				v[i] = b.vectorOf(width, x.at(i))
			}
			for i := range v {
				b.mul(v[i], v[i], reciprocals[i])
				b.store(x.at(i), v[i])
				for j := i + 1; j < height; j++ {
					b.subMul(v[j], v[i], splat(u.at(i).plus(j*word)))
				}
			}
		})
	})
}

// downRows calls visit with each row of x in turn, from first.
func (b *builder) downRows(first intReg, visit func(row memory)) {
	b.scope(func() {
		row, stride := b.pointer(at(first)), b.stride("xStride")
		b.repeat(b.arg("rows"), func() {
			visit(at(row))
			b.step(row, stride)
		})
	})
}

func copyRows(b *builder) {
	dst, x, dstStride := b.arg("dst"), b.arg("x"), b.stride("dstStride")
	b.sweep(b.arg("cols"), []int{3}, []intReg{dst, x}, func(width int) {
		to := b.pointer(at(dst))
		b.downRows(x, func(row memory) {
			b.store(at(to), b.vectorOf(width, row))
			b.step(to, dstStride)
		})
	})
}

func addColumnSquares(b *builder) {
	dst, x := b.arg("dst"), b.arg("x")
	b.sweep(b.length("dst"), []int{6, 3}, []intReg{dst, x}, func(width int) {
		sum := b.vectorOf(width, num(0))
		b.downRows(x, func(row memory) {
			v := b.vectorOf(width, row)
			b.addMul(sum, v, v)
		})
		b.add(sum, sum, at(dst))
		b.store(at(dst), sum)
	})
}

func scaleOuter(b *builder) {
	dst, x, f := b.arg("dst"), b.arg("x"), b.arg("f")
	b.sweep(b.length("f"), []int{5, 4, 3, 2}, []intReg{dst, x, f}, func(width int) {
		across, down, to, stride := b.vectorOf(width, at(f)), b.arg("f"), b.pointer(at(dst)), b.stride("xStride")
		b.downRows(x, func(row memory) {
			v := b.vector(width)
			b.mul(v, across, splat(at(down)))
			b.mul(v, v, row)
			b.store(at(to), v)
			b.advance(down, word)
			b.step(to, stride)
		})
	})
}

// addOuters rounds both products, so that an element and its mirror image get the same sum.
func addOuters(b *builder) {
	dst, x, y := b.arg("dst"), b.arg("x"), b.arg("y")
	b.sweep(b.length("x"), []int{5, 4, 3, 2}[b.wide(0, 2):], []intReg{dst, x, y}, func(width int) {
		xs, ys, downX, downY := b.vectorOf(width, at(x)), b.vectorOf(width, at(y)), b.arg("x"), b.arg("y")
		b.downRows(dst, func(row memory) {
			v, w := b.vector(width), b.vector(width)
			b.mul(v, xs, splat(at(downY)))
			b.mul(w, ys, splat(at(downX)))
			b.add(v, v, w)
			b.add(v, v, row)
			b.store(row, v)
			b.advance(downX, word)
			b.advance(downY, word)
		})
	})
}
