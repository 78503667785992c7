package cycles

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// line is a sine wave in a series.
type line struct {
	turns     float64 // over the whole span
	amplitude float64
}

// signal is a series with its times running from −½ to ½, less the lines found so far.
type signal struct {
	t, y     []float64
	taper    []float64 // Hann's: it keeps a strong line from leaking over the weak ones
	cells    int       // of the even grid on which the spectrum is taken
	cos, sin []float64
}

func newSignal(times, values []float64) *signal {
	n := len(times)
	vector := func() []float64 { return make([]float64, n) }
	s := &signal{t: vector(), y: slices.Clone(values), taper: vector(), cos: vector(), sin: vector()}
	span := times[n-1] - times[0]
	// Readings with gaps show waves as quick as their short steps do.
	s.cells = int(math.Round(min(span/step(times, 0.1), 4*float64(n))))
	linalg.Standardize(s.t, times, times[0]+span/2, 1/span)
	linalg.CosPi(s.taper, s.t)
	linalg.Product(s.taper, s.taper, s.taper)
	level, slope := stat.LinearRegression(s.t, s.y, s.taper, false)
	floats.AddConst(-level, s.y)
	linalg.AddScaled(s.y, -slope, s.t)
	return s
}

// spectrum is the periodogram of a signal.
type spectrum struct {
	power  []float64
	perBin float64 // turns
	levels map[int]float64
}

func (s *signal) spectrum(fft *fourier.FFT) spectrum {
	grid := make([]float64, fft.Len())
	for i, t := range s.t {
		grid[int(math.Round((t+0.5)*float64(s.cells)))] += s.taper[i] * s.y[i]
	}
	sums := fft.Coefficients(nil, grid)
	power := grid[:len(sums)]
	for k, c := range sums {
		power[k] = real(c)*real(c) + imag(c)*imag(c)
	}
	return spectrum{power, float64(s.cells) / float64(fft.Len()), map[int]float64{}}
}

const (
	lobe        = 2   // the half width, in turns, of a line under the taper
	fewestTurns = 2.7 // fewer cannot be told from a trend
)

// background returns the mean power that chance gives near a frequency. Slow
// changes have more than quick ones, so it is that of the higher side.
func (p spectrum) background(turns float64) float64 {
	const stepsInAnOctave = 16
	step := int(math.Round(stepsInAnOctave * math.Log2(turns)))
	if _, known := p.levels[step]; !known {
		turns = math.Exp2(float64(step) / stepsInAnOctave)
		width := max(turns/3, 4*lobe)
		p.levels[step] = max(p.median(turns-lobe-width, turns-lobe), p.median(turns+lobe, turns+lobe+width)) / math.Ln2
	}
	return p.levels[step]
}

func (p spectrum) median(from, to float64) float64 {
	const enough = 200
	lo, hi := max(int(from/p.perBin), 0), min(int(to/p.perBin), len(p.power)-1)
	var some []float64
	for k := lo; k <= hi; k += (hi-lo)/enough + 1 {
		some = append(some, p.power[k])
	}
	if slices.Sort(some); len(some) == 0 {
		return 0
	}
	return some[len(some)/2]
}

// threshold returns the power that chance gives anywhere about once in a thousand series.
func (p spectrum) threshold(turns float64) float64 {
	return math.Log(1000*float64(len(p.power))) * p.background(turns)
}

// peaks returns the frequencies that stand out, the most powerful first.
func (p spectrum) peaks() (turns []float64) {
	var bins []int
	for k := int(math.Ceil(fewestTurns / p.perBin)); k+1 < len(p.power); k++ {
		if v := p.power[k]; v > p.power[k-1] && v >= p.power[k+1] && v > p.threshold(float64(k)*p.perBin) {
			bins = append(bins, k)
		}
	}
	slices.SortStableFunc(bins, func(a, b int) int { return cmp.Compare(p.power[b], p.power[a]) })
	for _, k := range bins {
		turns = append(turns, float64(k)*p.perBin)
	}
	return turns
}

// transform returns Σ taper·y·tᵏ·exp(2πi·turns·t) for k = 0, 1 and 2, and leaves the wave in s.
func (s *signal) transform(turns float64) (sums [3]complex128) {
	linalg.Affine(s.sin, 2*turns, s.t, 0)
	linalg.CosPi(s.cos, s.sin)
	linalg.SinPi(s.sin, s.sin)
	for i, t := range s.t {
		w := s.taper[i] * s.y[i]
		re, im := w*s.cos[i], w*s.sin[i]
		sums[0], sums[1], sums[2] = sums[0]+complex(re, im), sums[1]+complex(re*t, im*t), sums[2]+complex(re*t*t, im*t*t)
	}
	return sums
}

// take subtracts the line near a frequency, unless it has no more than the given power.
func (s *signal) take(turns, least float64) (_ line, ok bool) {
	sums := s.transform(turns)
	if size := cmplx.Abs(sums[0]); size*size <= least {
		return line{}, false
	}
	for range 3 { // Newton's steps up the logarithm of the power
		first, second := sums[1]/sums[0], sums[2]/sums[0]
		if curvature := real(second - first*first); curvature > 0 {
			turns -= min(max(imag(first)/curvature/(2*math.Pi), -0.3), 0.3)
			sums = s.transform(turns)
		}
	}
	var cc, cs, ss float64
	for i, w := range s.taper {
		cc, cs, ss = cc+w*s.cos[i]*s.cos[i], cs+w*s.cos[i]*s.sin[i], ss+w*s.sin[i]*s.sin[i]
	}
	ridge := 1e-6 * (cc + ss) // the times may show only one phase
	cc, ss = cc+ridge, ss+ridge
	a, b := (ss*real(sums[0])-cs*imag(sums[0]))/(cc*ss-cs*cs), (cc*imag(sums[0])-cs*real(sums[0]))/(cc*ss-cs*cs)
	linalg.AddScaled(s.y, -a, s.cos)
	linalg.AddScaled(s.y, -b, s.sin)
	return line{turns, math.Hypot(a, b)}, true
}

// lines returns the sine waves that stand out. Each is subtracted before the next
// is judged, which removes its echoes in the pattern of the gaps, and lets weaker
// ones show in the next round.
func (s *signal) lines(ctx context.Context) (found []line, err error) {
	const rounds, mostTried = 3, 60
	fft, faintest := fourier.NewFFT(1<<bits.Len(uint(s.cells*3/2))), 1e-3*stat.StdDev(s.y, nil)
	for range rounds {
		p, before, tried := s.spectrum(fft), len(found), 0
		for _, turns := range p.peaks() {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			if slices.ContainsFunc(found, func(l line) bool { return math.Abs(l.turns-turns) < max(lobe, drift*turns) }) {
				continue
			}
			if l, ok := s.take(turns, p.threshold(turns)); ok && l.amplitude > faintest {
				found = append(found, l)
			}
			if tried++; tried == mostTried {
				break
			}
		}
		if len(found) == before {
			break
		}
	}
	return found, nil
}
