package linalg

import (
	"math/bits"
	"sync"
)

// Scratch lends working memory, which is not cleared. The zero value is ready
// for use by one goroutine:
//
//	var s linalg.Scratch
//	defer s.Release()
type Scratch struct{ lent *buffer }

type buffer struct {
	data []float64
	pool *sync.Pool
	next *buffer
}

// pools holds buffers by size, eight sizes to each doubling.
var pools [8 * bits.UintSize]sync.Pool

// Vector lends n numbers.
func (s *Scratch) Vector(n int) []float64 {
	shift := bits.Len(uint(max(n, 64)-1)) - 4
	steps := (max(n, 64)-1)>>shift + 1 // 9 to 16
	pool := &pools[8*shift+steps-9]
	b, ok := pool.Get().(*buffer)
	if !ok {
		b = &buffer{data: allocate(steps << shift), pool: pool}
	}
	b.next, s.lent = s.lent, b
	return b.data[:n:n]
}

// Matrix lends a matrix.
func (s *Scratch) Matrix(rows, cols int) Matrix {
	stride := strideFor(cols)
	return Matrix{rows, cols, s.Vector(rows * stride), stride}
}

// Release takes back all that s has lent.
func (s *Scratch) Release() {
	for s.lent != nil {
		b := s.lent
		s.lent, b.next = b.next, nil
		b.pool.Put(b)
	}
}
