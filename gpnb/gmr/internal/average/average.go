// Package average fits many small Gaussian mixtures to standardised rows, and
// finds for each column the average of them that best predicts it from the rest.
//
// Mixtures made in one way form a team, with a member for each fold of the rows.
// Every row is hidden from one member of each team, so the team's errors are
// honest. They decide its weight (stacking: Smyth and Wolpert, 1999), and by how
// much its spread must widen to allow for parameters that came from few rows.
// A column in which many rows share one value has a rule of its own: see tied.go.
package average

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
	"github.com/gpnb/gpnotes/gpnb/progress"
)

// Column is the variables that stand for one column of a table: one for a number, and for a label the indicator of each level.
type Column []int

// Data is what is to be fitted.
type Data struct {
	X         linalg.Matrix // variables × rows, with NaN for what is missing
	Columns   []Column
	Relations [][]float64 // the weights of sums that are the same in every row
}

// Member is one mixture of an average.
type Member struct {
	Components []em.Component // with both triangles of each covariance
	Team       int            // members of one team follow each other, in the order of the folds
	Column     int            // the one that it was made for, or −1
	Share      float64        // its weight in the density of all the columns together
	Weights    []float64      // its weight in predicting each column
	Widening   []float64      // the factor for each column's variance given the others
}

// Average is the members, and how well they predict.
type Average struct {
	Members []Member
	Hidden  []int // the rows that were hidden, fold after fold; nil if the members have since seen them

	// The mean squared error in each column, on hidden rows: of the average, of the
	// best ridge regression, and of the best team that is not made for that column.
	Error, LinearError, SharedError []float64

	*study
	shared []*team
	own    [][]*team // those made for each column
}

// A team is mixtures made in the same way, one for each fold.
type team struct {
	column    int  // the one that it was made for, if its size is 0
	spare     bool // whether it is kept even with no weight, for questions in which some columns are unknown
	size      int  // the number of components asked for; 0 for trees and slices
	members   [][]em.Component
	refit     maker
	forecasts map[int]*forecast // by column
}

// Fit makes the teams and weighs them.
func Fit(task *progress.Task, data Data, seed uint64) (*Average, error) {
	ctx := task.Context()
	s, err := newStudy(ctx, data, seed)
	if err != nil {
		return nil, err
	}
	a := &Average{study: s, shared: s.sharedTeams(), own: make([][]*team, len(s.Columns))}
	if s.X.Rows <= huge {
		a.Hidden = s.order[:s.hidden]
	}
	if err := parallel.Try(ctx, len(a.shared), parallel.Heavy, func(i int) error {
		return cmp.Or(s.train(ctx, a.shared[i], s.random(i)), task.Step())
	}); err != nil {
		return nil, err
	}
	specialised := s.specialised()
	if err := parallel.Try(ctx, len(specialised), parallel.Heavy, func(i int) (err error) {
		j := specialised[i]
		a.own[j], err = s.ownTeams(j, needsRidge(a.shared, j), s.random(len(a.shared)+j))
		return cmp.Or(err, task.Step())
	}); err != nil {
		return nil, err
	}
	return a, a.assemble(ctx)
}

func (s *study) random(stream int) *rand.Rand { return rand.New(rand.NewPCG(s.seed, uint64(stream+1))) }

// train makes a team's members, and their forecasts of every column.
func (s *study) train(ctx context.Context, t *team, rng *rand.Rand) (err error) {
	for _, f := range s.folds {
		components, err := t.refit(ctx, f, rng)
		if err != nil {
			return err
		}
		t.members = append(t.members, components)
	}
	t.forecasts, err = s.forecast(t.members, condition.Rest(len(s.Columns), nil))
	return err
}

// assemble weighs the teams, and lists the members of those that have some weight.
func (a *Average) assemble(ctx context.Context) error {
	s, shared, verdicts := a.study, a.shared, make([]verdict, len(a.Columns))
	parallel.For(len(verdicts), 1000*s.hidden*len(shared), func(j int) { verdicts[j] = weigh(slices.Concat(shared, a.own[j]), len(shared), j) })
	a.Members, a.Error, a.LinearError, a.SharedError = nil, nil, nil, nil
	teams := slices.Clone(shared)
	shares := make([]float64, len(shared))
	for _, v := range verdicts {
		a.Error, a.LinearError, a.SharedError = append(a.Error, v.error), append(a.LinearError, v.linearError), append(a.SharedError, v.sharedError)
		teams = append(teams, v.teams[len(shared):]...)
		linalg.AddScaled(shares, 1/float64(len(verdicts)), v.shares)
	}
	prune(shares)
	for i, t := range teams {
		m := Member{Team: i, Column: t.column, Weights: make([]float64, len(verdicts)), Widening: slices.Repeat([]float64{1}, len(verdicts))}
		if i < len(shared) {
			m.Share, m.Column = shares[i], -1
		}
		for j, v := range verdicts {
			if at := slices.Index(v.teams, t); at >= 0 && v.weights[at] > 0 {
				m.Weights[j], m.Widening[j] = v.weights[at], v.widening[at]
			}
		}
		if m.Share == 0 && linalg.Sum(m.Weights) == 0 && (!t.spare || a.Hidden == nil) {
			continue
		}
		if a.Hidden == nil {
			only, err := t.refit(ctx, s.whole(), s.random(i))
			if err != nil {
				return err
			}
			t.members = [][]em.Component{only}
		}
		each := 1 / float64(len(t.members))
		m.Share *= each
		linalg.Affine(m.Weights, each, m.Weights, 0)
		for _, m.Components = range t.members {
			a.Members = append(a.Members, m)
		}
	}
	return nil
}

// Rival is a mixture that was fitted to all the rows, with its error and widening in each column.
type Rival struct {
	Error, Widening []float64

	team *team
}

// Judge hides the same rows from a rival, by taking some steps of its problem on each fold.
func (a *Average) Judge(ctx context.Context, p em.Problem, components []em.Component) (*Rival, error) {
	p.Floor = slices.Repeat([]float64{floor}, a.X.Rows)
	r := &Rival{team: &team{size: len(components), refit: func(ctx context.Context, f fold, _ *rand.Rand) ([]em.Component, error) {
		p.Data = f.data()
		return mirrored(p.Run(ctx, em.Start{Components: components}, em.Stop{Steps: 5}))
	}}}
	if err := a.train(ctx, r.team, nil); err != nil {
		return nil, err
	}
	for j := range a.Columns {
		v := weigh([]*team{r.team}, 1, j)
		r.Error, r.Widening = append(r.Error, v.error), append(r.Widening, v.widening[0])
	}
	return r, nil
}

// Admit makes a rival one of the teams.
func (a *Average) Admit(ctx context.Context, r *Rival) error {
	a.shared = append(a.shared, r.team)
	return a.assemble(ctx)
}
