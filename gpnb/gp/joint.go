package gp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
)

// jointValues is the most values of all targets together that their shared model is fitted to.
const jointValues = 1500

// together returns the shared model of all the targets, then a model of each alone,
// and says which predicts each. Rules name the shared model's parameters, so with any it is the only one.
func (st *study) together() ([]*trial, []target, error) {
	targets := make([]target, len(st.samples))
	d := design{kernel: st.kernel, frame: st.plainFrame(), expect: st.expect}
	if st.kernel.IsZero() {
		d.kernel = defaultKernel(gram.Matern52)
	}
	if st.plain || len(st.rules) > 0 {
		for _, rows := range st.samples {
			d.samples, d.links = append(d.samples, rows), append(d.links, st.plainLink(rows))
		}
		t, err := st.try(d, effort{st.from, st.restarts, finely})
		if err == nil && st.varying {
			t.gaussian, err = t.learnNoise(st.task, st.settings)
		}
		return []*trial{t}, targets, err
	}

	trials, fullest, values := []*trial{nil}, (*trial)(nil), 0
	for _, rows := range st.samples {
		t, err := st.alone(rows)
		if err != nil {
			return nil, nil, err
		}
		if trials, values = append(trials, t), values+t.data.len(); fullest == nil || t.data.len() > fullest.data.len() {
			fullest = t
		}
		d.samples, d.links = append(d.samples, t.samples[0]), append(d.links, t.links[0])
	}
	sampled := values > jointValues && !st.inducing.wanted()
	d.kernel, d.frame = fullest.kernel, fullest.frame
	if fullest.way == byStates && values <= tableRows { // or the shared model would take cycles for noise
		d.kernel, d.expect = fullest.model.kernel, nil
	}
	all := d
	if sampled {
		d.samples = slices.Clone(d.samples)
		keep := make([]bool, st.table.Len())
		for _, row := range scatter(len(keep), len(keep)*jointValues/values, st.seed) {
			keep[row] = true
		}
		for o, rows := range d.samples {
			d.samples[o] = rows.take(slices.DeleteFunc(condition.Rest(len(rows.y), nil), func(i int) bool { return i > 2 && !keep[rows.rows[i]] }))
		}
		st.notes = append(st.notes, fmt.Sprintf("The correlations are from a sample of about %d values.", jointValues))
	}
	// Only an output that lacks some rows can learn from the others. Without one, the shared model is just for the correlations.
	lacks := func(own *trial) bool {
		return !sampled && !st.varying && own.search != nil && own.data.len() < st.used.Len()-len(own.samples[0].wild)
	}
	e := effort{from: fullest.gaussian, tolerance: nearly}
	if slices.ContainsFunc(trials[1:], lacks) && fullest.way != byStates {
		e.restarts = 4
	}
	shared, err := st.try(d, e)
	if err != nil {
		return nil, nil, err
	}
	if trials[0] = shared; sampled && values <= tableRows {
		if trials[0], err = st.carried(shared, all); err != nil {
			return nil, nil, err
		}
	}
	for o := range targets {
		own, helps := trials[o+1], false
		if lacks(own) {
			if helps, err = shared.helps(st.task.Context(), o, own); err != nil {
				return nil, nil, err
			}
		}
		if !helps {
			targets[o].belief = o + 1
		}
	}
	return trials, targets, nil
}

// carried returns the model of a design with the parameters of t, which was fitted to some of its rows.
func (st *study) carried(t *trial, d design) (*trial, error) {
	p, inputs, err := st.observed(d)
	if err != nil {
		return nil, err
	}
	p.model, p.search = t.model, t.search
	if p, err = p.on(st.task.Context(), p.data); err == nil {
		p, err = p.weighingDoubts(st.task.Context(), inputs)
	}
	return &trial{design: d, gaussian: p}, err
}

// holdsAll says why p's own gaussian cannot stand for all of p, as a change of parameters needs.
func (p *Process) holdsAll() error {
	return unless(p.data.len() == p.observations(), "each output of so long a table has parameters of its own, and their shared model has only a sample of the rows: "+
		"Fit one output to change its parameters, or call FitJoint with FixAt or MaximumLikelihood")
}

// helps reports whether the shared model t predicts one output better than its own does
// where the others were measured, and not much worse where nothing was.
func (t *trial) helps(ctx context.Context, output int, own *trial) (bool, error) {
	const slack = 0.1 // in log density for each row: about a tenth in the sd
	var scores [3]float64
	for i, c := range []struct {
		t        *trial
		output   int
		wholeRow bool
	}{{own, 0, true}, {t, output, false}, {t, output, true}} {
		var err error
		if scores[i], err = c.t.foldScore(ctx, c.output, c.wholeRow); err != nil {
			return false, err
		}
	}
	return scores[1] > scores[0] && scores[2] > scores[0]-slack, nil
}

// foldScore returns the mean log density of an output's values when a fifth of them at a
// time is left out, with or without the other outputs of their rows. The parameters stay.
func (t *trial) foldScore(ctx context.Context, output int, wholeRow bool) (score float64, err error) {
	const folds = 5
	rows, fold := t.samples[output], map[int]int{}
	for k, i := range scatter(len(rows.y), len(rows.y), 0) {
		fold[rows.rows[i]] = 1 + k%folds
	}
	for f := 1; f <= min(folds, len(rows.y)); f++ {
		var kept, held []int
		first := 0
		for o, each := range t.samples {
			for i, row := range each.rows {
				if out := fold[row] == f; out && o == output {
					held = append(held, first+i)
				} else if !out || !wholeRow {
					kept = append(kept, first+i)
				}
			}
			first += len(each.rows)
		}
		p, err := t.seen(view{output: output, term: whole}).on(ctx, t.data.take(kept))
		if err != nil {
			return 0, err
		}
		out := t.data.take(held)
		at, err := p.predict(ctx, t.tableOf(out.points))
		if err != nil {
			return 0, err
		}
		for i, variance := range out.noise(make([]float64, len(held)), t.model) {
			score += distuv.Normal{Mu: at.mean[i], Sigma: math.Sqrt(at.sd[i]*at.sd[i] + variance)}.LogProb(out.y[i])
		}
	}
	return score / float64(len(rows.y)), nil
}
