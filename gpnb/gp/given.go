package gp

import (
	"context"
	"fmt"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
)

func (p *gaussian) given(ctx context.Context, obs []Observations) (*gaussian, error) {
	q, err := p.holding(obs)
	if err != nil || q.data == p.data {
		return q, err
	}
	if q.post, err = q.continuing(ctx, p.post); err != nil {
		return nil, err
	}
	return q, nil
}

// continuing conditions p's model on its data, given the solution for its first rows or nil.
func (p *gaussian) continuing(ctx context.Context, first inference) (inference, error) {
	if before, ok := first.(*exact); ok && p.chosen() == byCholesky {
		return before.extend(ctx, p.model, p.data)
	}
	return p.infer(ctx, nil)
}

// following returns p given all the observations of best, which differs from it in the values of its parameters
// and has gone on to more rows. So the draws of a fit keep one copy of the data, and one shape of model.
func (p *gaussian) following(ctx context.Context, best *gaussian) (_ *gaussian, err error) {
	q := *p
	q.model, q.data, q.held = p.model.clone(), best.data, new(heldOut)
	q.model.noises = append(q.model.noises, best.model.noises[len(q.model.noises):]...)
	q.post, err = q.continuing(ctx, p.post)
	return &q, err
}

// holding returns p with more observations, and not yet conditioned on any.
func (p *gaussian) holding(obs []Observations) (*gaussian, error) {
	if p.err != nil {
		return nil, p.err
	}
	q := *p
	for i, o := range obs {
		if err := q.add(o); err != nil {
			if len(obs) > 1 {
				err = fmt.Errorf("observations %d of %d: %w", i+1, len(obs), err)
			}
			return nil, err
		}
	}
	return &q, nil
}

// add is for a copy of a process that nothing else holds.
func (p *gaussian) add(o Observations) error {
	if err := o.check(); err != nil || len(o.y) == 0 {
		return err
	}
	kernel, names := p.model.kernel, o.x.Names()
	if p.inputs == nil {
		var err error
		if kernel, err = kernel.Bind(names); err != nil {
			return err
		}
		p.inputs = names
	} else if len(names) != len(p.inputs) {
		return fmt.Errorf("the table has the columns %q, but the process has the inputs %q: Select those", names, p.inputs)
	}
	p.model = p.model.withKernel(kernel)
	c, err := p.channelOf(o)
	if err != nil {
		return err
	}
	points, err := gram.Read(o.x, p.inputs, c)
	if err != nil {
		return err
	}
	residual := make([]float64, len(o.y))
	if err := p.means[c.Output].at(residual, points, kernel); err != nil {
		return err
	}
	for i, y := range o.y {
		residual[i] = y - residual[i]
	}
	level := p.model.levelFor(o.noise.level, c, o.slope)
	p.data = p.data.append(&data{
		points, o.y, residual, slices.Repeat([]int{level}, len(o.y)), o.noise.variances(len(o.y)), []batch{{0, o.x, o.noise.cov}}, o.beyond,
	})
	p.post, p.held = nil, new(heldOut)
	return nil
}

func (p *gaussian) channelOf(o Observations) (c gram.Channel, err error) {
	if c.Output = p.view.output; o.output != "" {
		c.Output, err = p.find(o.output)
	} else if c.Output == unchosen {
		err = fmt.Errorf("say with Of which of the outputs %q is observed", p.model.outputs)
	}
	if err == nil {
		c.Slope, err = slopeAlong(p.model.kernel, p.inputs, o.slope)
	}
	return c, err
}

// slopeAlong returns the position of the input of a slope, or Level for "".
func slopeAlong(k gram.Kernel, inputs []string, name string) (int, error) {
	if name == "" {
		return gram.Level, nil
	}
	input := slices.Index(inputs, name)
	if input < 0 {
		return 0, fmt.Errorf("a slope is taken along %q, which is not among the inputs %q", name, inputs)
	}
	return input, k.Differentiable(input)
}

// levelFor returns the noise level that rows of a channel share with all others
// for which the same was stated, and adds it if it is new.
func (m *model) levelFor(level gram.Param, c gram.Channel, slope string) int {
	if level.Value == 0 {
		return stated
	}
	for i, n := range m.noises {
		if n.channel == c && n.Value == level.Value && n.Power == level.Power {
			return i
		}
	}
	if len(m.outputs) > 1 || slope != "" {
		level.Name += "[" + channelName(m.outputs[c.Output], slope) + "]"
	}
	m.noises = append(m.noises, noiseLevel{level, c})
	return len(m.noises) - 1
}

// under returns p with another model of the same shape, even if it also fails.
func (p *gaussian) under(ctx context.Context, m *model) (*gaussian, error) {
	q := *p
	q.model, q.search, q.err, q.held = m, nil, nil, new(heldOut)
	if err := m.check(); err != nil || p.data == nil {
		return &q, err
	}
	post, err := q.infer(ctx, p.post)
	if err == nil {
		q.post = post
	}
	return &q, err
}
