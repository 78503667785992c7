package gp

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Relevance returns each input's share in how the posterior mean varies over the
// observed rows: the mean squared change when that input alone is taken from
// another row, over the sum for all inputs. It has the columns "input" and
// "relevance". Inputs that say the same thing divide their share.
func (p *Process) Relevance() (_ *table.Table, err error) {
	defer blame(&err)
	if err := p.observed("Relevance"); err != nil {
		return nil, err
	}
	shares, err := p.outlook().best.relevance(progress.Context())
	if err != nil {
		return nil, err
	}
	return table.New(table.Labels("input", p.inputs...), table.Numbers("relevance", shares...)), nil
}

func (p *gaussian) relevance(ctx context.Context) (_ []float64, err error) {
	h := p.held
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.shares == nil {
		h.shares = map[view][]float64{}
	}
	if h.shares[p.view] == nil {
		h.shares[p.view], err = p.coarse().swapInputs(ctx)
	}
	return slices.Clone(h.shares[p.view]), err
}

func (p *gaussian) swapInputs(ctx context.Context) ([]float64, error) {
	// Each pair costs the square of the inputs, so hundreds of those get rougher shares.
	pairs := min(max(10_000_000/(len(p.inputs)*len(p.inputs)), 40), 1000)
	random, n := condition.Random(), p.data.len()
	rows, others := make([]int, pairs), make([]int, pairs)
	for i := range rows {
		rows[i], others[i] = random.IntN(n), random.IntN(n)
	}
	all := p.data.inputs(func(gram.Channel) bool { return true })
	x, swapped := all.Rows(rows...), all.Rows(others...)
	base, err := p.meanAt(ctx, x)
	if err != nil {
		return nil, err
	}
	shares := make([]float64, len(p.inputs))
	for d, name := range p.inputs {
		moved, err := p.meanAt(ctx, x.WithColumns(swapped.Column(name)))
		if err != nil {
			return nil, fmt.Errorf("with %q from another row: %w", name, err)
		}
		floats.Sub(moved, base)
		shares[d] = floats.Dot(moved, moved)
	}
	if sum := floats.Sum(shares); sum > 0 {
		floats.Scale(1/sum, shares)
	}
	return shares, nil
}
