package jobs

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/search"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// kernelNamed has a length scale for each of d inputs wherever the peer's has.
func kernelNamed(name string, d int) cov.Kernel {
	ones := make([]float64, d)
	floats.AddConst(1, ones)
	switch name {
	case "matern12":
		return cov.Matern12(ones...)
	case "matern32":
		return cov.Matern32(ones...)
	case "matern52":
		return cov.Matern52(ones...)
	case "rq":
		return cov.RationalQuadratic(2, 1)
	case "periodic":
		return cov.Periodic(3, 1)
	case "linear":
		return cov.Linear(1)
	case "polynomial":
		return cov.Polynomial(3, 1)
	case "composite":
		return cov.Sum(cov.SE(5), cov.SE(3).Times(cov.Periodic(3, 1)), cov.RationalQuadratic(2, 1))
	case "custom":
		return cov.Func("cauchy", cauchy)
	}
	return cov.SE(ones...)
}

func cauchy(a, b, _ []float64) float64 {
	sum := 1.0
	for i, v := range a {
		sum += (v - b[i]) * (v - b[i])
	}
	return 1 / sum
}

func observe(x *table.Table, y []float64) gp.Observations {
	return gp.Observe(x, y).NoiseSD(math.Sqrt(0.1))
}

func given(prior *gp.Process, obs ...gp.Observations) *gp.Process {
	post, err := prior.Given(obs...)
	check(err)
	return post
}

func meansAndSDs(post *gp.Process, q *table.Table) float64 {
	p, err := post.Predict(q)
	check(err)
	return floats.Sum(p.Mean()) + floats.Sum(p.SD())
}

func withGradient(post *gp.Process) float64 {
	_, err := post.Gradient()
	check(err)
	return post.LogMarginalLikelihood()
}

// bestImprovement returns the expected improvement at the point suggested.
func bestImprovement(post *gp.Process, where ...search.Option) float64 {
	s, err := search.ByGP(post, search.Maximize(post.Name()), where...)
	check(err)
	score, err := s.Score(s.Points())
	check(err)
	return score[0]
}

func densePathsJob(in inputs) Run {
	x := in.table("x")
	return func() float64 {
		paths, err := gp.New(cov.Matern32(1)).Sample(x, 20)
		check(err)
		bends, sum := make([]float64, x.Len()-2), 0.0
		for _, path := range paths {
			floats.AddTo(bends, path[2:], path[:len(bends)])
			floats.AddScaled(bends, -2, path[1:len(path)-1])
			sum += floats.Dot(bends, bends)
		}
		return sum / float64(len(paths)*len(bends))
	}
}

// processJob returns nil if the job is not one of Gaussian processes.
func processJob(name string, in inputs) Run {
	if name == "dense-paths" {
		return densePathsJob(in)
	}
	kind, variant, _ := strings.Cut(name, "-")
	if !strings.Contains(" predict gradient fit joint slopes sample leave update inducing acquisition suggest ", " "+kind+" ") {
		return nil
	}
	x, y := in.table("x"), in.values("y")
	k := kernelNamed(variant, len(x.Names()))
	posterior := func() *gp.Process { return given(gp.New(k), observe(x, y)) }
	switch kind {
	case "predict":
		q := in.table("q")
		return func() float64 { return meansAndSDs(posterior(), q) }
	case "gradient":
		return func() float64 { return withGradient(posterior()) }
	case "fit":
		return func() float64 {
			best, err := posterior().Optimize(gp.Restarts(0))
			check(err)
			return best.LogMarginalLikelihood()
		}
	case "joint":
		x2, y2, q := in.table("x2"), in.values("y2"), in.table("q")
		return func() float64 {
			prior := gp.Joint(k, "a", "b").Corr("a", "b", 0.7)
			return meansAndSDs(given(prior, observe(x, y).Of("a"), observe(x2, y2).Of("b")).Output("a"), q)
		}
	case "slopes":
		x2, y2, q := in.table("x2"), in.values("y2"), in.table("q")
		return func() float64 {
			return meansAndSDs(given(gp.New(k), observe(x, y), observe(x2, y2).Slope("x0")).Slope("x0"), q)
		}
	case "sample":
		q := in.table("q")
		return func() float64 {
			paths, err := posterior().Sample(q, 200)
			check(err)
			sum := 0.0
			for _, path := range paths {
				sum += floats.Dot(path, path)
			}
			return sum / float64(len(paths)*q.Len())
		}
	case "leave":
		return func() float64 {
			v, err := posterior().LeaveOneOut()
			check(err)
			return v.RMSE()
		}
	case "update":
		before, x2, y2 := posterior(), in.table("x2"), in.values("y2")
		return func() float64 { return given(before, observe(x2, y2)).LogMarginalLikelihood() }
	case "inducing":
		z := in.table("z")
		return func() float64 {
			post := given(gp.New(k, gp.InducingAt(z)), observe(x, y))
			if variant == "gradient" {
				return withGradient(post)
			}
			return post.LogMarginalLikelihood()
		}
	case "acquisition":
		q := in.table("q")
		return func() float64 { return bestImprovement(posterior(), search.Among(q)) }
	}
	var box []search.Option
	for _, input := range x.Names() {
		box = append(box, search.Bounds(input, -2, 2))
	}
	return func() float64 { return bestImprovement(posterior(), box...) }
}
