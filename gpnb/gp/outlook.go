package gp

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// belief is one model under each of several likely settings of its parameters.
type belief struct {
	frame *frame
	best  *gaussian   // under the most likely
	draws []*gaussian // equally likely; just best, if the parameters are taken as known
}

// certain returns the belief that g's parameters are the true ones.
func certain(f *frame, g *gaussian) belief { return belief{f, g, []*gaussian{g}} }

// each returns b with every gaussian changed.
func (b belief) each(change func(*gaussian) (*gaussian, error)) (_ belief, err error) {
	next := belief{frame: b.frame, draws: make([]*gaussian, len(b.draws))}
	next.best, err = change(b.best)
	for i, draw := range b.draws {
		if next.draws[i] = next.best; draw != b.best && err == nil {
			next.draws[i], err = change(draw)
		}
	}
	return next, err
}

// outlook is all that a process holds about the one thing in view. On the link's
// scale, that has the mean and the covariance of the draws taken together.
type outlook struct {
	belief
	link  *link
	widen float64 // a factor on every sd, by which the bands hold the rows that were left out
}

// outlook returns that of what p predicts.
func (p *Process) outlook() outlook {
	if p.fit == nil || p.view.output == unchosen {
		return outlook{certain(p.frame(), p.gaussian), &direct, 1}
	}
	t := &p.fit.targets[p.view.output]
	b, v := p.fit.beliefs[t.belief], p.view
	v.output = b.best.mustFind(t.name)
	if v != b.best.view {
		b, _ = b.each(func(g *gaussian) (*gaussian, error) { return g.seen(v), nil })
	}
	if v.term != whole {
		return outlook{b, &direct, t.widen}
	}
	return outlook{b, &t.link, t.widen}
}

// frame returns that of p's own gaussian.
func (p *Process) frame() *frame {
	if p.fit == nil {
		return nil
	}
	return p.fit.beliefs[0].frame
}

func (o outlook) read(x *table.Table) (framed, error) { return o.frame.read(x, o.best.data.len()) }

// moments returns those of the draws taken together, on the link's scale.
func (o outlook) moments(ctx context.Context, x framed) (moments, error) {
	all, err := o.draws[0].predict(ctx, x.x)
	if err != nil || len(o.draws) == 1 && o.widen == 1 && x.gaps.rows == nil {
		return all, err
	}
	// Welford's running sums, of squares for the sds.
	linalg.Product(all.sd, all.sd, all.sd)
	linalg.Product(all.noise, all.noise, all.noise)
	for k, draw := range o.draws[1:] {
		at, err := draw.predict(ctx, x.x)
		if err != nil {
			return all, err
		}
		for i, mean := range at.mean {
			change := mean - all.mean[i]
			all.mean[i] += change / float64(k+2)
			all.sd[i] += at.sd[i]*at.sd[i] + change*(mean-all.mean[i])
		}
		linalg.AddProduct(all.noise, at.noise, at.noise)
	}
	for _, sums := range [][]float64{all.sd, all.noise} {
		linalg.Affine(sums, o.widen*o.widen/float64(len(o.draws)), sums, 0)
		linalg.Sqrt(sums, sums)
	}
	doubt, err := x.doubt(ctx, o.best)
	for k, row := range x.gaps.rows[:len(doubt)] {
		all.sd[row] = math.Sqrt(all.sd[row]*all.sd[row] + doubt[k])
	}
	return all, err
}

// covariance returns the upper triangle of that of the draws taken together, given their
// mean, and the size of the variances before any observation.
func (o outlook) covariance(ctx context.Context, x framed, mean []float64) (all linalg.Matrix, prior []float64, err error) {
	for k, draw := range o.draws {
		q, err := draw.query(x.x)
		if err != nil {
			return all, prior, err
		}
		cov, before, err := q.covariance(ctx, linalg.NewMatrix)
		if err != nil {
			return all, prior, err
		}
		if len(o.draws) > 1 {
			apart, err := draw.meanAt(ctx, x.x)
			if err != nil {
				return all, prior, err
			}
			linalg.AddScaled(apart, -1, mean)
			linalg.AddSymTN(cov, 1, linalg.Wrap(1, len(apart), apart))
		}
		if k == 0 {
			all, prior = cov, before
			continue
		}
		for i := range all.Rows {
			linalg.AddScaled(all.Row(i)[i:], 1, cov.Row(i)[i:])
		}
	}
	for i := range all.Rows {
		linalg.Affine(all.Row(i)[i:], o.widen*o.widen/float64(len(o.draws)), all.Row(i)[i:], 0)
	}
	doubt, err := x.doubt(ctx, o.best)
	for k, variance := range doubt {
		all.Row(x.gaps.rows[k])[x.gaps.rows[k]] += variance
	}
	return all, prior, err
}

// heldOut returns the distribution of some observations of a channel, by their positions in it,
// each given all the others. The draws have seen it too, so each is weighted by the inverse of its
// density under that draw, which takes the row out of the parameters as well.
func (o outlook) heldOut(ctx context.Context, c gram.Channel, at []int) ([]outcome, error) {
	rows := condition.Take(o.best.data.rowsOf(c), at)
	misses, variances := make([][]float64, len(o.draws)), make([][]float64, len(o.draws))
	for k, draw := range o.draws {
		var err error
		if misses[k], variances[k], err = draw.leaveOut(ctx, rows); err != nil {
			return nil, err
		}
	}
	d, outcomes, weights := o.best.data, make([]outcome, 0, len(rows)), make([]float64, len(o.draws))
	for _, i := range rows {
		miss, square := misses[0][i], variances[0][i]
		if len(o.draws) > 1 {
			miss, square = pooledMiss(misses, variances, i, weights)
		}
		if d.censored(i) {
			square = d.lessStandIn(i, square)
		}
		outcomes = append(outcomes, outcome{o.link, d.y[i] - miss, o.widen * math.Sqrt(square)})
	}
	return outcomes, nil
}

// pooledMiss returns the mean and the variance of row i's miss over the draws, each weighted by the inverse of its density there.
func pooledMiss(misses, variances [][]float64, i int, weights []float64) (miss, square float64) {
	for k := range weights {
		weights[k] = -distuv.Normal{Sigma: math.Sqrt(variances[k][i])}.LogProb(misses[k][i])
	}
	most, total := slices.Max(weights), 0.0
	for k := range weights {
		weights[k] = math.Exp(weights[k] - most)
		total, miss = total+weights[k], miss+weights[k]*misses[k][i]
	}
	miss /= total
	for k, weight := range weights {
		square += weight / total * (variances[k][i] + (misses[k][i]-miss)*(misses[k][i]-miss))
	}
	return miss, square
}

// calibration returns the factor, at least 1, by which the sds of the outcomes must
// grow for their 95% bands to hold 95% of new values like those observed. Real
// errors have heavier tails than a normal's.
func calibration(outcomes []outcome, observed []float64) float64 {
	const usual, worth = 1.15, 40 // the factor that real tables need, and as how many rows that counts
	scores := make([]float64, len(observed))
	for i, y := range observed {
		scores[i] = math.Abs(outcomes[i].score(y))
	}
	slices.Sort(scores)
	n, z := float64(len(scores)), halfWidth(0.95)
	rank, part := math.Modf(min(0.95*(n+1), n) - 1)
	held := scores[int(rank)] + part*(scores[min(int(rank)+1, len(scores)-1)]-scores[int(rank)])
	// A handful of values hardly shows their own level and spread, on which the prior rests.
	few := distuv.StudentsT{Sigma: math.Sqrt(1 + 1/n), Nu: max(n-1, 2)}.Quantile(0.975)
	return max(few, (n*held+worth*usual*z)/(n+worth)) / z
}
