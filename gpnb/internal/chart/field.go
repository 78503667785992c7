package chart

import (
	"image"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpnb/gpnotes/gpnb/internal/picture"
)

// Field is a map of values on a grid, with a colour bar. It is drawn as filled
// contours at round levels, or as cells. Maps with the same label and ramp share a scale.
type Field struct {
	X, Y  []float64 // ascending
	Z     []float64 // Z[j*len(X)+i] is the value at X[i], Y[j]
	Label string
	Ramp  Ramp
	Cells bool        // one flat cell around each of X = 0, 1, ... and Y = 0, 1, ...
	Range *[2]float64 // of the colours, if not that of Z; values beyond take the end colours
}

func (m Field) measure(x, y *extent) {
	if m.Cells {
		x.fill(-0.5, float64(len(m.X))-0.5)
		y.fill(-0.5, float64(len(m.Y))-0.5)
		return
	}
	x.fill(m.X...)
	y.fill(m.Y...)
}

func (m Field) measureColors(z *extent) {
	if m.Range != nil {
		z.touch(m.Range[:]...)
	} else {
		z.touch(m.Z...)
	}
}

// colorScale gives each of some equal steps between two values its colour.
type colorScale struct {
	label    string
	from, to float64
	palette  color.Palette // the steps, then grey for no value, then nothing
	ticks    []plot.Tick
}

func (m Field) colorScale(z *extent) *colorScale {
	from, to := Axis{}.span(z)
	step := RoundStep((to - from) / 14)
	first, last := math.Floor(from/step+1e-6), math.Ceil(to/step-1e-6)
	if slices.Equal(m.Ramp, Signs) { // zero lies inside a white step, so that rounding errors get no tint
		last = math.Ceil(max(-from, to)/step-0.5) + 0.5
		first = -last
	}
	s := &colorScale{label: m.Label, from: first * step, to: last * step}
	steps := int(last - first)
	if m.Cells {
		s.from, s.to, steps = from, to, 63
	}
	for i := range steps {
		s.palette = append(s.palette, m.Ramp.at(float64(i)/float64(max(steps-1, 1))))
	}
	s.palette = append(s.palette, color.NRGBA{0xbb, 0xbb, 0xbb, 0xff}, color.NRGBA{})
	s.ticks = multiples(RoundStep((s.to-s.from)/5), s.from, s.to)
	return s
}

func (s *colorScale) steps() int { return len(s.palette) - 2 }

func (s *colorScale) index(v float64) uint8 {
	n := float64(s.steps())
	if math.IsNaN(v) {
		return uint8(n)
	}
	return uint8(max(0, min(n-1, n*(v-s.from)/(s.to-s.from))))
}

// sample is a position between two lines of a grid; lower is −1 outside it.
type sample struct {
	lower, upper int
	t            float64
}

// samples locates the middles of n pixels along an axis.
func (m Field) samples(a *plot.Axis, grid []float64, n int) []sample {
	if m.Cells {
		grid = make([]float64, len(grid)+1)
		for i := range grid {
			grid[i] = float64(i) - 0.5
		}
	}
	direction := math.Copysign(1, a.Norm(a.Max)-a.Norm(a.Min))
	placed := make([]float64, len(grid))
	for i, v := range grid {
		placed[i] = direction * a.Norm(v)
	}
	samples := make([]sample, n)
	for p := range samples {
		at := direction * (float64(p) + 0.5) / float64(n)
		switch i := sort.SearchFloat64s(placed, at); {
		case i == 0 || i == len(placed):
			samples[p].lower = -1
		case m.Cells:
			samples[p] = sample{i - 1, i - 1, 0}
		default:
			samples[p] = sample{i - 1, i, (at - placed[i-1]) / (placed[i] - placed[i-1])}
		}
	}
	return samples
}

func (m Field) draw(f *frame, _ Style) {
	size := f.Size().Scale(picture.Density)
	columns, rows := int(size.X), int(size.Y)
	if m.Cells && len(m.Z) > 100*100 {
		columns, rows = columns/picture.Density, rows/picture.Density // such a matrix may be noise, which does not compress
	}
	xs, ys := m.samples(&f.plot.X, m.X, columns), m.samples(&f.plot.Y, m.Y, rows)
	slices.Reverse(ys)
	mix := func(a, b, t float64) float64 {
		if t == 0 {
			return a
		}
		return a*(1-t) + b*t
	}
	img := image.NewPaletted(image.Rect(0, 0, columns, rows), f.colors.palette)
	outside := uint8(len(img.Palette) - 1)
	across := make([]float64, len(m.X))
	for row, y := range ys {
		for i := 0; i < len(across) && y.lower >= 0; i++ {
			across[i] = mix(m.Z[y.lower*len(m.X)+i], m.Z[y.upper*len(m.X)+i], y.t)
		}
		pixels := img.Pix[row*img.Stride:]
		for column, x := range xs {
			if pixels[column] = outside; x.lower >= 0 && y.lower >= 0 {
				pixels[column] = f.colors.index(mix(across[x.lower], across[x.upper], x.t))
			}
		}
	}
	f.DrawImage(f.Rectangle, img)
}

func (Field) key(draw.Canvas, Style) {}

const barGap, barWidth = 10, 11

// width returns the room that the colour bar takes beside a frame.
func (s *colorScale) width() vg.Length {
	return barGap + barWidth + 6 + widestLabel(textStyle(tickSize, Ink), s.ticks) + 4 + heightOf(textStyle(keySize, Ink), s.label)
}

// drawBar draws the colour bar to the right of a frame.
func (s *colorScale) drawBar(c draw.Canvas) {
	c.Min.X, c.Max.X = c.Max.X+barGap, c.Max.X+barGap+barWidth
	img := image.NewPaletted(image.Rect(0, 0, 1, s.steps()), s.palette)
	for i := range img.Pix {
		img.Pix[i] = uint8(s.steps() - 1 - i)
	}
	c.DrawImage(c.Rectangle, img)
	edge := draw.LineStyle{Color: Grey, Width: 0.5}
	c.SetLineStyle(edge)
	c.Stroke(c.Path())
	numbers := aligned(textStyle(tickSize, Ink), draw.XLeft, draw.YCenter)
	for _, t := range s.ticks {
		y := c.Y((t.Value - s.from) / (s.to - s.from))
		c.StrokeLine2(edge, c.Max.X, y, c.Max.X+3, y)
		c.FillText(numbers, vg.Point{X: c.Max.X + 6, Y: y}, t.Label)
	}
	label := aligned(textStyle(keySize, Ink), draw.XCenter, draw.YTop)
	label.Rotation = math.Pi / 2
	at := vg.Point{X: c.Max.X + 10 + widestLabel(numbers, s.ticks), Y: c.Center().Y}
	c.FillText(label, at, wrap(label, s.label, c.Size().Y+20, 1))
}
