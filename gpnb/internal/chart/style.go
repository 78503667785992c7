package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The series colours are those of Okabe and Ito, which people with any common
// colour blindness can tell apart, then three of Paul Tol's.
var (
	Blue   = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	Red    = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	Green  = color.NRGBA{0x00, 0x9e, 0x73, 0xff}
	Purple = color.NRGBA{0xcc, 0x79, 0xa7, 0xff}
	Orange = color.NRGBA{0xe6, 0x9f, 0x00, 0xff}
	Sky    = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}
	Violet = color.NRGBA{0x8a, 0x3f, 0xa0, 0xff} // of sample paths
	Ink    = color.NRGBA{0x22, 0x22, 0x22, 0xff}
	Grey   = color.NRGBA{0x77, 0x77, 0x77, 0xff}
	White  = color.NRGBA{0xff, 0xff, 0xff, 0xff}

	gridColor = color.NRGBA{0xec, 0xec, 0xec, 0xff}

	seriesColors = []color.NRGBA{
		Blue, Red, Green, Purple, Orange, Sky,
		{0x33, 0x22, 0x88, 0xff}, {0x99, 0x99, 0x33, 0xff}, {0x88, 0x22, 0x55, 0xff},
	}
)

// Marker is the symbol for a point.
type Marker int

// The markers.
const (
	Dot Marker = iota
	Ring
	Diamond
	Cross
)

// Style is how a shape is drawn. The zero value is a solid line or dot in [Ink].
type Style struct {
	Series  int         // 1, 2, ... for the series colours in turn; 0 for Color
	Color   color.NRGBA // a colour with a fixed meaning
	Opacity float64     // 0 for the shape's usual one
	Size    vg.Length   // a line's width or a marker's radius; 0 for the usual one
	Dashed  bool
	Marker  Marker
}

// paint returns the colour, for a shape that usually has the given opacity.
func (s Style) paint(usual float64) color.NRGBA {
	c := s.Color
	if s.Series > 0 {
		c = seriesColors[(s.Series-1)%len(seriesColors)]
	} else if c == (color.NRGBA{}) {
		c = Ink
	}
	if s.Opacity > 0 {
		usual = s.Opacity
	}
	c.A = uint8(float64(c.A)*usual + 0.5)
	return c
}

func (s Style) line(usualWidth vg.Length) draw.LineStyle {
	line := draw.LineStyle{Color: s.paint(1), Width: usualWidth}
	if s.Size > 0 {
		line.Width = s.Size
	}
	if s.Dashed {
		line.Dashes = []vg.Length{6, 3.5}
	}
	return line
}

// Ramp is a scale of colours from low to high.
type Ramp []color.NRGBA

// The ramps all change steadily in lightness, so they also read in grey.
var (
	// Values is for heights of any sign. Its anchors are from viridis.
	Values = Ramp{{0x44, 0x01, 0x54, 0xff}, {0x3b, 0x52, 0x8b, 0xff}, {0x21, 0x91, 0x8c, 0xff}, {0x5e, 0xc9, 0x62, 0xff}, {0xfd, 0xe7, 0x25, 0xff}}
	// Amounts is for what cannot be negative: a density, an sd.
	Amounts = Ramp{White, {0xb5, 0xd7, 0xee, 0xff}, Sky, Blue, {0x06, 0x33, 0x66, 0xff}}
	// Signs is white at its middle, for a scale that is symmetric about zero.
	Signs = Ramp{{0x7f, 0x2a, 0x00, 0xff}, {0xe8, 0x8a, 0x45, 0xff}, White, Sky, {0x06, 0x33, 0x66, 0xff}}
)

// at returns the colour a fraction t of the way up.
func (r Ramp) at(t float64) color.NRGBA {
	t *= float64(len(r) - 1)
	i := min(int(t), len(r)-2)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (t-float64(i))*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{mix(r[i].R, r[i+1].R), mix(r[i].G, r[i+1].G), mix(r[i].B, r[i+1].B), 0xff}
}
