package search

import (
	"cmp"
	"errors"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// mostPending of the rows without a result, the latest, shape the choice.
const mostPending = 500

// chooser picks a batch one experiment at a time, each as if those before it had come out as predicted.
type chooser struct {
	*settings
	space      *space
	scorer     scorer // a copy, whose bar rises
	remoteness remoteness
	task       *progress.Task

	apart    spacing
	measured []point
	taken    []point // waiting, failed or chosen
	pending  []*pending
}

// pick is an experiment chosen.
type pick struct {
	point   point
	rank    float64
	row     int // in the space's list, if it has one
	repeats int // the position among those measured of the experiment that it repeats, or −1
}

// choose returns a batch, and what finds the rivals: some experiments that might be the best of all.
func choose(sp *space, sc *scorer, r records, remoteness remoteness, s *settings) (picks []pick, rivals func() []point, err error) {
	c := &chooser{space: sp, scorer: *sc, settings: s, apart: spacing{taken: leastApart}, task: progress.Start(s.ctx, "choosing experiments", s.batch)}
	defer c.task.Finish()
	if err := c.recall(r); err != nil {
		return nil, nil, err
	}
	if r.areEqual(sc.outputs) {
		c.apart = c.wide()
	} else if sp.list == nil && remoteness != nil {
		// A mixture's doubt does not shrink with a replicate, so it would ask for the same one for ever.
		c.remoteness, c.apart.measured = remoteness, c.apart.taken
	}
	p, err := c.newPool()
	if err != nil {
		return nil, nil, err
	}
	var chosen []point
	for len(picks) < s.batch {
		best, err := c.take(p)
		if err != nil {
			return nil, nil, err
		} else if best.point == nil {
			break
		}
		if picks, chosen = append(picks, best), append(chosen, best.point); len(picks) < s.batch {
			err = c.await(sp.table([]point{best.point}), true)
		}
		if err = cmp.Or(err, c.task.Step()); err != nil {
			return nil, nil, err
		}
	}
	if len(picks) == 0 {
		return nil, nil, errors.New("no experiment is left: the table has all that could be found")
	}
	leaders := p.leaders
	return picks, func() []point { return slices.Concat(chosen[:min(len(chosen), 20)], leaders()) }, nil
}

// recall takes in the experiments so far.
func (c *chooser) recall(r records) error {
	waiting, failed := r.waiting[max(0, len(r.waiting)-mostPending):], r.failed[max(0, len(r.failed)-mostPending):]
	for _, b := range c.scorer.beliefs[:len(c.scorer.outputs)] {
		room := len(waiting) + len(failed) + 2*c.batch
		c.pending = append(c.pending, &pending{belief: b, factor: linalg.NewMatrix(room, room)})
	}
	if r.table == nil {
		return nil
	}
	c.measured = c.space.points(r.rows(r.measured))
	c.taken = c.space.points(r.rows(r.waiting[:len(r.waiting)-len(waiting)], r.failed[:len(r.failed)-len(failed)]))
	return cmp.Or(c.await(r.rows(failed), false), c.await(r.rows(waiting), true))
}

// await counts the rows of x as pending. If results are to be expected of them, the bar rises to what is predicted.
func (c *chooser) await(x *table.Table, expected bool) error {
	if x.Len() == 0 {
		return nil
	}
	x = x.Select(c.space.known...)
	c.taken = append(c.taken, c.space.points(x)...)
	sc, predicted := &c.scorer, results{}
	for j, p := range c.pending {
		if err := p.add(x); err != nil {
			return err
		}
		for _, mean := range p.all.mean[p.len()-x.Len():] {
			predicted[sc.outputs[j]] = append(predicted[sc.outputs[j]], p.belief.unwarp(mean))
		}
	}
	if !expected || !sc.climbs() {
		return nil
	}
	for i := range x.Len() {
		if merits, counts := sc.goal.merits(predicted, i); counts {
			sc.reached = append(slices.Clip(sc.reached), merits)
		}
	}
	sc.setBar(margin)
	return nil
}
