package gp

import (
	"maps"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// fitted is what [Fit] adds to the formulas.
type fitted struct {
	table       *table.Table // as it was given, with the rows of any Update
	schema      schema.Schema
	kernel      gram.Kernel // as it was stated; zero if Fit chose
	noiseColumn string
	stated      bool // the options said anything of the model

	targets []target
	beliefs []belief // the first is of all the targets, and its best is the Process's own gaussian
	seen    map[gram.Channel]Data
}

// target is how one output is predicted.
type target struct {
	name   string
	link   link
	belief int
	widen  float64
	wild   []int // rows of the table
}

func (f *fitted) clone() *fitted {
	g := *f
	g.targets, g.beliefs, g.seen = slices.Clone(f.targets), slices.Clone(f.beliefs), maps.Clone(f.seen)
	return &g
}

// only returns p with g, a gaussian of the same shape as its own, in place of all that it averaged over.
func (p *Process) only(g *gaussian, err error) (*Process, error) {
	q := &Process{g, p.fit, p.notes}
	if p.fit != nil {
		q.fit = p.fit.clone()
		q.fit.beliefs = []belief{certain(p.frame(), g)}
		for o := range q.fit.targets {
			q.fit.targets[o].belief, q.fit.targets[o].widen = 0, 1
		}
	}
	if err != nil {
		return nil, err
	}
	return q, nil
}

// Table returns the table that p was fitted to, whole, with the rows of any
// [Process.Update]. It is nil unless [Fit] made p.
func (p *Process) Table() *table.Table {
	if p.fit == nil {
		return nil
	}
	return p.fit.table
}

// Automatic reports whether [Fit] chose the form of p and averaged over its parameters, with no
// kernel, mean, noise, limit or rule stated. Another model of the same table then overrules
// nothing that its user said.
func (p *Process) Automatic() bool {
	return p.fit != nil && !p.fit.stated && len(p.outlook().draws) > 1
}

// Wild returns the rows of [Process.Table] whose values of the output in view
// [Fit] left out as far from all that the others suggest. [KeepAll] keeps them.
func (p *Process) Wild() []int {
	if p.fit == nil || p.view.output == unchosen {
		return nil
	}
	return slices.Clone(p.fit.targets[p.view.output].wild)
}
