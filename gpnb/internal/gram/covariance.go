package gram

import (
	"context"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
)

// Covariance is that of a joint process: between output o at x and output o′ at
// x′ it is Coupling[o,o′]·k(x, x′), differentiated where a point is a slope.
type Covariance struct {
	Kernel   Kernel        // bound
	Coupling linalg.Matrix // both triangles; empty for a single output
}

// Rows gives the part of a matrix that is wanted in row i: the position of its
// first column, and its entries. Several goroutines call it, once for each row.
type Rows func(i int) (from int, entries []float64)

// blockRows is the number of rows that one thread takes at a time.
const blockRows = 32

// piece is a run of entries of one row that lie between the same two channels.
type piece struct {
	row
	of, with Channel
	entries  []float64
}

// sweep visits every piece of the wanted rows, in parallel over their blocks.
func (c Covariance) sweep(ctx context.Context, a, b Points, width int, rows Rows, visit func(block int, p *piece)) error {
	inputs, leaves := a.X.Rows, 0
	c.Kernel.root.leaves(func(*leaf) { leaves++ })
	size := c.Kernel.root.stackSize(inputs) + 8*tile + inputs
	cost := blockRows * width * leaves * (40 + 3*inputs)
	return parallel.Try(ctx, (a.Len()+blockRows-1)/blockRows, cost, func(block int) error {
		var scratch linalg.Scratch
		defer scratch.Release()
		p := &piece{row: row{x: b.X, stack: scratch.Vector(size)}}
		p.a = p.vector(inputs)
		stack := p.stack
		for i := block * blockRows; i < min((block+1)*blockRows, a.Len()); i++ {
			a.X.Col(p.a, i)
			p.of = a.Channel(i)
			for from, rest := rows(i); len(rest) > 0; {
				run := b.runs[b.runAt(from)]
				count := min(len(rest), run.end-from, tile)
				p.x.Cols, p.x.Data, p.stack = count, b.X.Data[from:], stack
				p.with, p.entries = run.Channel, rest[:count]
				visit(block, p)
				from, rest = from+count, rest[count:]
			}
		}
		return nil
	})
}

func (c Covariance) fill(ctx context.Context, a, b Points, width int, rows Rows) error {
	return c.sweep(ctx, a, b, width, rows, func(_ int, p *piece) {
		c.Kernel.root.between(p.row, p.of.Slope, p.with.Slope, p.entries)
		if c.Coupling.Rows > 0 {
			linalg.Affine(p.entries, c.Coupling.At(p.of.Output, p.with.Output), p.entries, 0)
		}
	})
}

// whole wants all of m.
func whole(m linalg.Matrix) Rows { return func(i int) (int, []float64) { return 0, m.Row(i) } }

// Upper wants the upper triangle of m.
func Upper(m linalg.Matrix) Rows { return func(i int) (int, []float64) { return i, m.Row(i)[i:] } }

// diagonal wants the diagonal of a matrix, held in d.
func diagonal(d []float64) Rows { return func(i int) (int, []float64) { return i, d[i : i+1] } }

// Cross sets k to the covariances of a, by row, with b. Like every method that
// takes a context, it fails only if that ends.
func (c Covariance) Cross(ctx context.Context, k linalg.Matrix, a, b Points) error {
	return c.fill(ctx, a, b, b.Len(), whole(k))
}

// Gram sets the upper triangle of k to the covariances among p.
func (c Covariance) Gram(ctx context.Context, k linalg.Matrix, p Points) error {
	return c.fill(ctx, p, p, p.Len()/2, Upper(k))
}

// Variances sets v to the variance at each point.
func (c Covariance) Variances(ctx context.Context, v []float64, p Points) error {
	if !c.sameVariance(p) {
		return c.fill(ctx, p, p, 8, diagonal(v))
	}
	err := c.fill(ctx, p.Slice(0, 1), p, 1, diagonal(v))
	linalg.Fill(v, v[0])
	return err
}

func (c Covariance) sameVariance(p Points) bool {
	return len(p.runs) == 1 && p.Len() > 0 && c.Kernel.Stationary()
}

// PullVariances is [Covariance.Pull] for weights on the variances alone.
func (c Covariance) PullVariances(ctx context.Context, grad []float64, p Points, w []float64) error {
	if c.sameVariance(p) {
		w[0], p = linalg.Sum(w), p.Slice(0, 1)
	}
	return c.Pull(ctx, grad, p, p, diagonal(w))
}

// GradientLen returns the length of a gradient: an entry for each parameter of
// the kernel, then one for each entry of the coupling, row after row.
func (c Covariance) GradientLen() int { return c.Kernel.Len() + c.Coupling.Rows*c.Coupling.Rows }

// Pull adds Σᵢⱼ w[i,j]·∂k(aᵢ, bⱼ)/∂θ to grad for every θ at once, over the
// entries of w that are given. It may overwrite them. No matrix of derivatives
// is ever formed.
func (c Covariance) Pull(ctx context.Context, grad []float64, a, b Points, w Rows) error {
	var scratch linalg.Scratch
	defer scratch.Release()
	k, count := c.Kernel, c.Kernel.Len()
	// Each block sums on its own, so that the total does not depend on the threads.
	// The second half of its row takes what is already a derivative by the value.
	sums := scratch.Matrix((a.Len()+blockRows-1)/blockRows, 2*len(grad))
	sums.Zero()
	var nudged []nudge
	if a.hasSlopes() || b.hasSlopes() {
		nudged = k.nudges()
	}
	err := c.sweep(ctx, a, b, b.Len(), w, func(block int, p *piece) {
		byRaised, byValue := sums.Row(block)[:len(grad)], sums.Row(block)[len(grad):]
		i, j, tmp := p.of.Slope, p.with.Slope, p.spare()
		if outputs := c.Coupling.Rows; outputs > 0 {
			k.root.between(p.row, i, j, tmp)
			byValue[count+p.of.Output*outputs+p.with.Output] += linalg.Dot(p.entries, tmp)
			linalg.Affine(p.entries, c.Coupling.At(p.of.Output, p.with.Output), p.entries, 0)
		}
		if i == Level && j == Level {
			k.root.pull(p.row, p.entries, byRaised)
			return
		}
		below := p.spare()
		for at, n := range nudged {
			n.above.between(p.row, i, j, tmp)
			n.below.between(p.row, i, j, below)
			linalg.AddScaled(tmp, -1, below)
			byValue[at] += linalg.Dot(p.entries, tmp) / n.width
		}
	})
	for block := range sums.Rows {
		row := sums.Row(block)
		linalg.AddScaled(grad, 1, row[len(grad):])
		if block > 0 {
			linalg.AddScaled(sums.Row(0)[:count], 1, row[:count])
		}
	}
	if sums.Rows > 0 {
		k.root.leaves(func(l *leaf) {
			for i, p := range l.params {
				grad[l.offset+i] += p.Chain(sums.At(0, l.offset+i))
			}
		})
	}
	return err
}

// nudge is a kernel with one parameter a little above and below its value. The
// gradient of covariances with slopes is the central difference of the two.
type nudge struct {
	above, below *node
	width        float64
}

func (k Kernel) nudges() []nudge {
	var params []Param
	k.root.leaves(func(l *leaf) { params = append(params, l.params...) })
	values, nudges := make([]float64, len(params)), make([]nudge, len(params))
	for i, p := range params {
		values[i] = p.Value
	}
	for i, p := range params {
		above, below := k.Clone(), k.Clone()
		values[i] = p.Value + p.step()
		above.Set(values)
		values[i] = p.Value - p.step()
		below.Set(values)
		values[i] = p.Value
		nudges[i] = nudge{above.root, below.root, 2 * p.step()}
	}
	return nudges
}
