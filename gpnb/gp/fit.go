package gp

import (
	"errors"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Fit models the target column of d as a function of its other columns, which may
// hold numbers, dates or labels. It needs no scaling and no starting values, and
// answers in the table's own names and units.
//
// The model is a smooth function, plus a linear trend, plus noise. The evidence
// chooses how smooth, and whether inputs and target go on a logarithmic or root
// scale. Predictions are averaged over likely values of the parameters, so their
// bands include the doubt about those too.
//
// One input with cycles or a wandering level is modelled as a series, which is solved exactly
// however long it is. Thousands of rows of several inputs are approximated, as by [Neighbours].
//
// Sample names, run numbers and constant columns are no inputs. Rows without a
// result, copied rows and wild values are left out. [Process.Notes] says what was done.
func Fit(d *table.Table, target string, options ...FitOption) (*Process, error) {
	return FitJoint(d, []string{target}, options...)
}

// FitJoint is [Fit] for several targets, and also fits their correlations. A row
// counts for each target that it has a value of. Each target has a kernel of its
// own, unless rows that have only the others predict it better through a shared one.
func FitJoint(d *table.Table, targets []string, options ...FitOption) (_ *Process, err error) {
	defer blame(&err)
	s, err := gather(forFit, options)
	if err != nil {
		return nil, err
	}
	return fit(d, targets, s)
}

func fit(d *table.Table, targets []string, s *settings) (*Process, error) {
	if s.noiseColumn != "" && (s.varying || len(targets) > 1) {
		return nil, errors.New("NoiseColumn states the noise of one target, and cannot go with VaryingNoise or several targets")
	}
	st, err := newStudy(d, targets, s)
	if err != nil {
		return nil, err
	}
	st.task = progress.Start(s.ctx, "fitting "+list(targets), 0)
	defer st.task.Finish()

	f := &fitted{table: d, schema: st.schema, kernel: st.kernel, noiseColumn: s.noiseColumn, seen: map[gram.Channel]Data{}}
	f.stated = !st.kernel.IsZero() || s.inUnits() || s.varying || s.limits != nil
	var trials []*trial
	if len(targets) == 1 {
		t, err := st.alone(st.samples[0])
		if err != nil {
			return nil, err
		}
		trials, f.targets = []*trial{t}, []target{{}}
	} else if trials, f.targets, err = st.together(); err != nil {
		return nil, err
	}
	for i, t := range trials {
		b := certain(t.frame, t.gaussian)
		if slices.ContainsFunc(f.targets, func(each target) bool { return each.belief == i }) && t.search != nil {
			if b.draws, err = t.draws(st.task, s.seed); err != nil {
				return nil, err
			}
		}
		f.beliefs = append(f.beliefs, b)
	}
	p := &Process{gaussian: trials[0].gaussian, fit: f}
	for o, name := range targets {
		t := &f.targets[o]
		from := trials[t.belief]
		at := from.mustFind(name)
		rows := from.samples[at]
		t.name, t.link, t.widen, t.wild = name, from.links[at], 1, rows.wild
		f.seen[gram.Channel{Output: o, Slope: gram.Level}] = Data{X: rows.x, Y: rows.y}
		st.notes = slices.Concat(st.notes, rows.notes, t.link.notes(name, s.limits != nil))
		if s.plain || s.inUnits() || from.search == nil {
			continue
		}
		checked := from.checked(len(rows.y))
		outcomes, err := p.Output(name).outlook().heldOut(st.task.Context(), gram.Channel{Output: at, Slope: gram.Level}, checked)
		if err != nil {
			return nil, err
		}
		if len(checked) < len(rows.y) {
			rows = rows.take(checked)
		}
		t.widen = calibration(outcomes, rows.y)
		st.notes = append(st.notes, st.drift(rows, outcomes)...)
	}
	p.notes = slices.Concat(st.notes, st.strays(), st.twins())
	return p, nil
}
