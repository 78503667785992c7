package cov_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Properties that need observations, such as gradients, are tested in package gp.

func TestValuesFollowTheFormulas(t *testing.T) {
	a, b := []float64{0.3, -1}, []float64{1.5, 2}
	r := math.Hypot(1.2/2, 3.0/4)
	se, dot := math.Exp(-r*r/2), 0.3*1.5-2
	sines := math.Pow(math.Sin(math.Pi*1.2/5), 2) + math.Pow(math.Sin(math.Pi*3/5), 2)
	for _, c := range []struct {
		k    cov.Kernel
		want float64
	}{
		{cov.SE(2, 4), se},
		{cov.SE(), math.Exp(-10.44 / 2)},
		{cov.Matern12(2, 4), math.Exp(-r)},
		{cov.Matern32(2, 4), (1 + math.Sqrt(3)*r) * math.Exp(-math.Sqrt(3)*r)},
		{cov.Matern52(2, 4), (1 + math.Sqrt(5)*r + 5*r*r/3) * math.Exp(-math.Sqrt(5)*r)},
		{cov.RationalQuadratic(0.7, 2, 4), math.Pow(1+r*r/1.4, -0.7)},
		{cov.Periodic(5, 2), math.Exp(-2 * sines / 4)},
		{cov.Linear(2, 3), 4*0.45 - 9*2},
		{cov.Polynomial(3, 2), (1 + dot/4) * (1 + dot/4) * (1 + dot/4)},
		{cov.Constant(7), 7},
		{cov.Bishop(2, 0.5, 3, 4), 2*math.Exp(-0.25*10.44) + 3 + 4*dot},
		{cov.Bishop(2, 0.5, 3, 4).Scale(2), 4*math.Exp(-0.25*10.44) + 6 + 8*dot},
		{cov.Func("own", func(a, b, p []float64) float64 { return p[0] * a[1] * b[1] }, cov.Param{Name: "p", Value: 3}).Scale(2), -12},
		{cov.SE(2, 4).Scale(3).Times(cov.Linear(1).Scale(5)), 15 * se * dot},
		{cov.Product(cov.Constant(2), cov.Sum(cov.SE(2, 4), cov.Constant(3)), cov.Constant(5)).Scale(7), 70 * (se + 3)},
		{cov.SE(2).On("x").Times(cov.SE(4).On("y")), se},
	} {
		if got := c.k.At(a, b); !(math.Abs(got-c.want) <= 1e-14*math.Abs(c.want)) {
			t.Errorf("%v gives %.15g, want %.15g", c.k, got, c.want)
		}
	}
}

func TestCrossPicksColumnsByName(t *testing.T) {
	a := table.Of("x", 0, 1).With("y", 5, 7).WithColumns(table.Labels("name", "p", "q"))
	k, err := cov.SE(1, 2).On("y", "x").Cross(a, table.Of("y", 6).With("x", 4))
	if err != nil || math.Abs(k.At(1, 0)-math.Exp(-(1+9.0/4)/2)) > 1e-15 {
		t.Errorf("got %v, %v", k, err)
	}
	for want, x := range map[string]*table.Table{`"name"`: a, "no rows": table.Of("x"), "row 2": table.Of("x", 0, math.NaN())} {
		if _, err := cov.SE(1).Gram(x); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %s", err, want)
		}
	}
}

func TestParameterNames(t *testing.T) {
	season := cov.SE(9).Times(cov.Periodic(1))
	for want, k := range map[string]cov.Kernel{
		"sd length[1] length[2]":                      cov.SE(1, 2),
		"sd length[a] length[b]":                      cov.SE(1, 2).On("a", "b"),
		"sd length slope":                             cov.SE(1).Plus(cov.Linear()),
		"sd se.length periodic.length period":         season,
		"se_1.sd se_1.length se_2.sd se_2.length":     cov.SE(1).Plus(cov.SE(2)),
		"trend.sd trend.length sd length alpha":       cov.SE(1).Named("trend").Plus(cov.RationalQuadratic(1)),
		"theta0 theta1 theta2 theta3":                 cov.Bishop(1, 1, 1, 1),
		"twin.sd_1 twin.sd_2":                         cov.Constant(1).Named("twin").Plus(cov.Constant(1).Named("twin")),
		"s.sd s.se.length s.periodic.length s.period": season.Named("s"),
	} {
		var names []string
		for _, p := range k.Params() {
			names = append(names, p.Name)
		}
		if !slices.Equal(names, strings.Fields(want)) {
			t.Errorf("got %q, want %s", names, want)
		}
	}
}

func TestKernelsNeverChange(t *testing.T) {
	lengths := []float64{2}
	k := cov.SE(lengths...)
	before := k.String()
	lengths[0] = 3
	k.Scale(2).On("t").Named("n").Times(k).Plus(k)
	if k.String() != before {
		t.Errorf("%s became %v", before, k)
	}
}

func TestBadNumbersPanic(t *testing.T) {
	for want, call := range map[string]func(){
		"cov.SE: a length scale":   func() { cov.SE(1, 0) },
		"cov.Periodic: the period": func() { cov.Periodic(math.NaN()) },
		"cov.Polynomial":           func() { cov.Polynomial(0) },
		"theta2":                   func() { cov.Bishop(1, 1, -1, 1) },
		"cov.Scale":                func() { cov.SE().Scale(-1) },
		"each once":                func() { cov.SE().On("a", "a") },
		"zero Kernel":              func() { cov.SE().Plus(cov.Kernel{}) },
		"cov.At":                   func() { cov.SE(1, 2).At([]float64{1}, []float64{1}) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got the panic %s, want one that says %q", got, want)
				}
			}()
			call()
		}()
	}
}
