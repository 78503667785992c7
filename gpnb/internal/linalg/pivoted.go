package linalg

import "math"

// PivotedCholesky factors a symmetric matrix that may be only semi-definite. Each
// step takes the variable with the largest share of its scale left as variance,
// until no share is above least; a variable whose scale is zero is never taken.
//
// It returns the variables in the order taken. As many of a's first rows then
// hold, whole and in a's own order of columns, a matrix R with RᵀR = a.
func PivotedCholesky(a Matrix, scale []float64, least float64) (taken []int) {
	const height = 72
	n := a.order()
	var s Scratch
	defer s.Release()
	p := pivoting{a: a, panel: s.Matrix(min(n, height), n), left: s.Vector(n), scale: s.Vector(n), order: make([]int, n)}
	copy(p.scale, scale)
	for i := range n {
		p.left[i], p.order[i] = a.At(i, i), i
	}
	column := s.Vector(height)
	for top, k := 0, 0; ; top = k {
		for ; k < top+height; k++ {
			next := p.largest(k, least)
			if next < 0 {
				break
			}
			p.bring(next, k, k-top)
			row, above := p.panel.row(k - top)[k:], p.panel.Slice(0, k-top, k, n)
			AddMulTVec(row, -1, above, above.Col(column, 0))
			pivot := math.Sqrt(p.left[k])
			Standardize(row, row, 0, 1/pivot)
			row[0] = pivot
			left := p.left[k:][:len(row)]
			for j, v := range row {
				left[j] -= v * v
			}
		}
		p.store(top, k)
		if k < top+height {
			return p.order[:k]
		}
		AddSymTN(a.Slice(k, n, k, n), -1, p.panel.Columns(k, n))
	}
}

// pivoting is the state of [PivotedCholesky], with the variables in the order of their positions.
type pivoting struct {
	a     Matrix    // from the next position on, the covariance that earlier panels leave
	panel Matrix    // the rows of R not yet taken out of a
	left  []float64 // the variances that all the rows of R leave
	scale []float64 // what each is measured against
	order []int     // the variable at each position
}

// largest returns the position, from k on, of the next pivot, or −1. A tie goes to the first variable.
func (p *pivoting) largest(k int, least float64) int {
	const margin = 1 - 0x1p-50 // lets a product rule out most positions, where the quotient is slow
	best, left, scale := -1, p.left, p.scale[:len(p.left)]
	for j := k; j < len(left); j++ {
		if left[j] >= margin*least*scale[j] && scale[j] > 0 {
			if share := left[j] / scale[j]; share > least || share == least && best >= 0 && p.order[j] < p.order[best] {
				best, least = j, share
			}
		}
	}
	return best
}

// bring swaps position from with the earlier position k, and moves the new row k of a to a row of the panel.
func (p *pivoting) bring(from, k, panelRow int) {
	row, displaced := p.panel.row(panelRow), p.a.row(k)
	row[k] = 0
	copy(row[k+1:], displaced[k+1:])
	if from == k {
		return
	}
	for j := k + 1; j < from; j++ {
		entry := &p.a.row(j)[from]
		row[j], *entry = *entry, displaced[j]
	}
	copy(row[from+1:], p.a.row(from)[from+1:])
	copy(p.a.row(from)[from+1:], displaced[from+1:])
	for i := range panelRow {
		above := p.panel.row(i)
		above[k], above[from] = above[from], above[k]
	}
	p.left[k], p.left[from] = p.left[from], p.left[k]
	p.scale[k], p.scale[from] = p.scale[from], p.scale[k]
	p.order[k], p.order[from] = p.order[from], p.order[k]
}

// store copies the panel to rows [top, end) of a, each variable going back to its own column.
func (p *pivoting) store(top, end int) {
	for i := top; i < end; i++ {
		row, values := p.a.row(i), p.panel.row(i - top)[i:]
		clear(row)
		for j, variable := range p.order[i:][:len(values)] {
			row[variable] = values[j]
		}
	}
}
