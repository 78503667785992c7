package picture

import (
	"math"
	"math/bits"
)

// scanner finds how much of each pixel an outline covers. Each edge leaves, in
// the pixels it crosses, the change in cover that it makes; summing along a row
// gives the cover. Only those pixels are visited, so a thin curve across the
// page is as cheap as it is short, and a dense one is not quadratic.
type scanner struct {
	width, height int
	words         int       // of crossed, in each row
	change        []float32 // 64·words in each row
	crossed       []uint64  // a bit for each entry of change
	top, bottom   int       // the rows with any
}

func newScanner(width, height int) *scanner {
	words := (width+1)/64 + 1
	return &scanner{width, height, words, make([]float32, 64*words*height), make([]uint64, words*height), height, 0}
}

func (s *scanner) add(row, column int, change float64) {
	i := 64*s.words*row + column
	s.change[i] += float32(change)
	s.crossed[i/64] |= 1 << (i % 64)
}

// edge adds a side of the outline, in pixels.
func (s *scanner) edge(a, b point) {
	sign := 1.0
	if a.y > b.y {
		a, b, sign = b, a, -1
	}
	if b.y-a.y < 1e-9 {
		return
	}
	slope := (b.x - a.x) / (b.y - a.y)
	first, last := max(0, int(math.Floor(a.y))), min(s.height, int(math.Ceil(b.y)))
	s.top, s.bottom = min(s.top, first), max(s.bottom, last)
	for row := first; row < last; row++ {
		y0, y1 := max(a.y, float64(row)), min(b.y, float64(row+1))
		x0, x1 := a.x+(y0-a.y)*slope, a.x+(y1-a.y)*slope
		s.cross(row, min(x0, x1), max(x0, x1), sign*(y1-y0))
	}
}

// cross adds the part of an edge that lies in one row and rises by so much.
func (s *scanner) cross(row int, left, right, rise float64) {
	right = max(right, left+1e-6)
	perUnit := rise / (right - left)
	if left < 0 {
		s.add(row, 0, perUnit*(min(right, 0)-left))
		left = 0
	}
	for right = min(right, float64(s.width)); left < right; {
		column := int(left)
		next := min(right, float64(column+1))
		part, middle := perUnit*(next-left), (left+next)/2-float64(column)
		s.add(row, column, part*(1-middle))
		s.add(row, column+1, part*middle)
		left = next
	}
}

// sweep visits each run of pixels of equal cover, and clears the scanner.
func (s *scanner) sweep(visit func(row, from, to int, cover float32)) {
	for row := s.top; row < s.bottom; row++ {
		from, cover := 0, float32(0)
		runTo := func(to int) {
			if c := max(cover, -cover); c > 0.01 && from < to {
				visit(row, from, to, min(c, 1))
			}
			from = to
		}
		crossed, change := s.crossed[s.words*row:][:s.words], s.change[64*s.words*row:]
		for w, word := range crossed {
			for ; word != 0; word &= word - 1 {
				column := 64*w + bits.TrailingZeros64(word)
				runTo(min(column, s.width))
				cover, change[column] = cover+change[column], 0
			}
		}
		runTo(s.width)
		clear(crossed)
	}
	s.top, s.bottom = s.height, 0
}
