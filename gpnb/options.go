package gpnb

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/gpnb/gpnotes/gpnb/internal/chart"
)

// Option changes how the thing before it, among the arguments of [Plot], is drawn.
type Option func(*options) error

type form int

const (
	usualForm form = iota
	asLine
	asPoints
	asHistogram
)

type options struct {
	label  string
	color  color.Color
	dashed bool
	width  float64
	marker chart.Marker
	form   form
	bins   int
	bars   []float64
	paths  int // −1 for the usual number
	seed   *uint64
	level  float64
	noData bool
}

func defaultOptions() options { return options{paths: -1, level: 0.95} }

func set(change func(*options)) Option {
	return func(o *options) error { change(o); return nil }
}

// The colours that figures use, for [Color]. People with any common colour
// blindness can tell them apart.
var (
	Blue   color.Color = chart.Blue
	Red    color.Color = chart.Red
	Green  color.Color = chart.Green
	Purple color.Color = chart.Purple
	Orange color.Color = chart.Orange
	Grey   color.Color = chart.Grey
	Black  color.Color = chart.Ink
)

// Label names the thing in the legend.
func Label(label string) Option { return set(func(o *options) { o.label = label }) }

// Color draws the thing in c, not in the next colour in turn.
func Color(c color.Color) Option { return set(func(o *options) { o.color = c }) }

// Dashed draws lines dashed.
func Dashed() Option { return set(func(o *options) { o.dashed = true }) }

// Width sets the width of lines, or the diameter of points, in pixels.
func Width(pixels float64) Option {
	return func(o *options) error {
		if o.width = pixels; !(pixels > 0 && pixels <= 50) {
			return fmt.Errorf("a width is above 0 and at most 50 pixels, not %v", pixels)
		}
		return nil
	}
}

// Line joins a table's rows, or the values of slices, in their order.
func Line() Option { return set(func(o *options) { o.form = asLine }) }

// Points draws a table's rows, or the values of slices, as dots.
func Points() Option { return set(func(o *options) { o.form = asPoints }) }

// Diamonds is [Points] with a marker that stands out from data.
func Diamonds() Option { return set(func(o *options) { o.form, o.marker = asPoints, chart.Diamond }) }

// Rings is [Points] with open circles.
func Rings() Option { return set(func(o *options) { o.form, o.marker = asPoints, chart.Ring }) }

// Histogram draws the histogram of a slice, or of each column of a table, in
// bins with round edges; about so many, if a number is given.
func Histogram(bins ...int) Option {
	return func(o *options) error {
		o.form = asHistogram
		for _, o.bins = range bins {
			if o.bins < 1 || o.bins > maxBins {
				return fmt.Errorf("a histogram has 1 to %d bins, not %d", maxBins, o.bins)
			}
		}
		return nil
	}
}

// ErrorBars draws points with bars that reach so far above and below: one
// length for all, or one each.
func ErrorBars(lengths ...float64) Option {
	return set(func(o *options) { o.bars = slices.Clone(lengths) })
}

// Paths draws n sample paths of a process; 0 draws none. They are the same every
// time; give a seed for others.
func Paths(n int, seed ...uint64) Option {
	return func(o *options) error {
		const maxPaths = 200
		if n < 0 || n > maxPaths {
			return fmt.Errorf("a figure has 0 to %d sample paths, not %d", maxPaths, n)
		}
		o.paths = n
		for _, s := range seed {
			o.seed = &s
		}
		return nil
	}
}

// Level sets the probability that bands, bars and outer ellipses hold, 0.95 unless
// told. With 0 a process has no bands.
func Level(probability float64) Option {
	return func(o *options) error {
		if o.level = probability; !(probability >= 0 && probability < 1) {
			return fmt.Errorf("a level is a probability below 1, such as 0.95, not %v", probability)
		}
		return nil
	}
}

// NoData draws a model without the data it was given.
func NoData() Option { return set(func(o *options) { o.noData = true }) }

// style returns a thing's usual style with the options applied.
func (o options) style(usual chart.Style) chart.Style {
	usual = o.tint(usual)
	usual.Dashed = usual.Dashed || o.dashed
	if o.width > 0 {
		usual.Size = vg.Length(o.width)
	}
	return usual
}

// tint is style for the parts of a thing that share only its colour.
func (o options) tint(usual chart.Style) chart.Style {
	if o.color != nil {
		usual.Series = 0
		usual.Color, _ = color.NRGBAModel.Convert(o.color).(color.NRGBA)
	}
	return usual
}

// percent writes the level as the legend shows it.
func (o options) percent() string { return fmt.Sprintf("%.4g%%", 100*o.level) }
