package search

import (
	"math"
	"testing"
)

// The expected values are from mpmath at 80 digits.

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance*math.Abs(want) }

func TestImprovementsFarInTheTails(t *testing.T) {
	for _, c := range []struct{ z, logProbability, logExpected float64 }{
		{8, -6.2209605742717861e-16, 2.0794415416798359},
		{1, -0.17275377902344989, 0.08002621884930694},
		{0, -0.69314718055994531, -0.91893853320467274},
		{-1, -1.8410216450092635, -2.4851210257126413},
		{-4.99, -15.013181717689321, -16.690729996795877},
		{-5.01, -15.116911800640429, -16.797966327739523},
		{-12, -75.410673001568796, -77.909100545007348},
		{-40, -804.60844201375379, -808.29856835661996},
		{-1000, -500007.82669481218, -500014.73445209116},
		{-1e6, -500000000014.73445, -500000000028.54996},
	} {
		if got := ProbabilityOfImprovement().Log(3+2*c.z, 2, 3); !near(got, c.logProbability, 1e-12) {
			t.Errorf("z = %g: log PI is %.17g, want %.17g", c.z, got, c.logProbability)
		}
		if got := ExpectedImprovement().Log(3+2*c.z, 2, 3) - math.Ln2; !near(got, c.logExpected, 1e-12) {
			t.Errorf("z = %g: log EI is %.17g, want %.17g", c.z, got, c.logExpected)
		}
		if got := logImprovements(-1, []float64{-3 - 2*c.z}, []float64{2}, 3)[0] - math.Ln2; !near(got, c.logExpected, 1e-12) {
			t.Errorf("z = %g: log EI among many is %.17g, want %.17g", c.z, got, c.logExpected)
		}
	}
}

func TestManyImprovementsAreAsEachAlone(t *testing.T) {
	mean, sd := []float64{2, -2, 0, 1, -1}, []float64{0, 0, 0, 1e-300, 1e-300}
	for z := -60.0; z < 60; z += 0.013 {
		mean, sd = append(mean, z/3), append(sd, 1.0/3)
	}
	for i, got := range logImprovements(1, mean, sd, 0) {
		if want := logImprovement(mean[i], sd[i], 0); got != want && !(math.Abs(got-want) < 1e-12*max(1, -want)) {
			t.Fatalf("mean %g and sd %g give %.17g, want %.17g", mean[i], sd[i], got, want)
		}
	}
}

func TestScoresOfTargets(t *testing.T) {
	for _, c := range []struct{ got, want float64 }{
		{logBetween(-1, 2), -0.20016629432446258},
		{logBetween(30, 31), -454.32124395634325},
		{logBetween(-50, -49.5), -1229.946318908843},
		{logBetween(6, math.Inf(1)), -20.736768949974706},
		{logTent(0, 1), -0.99764618731524753},
		{logTent(2, 0.5), -4.2454331355213753},
		{logTent(-40, 1), -768.7480296928501},
		{logTent(1, 1e-6), -29.049959649133221},
		{logTent(1, 1e-3), -15.234449091168952},
		{logTent(3, 100), 4.574703099001885},
	} {
		if !near(c.got, c.want, 1e-9) {
			t.Errorf("got %.17g, want %.17g", c.got, c.want)
		}
	}
}

func TestCertainPredictions(t *testing.T) {
	ei, pi := ExpectedImprovement(), ProbabilityOfImprovement()
	for i, c := range []struct{ got, want float64 }{
		{ei.Value(3, 0, 1), 2}, {ei.Value(1, 0, 1), 0}, {ei.Value(0, 0, 1), 0}, {ei.Value(0, 1e-320, 1), 0},
		{pi.Value(3, 0, 1), 1}, {pi.Value(1, 0, 1), 0}, {pi.Value(0, 0, 1), 0},
		{ei.Margin(0.5).Value(3, 0, 1), 1.5}, {ConfidenceBound(2).Value(-3, 0.5, 1), -2},
	} {
		if !near(c.got, c.want, 1e-15) {
			t.Errorf("case %d: got %g, want %g", i, c.got, c.want)
		}
	}
}
