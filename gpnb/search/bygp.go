package search

import (
	"errors"
	"fmt"
	"math"

	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// ByGP suggests the experiments that a posterior expects most of: Bayesian optimisation.
//
// The value to beat is the model's best estimate at the experiments made, so that one lucky measurement does
// not set the bar. Rows of the model's table that have no result count as running. A [Batch] is chosen one by one,
// each as if those before it had come out as predicted.
//
// A model that is [gp.Process.Automatic] is made to predict, so the scores may come from a second fit to the same rows
// that is better at finding an optimum. Any other model is used as it is.
func ByGP(process *gp.Process, goal Goal, options ...Option) (_ *Suggestion, err error) {
	defer blame(&err)
	s, err := gather(options)
	if err != nil {
		return nil, err
	}
	if process == nil || process.Inputs() == nil {
		return nil, errors.New("ByGP needs a process with observations; AtRandom suggests the first experiments")
	}
	if err := goal.check(process.Outputs()); err != nil {
		return nil, err
	}
	for _, output := range goal.outputs() {
		if name := process.Output(output).Name(); name != output {
			return nil, fmt.Errorf("the process is a view of %q: give the process of %q itself", name, output)
		}
	}
	next := &Suggestion{goal: goal, process: process}
	m := model{data: observationsOf(process, goal.outputs()), inputs: process.Inputs(), outputs: process.Outputs()}
	m.belief = func(output string, sp *space) (belief, error) {
		own, objectives := process.Output(output), goal.objectives()
		if !own.Automatic() {
			return newProcessBelief(own), nil
		}
		own, err := completed(s.ctx, own, sp)
		if err != nil {
			return nil, err
		}
		if len(objectives) == 1 && objectives[0].output == output && objectives[0].direction != 0 && s.acquisition.rank == nil {
			return refit(s.ctx, own, objectives[0], sp)
		}
		return newProcessBelief(own), nil
	}
	if err := next.suggest(m, s); err != nil {
		return nil, err
	}
	return next, nil
}

// observationsOf returns the table that a process was fitted to or, for a stated one, its observations of some outputs.
func observationsOf(process *gp.Process, outputs []string) (all *table.Table) {
	if d := process.Table(); d != nil {
		return d
	}
	for _, output := range outputs {
		data := process.Output(output).Data()
		if data.X == nil {
			continue
		}
		d := data.X
		for _, name := range outputs {
			d = d.With(name, math.NaN())
		}
		if d = d.With(output, data.Y...); all != nil {
			d = all.Append(d)
		}
		all = d
	}
	return all
}

// processBelief is the Gaussian process that has the mean and covariance of a fit's members taken together.
// So where they disagree, as they do while the parameters are uncertain, it is in doubt.
type processBelief struct {
	process *gp.Process
	members []gp.Member
}

// mostMembers of a fit's equally likely ones are enough to choose by.
const mostMembers = 6

func newProcessBelief(process *gp.Process) processBelief {
	b := processBelief{process, process.Members()}
	if all := b.members; len(all) > mostMembers {
		b.members = nil
		for k := range mostMembers {
			b.members = append(b.members, gp.Member{Weight: 1.0 / mostMembers, Process: all[len(all)-1-k*(len(all)-1)/mostMembers].Process})
		}
	}
	return b
}

func (b processBelief) warp(y float64) float64   { return b.process.Warp(y) }
func (b processBelief) unwarp(z float64) float64 { return b.process.Unwarp(z) }

func (b processBelief) forecast(x *table.Table) (*forecast, error) {
	f := &forecast{x: x}
	for _, m := range b.members {
		p, err := m.Process.Predict(x)
		if err != nil {
			return nil, err
		}
		mean, sd := p.Mean(), p.SD()
		if len(b.members) == 1 {
			return &forecast{x: x, mean: mean, sd: sd}, nil
		}
		if f.mean == nil {
			f.mean, f.sd = make([]float64, x.Len()), make([]float64, x.Len())
		}
		linalg.AddScaled(f.mean, m.Weight, mean)
		linalg.Product(sd, sd, sd)
		linalg.AddScaled(f.sd, m.Weight, sd)
		f.offsets = append(f.offsets, mean)
	}
	for k, offset := range f.offsets {
		linalg.AddScaled(offset, -1, f.mean)
		linalg.Affine(offset, math.Sqrt(b.members[k].Weight), offset, 0)
		linalg.AddProduct(f.sd, offset, offset)
	}
	linalg.Sqrt(f.sd, f.sd)
	return f, nil
}

func (b processBelief) cov(f, g *forecast) (linalg.Matrix, error) {
	cov, turned := linalg.NewMatrix(f.x.Len(), g.x.Len()), linalg.NewMatrix(f.x.Len(), g.x.Len())
	for k, m := range b.members {
		own, err := m.Process.CrossCov(g.x, f.x) // which solves for its second table, the smaller
		if err != nil {
			return cov, err
		}
		turned.CopyT(linalg.Matrix(own.RawMatrix()))
		for i := range cov.Rows {
			if linalg.AddScaled(cov.Row(i), m.Weight, turned.Row(i)); f.offsets != nil {
				linalg.AddScaled(cov.Row(i), f.offsets[k][i], g.offsets[k])
			}
		}
	}
	return cov, nil
}

func (b processBelief) results(x *table.Table) ([]float64, error) { return estimates(b, x) }

// estimates returns the middle of a belief at the rows of x, in the output's units.
func estimates(b belief, x *table.Table) ([]float64, error) {
	f, err := b.forecast(x)
	if err != nil {
		return nil, err
	}
	for i, z := range f.mean {
		f.mean[i] = b.unwarp(z)
	}
	return f.mean, nil
}

func (b processBelief) predict(x *table.Table) (prediction, error) {
	p, err := b.process.Predict(x)
	if err != nil {
		return prediction{}, err
	}
	lower, upper := p.Band(0.95)
	return prediction{p.Mean(), p.SD(), lower, upper}, nil
}
