package gp

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Member is one of the Gaussian processes that a fit averages over.
type Member struct {
	Weight  float64  // the weights add up to 1
	Process *Process // takes the user's inputs, and gives values on the scale of [Process.Warp]
}

// Members returns the processes, each with one likely setting of the parameters, whose
// average is p. A process that [Fit] did not make is its own only member. It panics
// if a joint process has no output chosen.
func (p *Process) Members() []Member {
	if p.fit == nil {
		return []Member{{1, p}}
	}
	p.mustChoose("Members")
	o, f := p.outlook(), *p.fit
	f.targets, f.seen = nil, map[gram.Channel]Data{}
	for at, name := range o.best.model.outputs {
		of := p.mustFind(name)
		seen := p.fit.seen[gram.Channel{Output: of, Slope: gram.Level}]
		seen.Y = slices.Clone(seen.Y)
		for i, y := range seen.Y {
			seen.Y[i] = p.fit.targets[of].link.at(y)
		}
		f.targets, f.seen[gram.Channel{Output: at, Slope: gram.Level}] = append(f.targets, target{name: name, link: direct, widen: 1}), seen
		for slope := range p.inputs { // a fit takes slopes only on the target's own scale
			if seen, ok := p.fit.seen[gram.Channel{Output: of, Slope: slope}]; ok {
				f.seen[gram.Channel{Output: at, Slope: slope}] = seen
			}
		}
	}
	members := make([]Member, len(o.draws))
	for k, draw := range o.draws {
		own := f
		own.beliefs = []belief{certain(o.frame, draw)}
		members[k] = Member{1 / float64(len(members)), &Process{gaussian: draw, fit: &own}}
	}
	return members
}

// Warp returns a value of the output in view on the scale on which p's members are
// Gaussian. It is increasing, and changes nothing unless [Fit] chose another scale.
func (p *Process) Warp(y float64) float64 { return p.link("Warp").at(y) }

// Unwarp is the inverse of [Process.Warp], kept within the output's limits.
func (p *Process) Unwarp(z float64) float64 { return p.link("Unwarp").back(z) }

func (p *Process) link(call string) link {
	if p.fit == nil {
		return direct
	}
	p.mustChoose(call)
	return p.fit.targets[p.view.output].link
}

func (p *Process) mustChoose(call string) {
	if p.view.output == unchosen {
		panic("gp." + call + ": choose an output with Output")
	}
}

// CrossCov returns the covariance of f at the rows of a with f at the rows of b. It
// is for a Gaussian process: one that was stated, or one of [Process.Members].
func (p *Process) CrossCov(a, b *table.Table) (_ *mat.Dense, err error) {
	defer blame(&err)
	o, ctx := p.outlook(), progress.Context()
	if len(o.draws) > 1 || *o.link != direct {
		return nil, errors.New("CrossCov is for a Gaussian process: call it on each of Members")
	}
	var q [2]query
	for i, x := range []*table.Table{a, b} {
		inputs, err := o.read(x)
		if err == nil {
			q[i], err = o.best.query(inputs.x)
		}
		if err != nil {
			return nil, err
		}
	}
	if a.Len() == 0 || b.Len() == 0 {
		return nil, errors.New("a table of no rows has no covariance")
	}
	cov := linalg.NewMatrix(a.Len(), b.Len())
	e, isExact := q[0].post.(*exact)
	if !isExact {
		const block = 256
		for first := 0; first < a.Len(); first += block {
			count, both := min(block, a.Len()-first), q[0]
			both.points = q[0].points.Slice(first, first+count).Append(q[1].points)
			all, _, err := both.covariance(ctx, linalg.NewMatrix)
			if err != nil {
				return nil, err
			}
			cov.Slice(first, first+count, 0, cov.Cols).Copy(all.Slice(0, count, count, all.Cols))
		}
		return cov.Dense(), nil
	}
	// k(a, b) − k(a, X)·K⁻¹·k(X, b), with the solve on the side of b.
	var scratch linalg.Scratch
	defer scratch.Release()
	k, withA, withB := q[0].k, scratch.Matrix(e.points.Len(), a.Len()), scratch.Matrix(e.points.Len(), b.Len())
	if err := cmp.Or(k.Cross(ctx, withA, e.points, q[0].points), k.Cross(ctx, withB, e.points, q[1].points), k.Cross(ctx, cov, q[0].points, q[1].points)); err != nil {
		return nil, err
	}
	linalg.SolveUT(e.seen.U, withB)
	linalg.SolveU(e.seen.U, withB)
	linalg.AddMulTN(cov, -1, withA, withB)
	return cov.Dense(), nil
}
