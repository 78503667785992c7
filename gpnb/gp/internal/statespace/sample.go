package statespace

import (
	"context"
	"math"
	"math/rand/v2"
)

// Sample adds to path a draw of a view at the times, in time linear in their
// number. By Matheron's rule it is a draw of the prior, plus the posterior mean
// given how the values differ from that draw's own noisy ones.
func (p *Posterior) Sample(ctx context.Context, v View, times, path []float64, random *rand.Rand) error {
	at, observed := Sort(times), p.times.sorted
	x, u, s := p.vector(), p.vector(), step{decay: p.vector()}
	for _, f := range p.families {
		f.disturb(x, &stationary[f[0].Order], random)
	}
	now := observed[0]
	if len(times) > 0 {
		now = min(now, at.sorted[0])
	}
	draw := func(v View, t float64) float64 {
		p.over(&s, t-now)
		p.forward(x, s)
		var q block
		for _, f := range p.families {
			if f[0].Rate > 0 {
				f.noise(&q, s)
				f.disturb(x, &q, random)
			}
		}
		p.reading(u, v, t-observed[0])
		now = t
		return dot(u, x)
	}
	differences := make([]float64, len(observed))
	for i, j := 0, 0; i < len(observed) || j < len(times); {
		if j == len(times) || i < len(observed) && observed[i] <= at.sorted[j] {
			row := p.times.Row(i)
			differences[row] = p.y[row] - draw(View{Term: -1}, observed[i]) - math.Sqrt(p.noise[row])*random.NormFloat64()
			i++
		} else {
			path[at.Row(j)] += draw(v, at.sorted[j])
			j++
		}
	}
	rest, err := Condition(ctx, p.waves, p.times, differences, p.noise)
	if err != nil {
		return err
	}
	return rest.Predict(ctx, v, times, path, nil)
}

// disturb adds to each chain's state a draw whose covariance is q times its variance, through the Cholesky factor of q.
func (f family) disturb(x []float64, q *block, random *rand.Rand) {
	var factor block
	for i := range f[0].Order {
		for j := range i + 1 {
			switch left := q[i][j] - dot(factor[i][:j], factor[j][:]); {
			case i == j:
				factor[i][i] = math.Sqrt(max(left, 0))
			case factor[j][j] > 0:
				factor[i][j] = left / factor[j][j]
			}
		}
	}
	for _, c := range f {
		var normal [3]float64
		for i := range c.Order {
			normal[i] = math.Sqrt(c.Variance) * random.NormFloat64()
			x[c.first+i] += dot(factor[i][:], normal[:])
		}
	}
}
