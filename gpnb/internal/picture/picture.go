// Package picture records a drawing once and writes it as SVG, PNG and PDF.
//
// A [Picture] is a gonum/plot canvas. It stands in for gonum's own three because
// a notebook stores every figure twice: these files are several times smaller and
// quicker to make, show Japanese, and are the same bytes every time.
package picture

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// Density is the number of PNG pixels to one unit of length.
const Density = 2

// Picture is a drawing on a white ground. One unit of length is one CSS pixel.
type Picture struct {
	width, height float64
	ops           []op
	pen           pen
	saved         []pen
}

var _ vg.CanvasSizer = (*Picture)(nil)

// pen is the state that Push saves.
type pen struct {
	transform affine
	color     color.NRGBA
	width     float64
	dashes    []float64
}

// An op is one recorded step, placed on a page whose y runs downwards.
type op interface {
	svg(w *svgWriter)
	paint(r *bitmap)
	pdf(w *pdfWriter)
}

type (
	fill struct {
		outline []polyline
		color   color.NRGBA
	}
	stroke struct {
		lines  []polyline
		color  color.NRGBA
		width  float64
		dashes []float64
	}
	// discs is a fill of equal circles, which SVG can state in a few bytes each.
	discs struct {
		centres []point
		radius  float64
		color   color.NRGBA
	}
	label struct {
		text      string
		face      font.Face
		transform affine // from the start of the baseline, y upwards
		color     color.NRGBA
	}
	inset struct {
		min, max point
		image    image.Image
	}
)

// New returns a blank picture.
func New(width, height vg.Length) *Picture {
	p := &Picture{width: math.Ceil(float64(width)), height: math.Ceil(float64(height))}
	p.pen.transform = affine{a: 1, d: -1, f: p.height}
	vg.Initialize(p)
	return p
}

// Size returns the width and height, which are whole numbers.
func (p *Picture) Size() (width, height vg.Length) { return vg.Length(p.width), vg.Length(p.height) }

// SetLineWidth implements [vg.Canvas].
func (p *Picture) SetLineWidth(w vg.Length) { p.pen.width = float64(w) }

// SetLineDash implements [vg.Canvas]. A pattern always starts at its beginning.
func (p *Picture) SetLineDash(pattern []vg.Length, _ vg.Length) {
	p.pen.dashes = nil
	for _, l := range pattern {
		p.pen.dashes = append(p.pen.dashes, max(float64(l), 0.1))
	}
}

// SetColor implements [vg.Canvas].
func (p *Picture) SetColor(c color.Color) {
	if c == nil {
		c = color.Black
	}
	p.pen.color = straight(c)
}

func straight(c color.Color) color.NRGBA {
	n, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
	return n
}

// Rotate implements [vg.Canvas].
func (p *Picture) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	p.pen.transform = p.pen.transform.after(affine{a: cos, b: sin, c: -sin, d: cos})
}

// Translate implements [vg.Canvas].
func (p *Picture) Translate(to vg.Point) { p.pen.transform = p.pen.transform.after(translation(to)) }

// Scale implements [vg.Canvas].
func (p *Picture) Scale(x, y float64) { p.pen.transform = p.pen.transform.after(affine{a: x, d: y}) }

// Push implements [vg.Canvas].
func (p *Picture) Push() { p.saved = append(p.saved, p.pen) }

// Pop implements [vg.Canvas].
func (p *Picture) Pop() {
	last := len(p.saved) - 1
	p.pen, p.saved = p.saved[last], p.saved[:last]
}

// Stroke implements [vg.Canvas].
func (p *Picture) Stroke(path vg.Path) {
	if lines := flatten(path, p.pen.transform); len(lines) > 0 && p.pen.width > 0 {
		p.ops = append(p.ops, stroke{lines, p.pen.color, p.pen.width * p.pen.transform.scale(), p.pen.dashes})
	}
}

// Fill implements [vg.Canvas], by the non-zero winding rule.
func (p *Picture) Fill(path vg.Path) {
	if centres, radius := equalCircles(path, p.pen.transform); len(centres) > 0 {
		p.ops = append(p.ops, discs{centres, radius, p.pen.color})
	} else if outline := flatten(path, p.pen.transform); len(outline) > 0 {
		p.ops = append(p.ops, fill{outline, p.pen.color})
	}
}

// FillString implements [vg.Canvas].
func (p *Picture) FillString(face font.Face, at vg.Point, text string) {
	if text != "" && face.Font.Size > 0 {
		p.ops = append(p.ops, label{text, face, p.pen.transform.after(translation(at)), p.pen.color})
	}
}

// DrawImage implements [vg.Canvas]. The image stays upright and is not smoothed.
func (p *Picture) DrawImage(r vg.Rectangle, img image.Image) {
	a, b := p.pen.transform.place(r.Min), p.pen.transform.place(r.Max)
	if !img.Bounds().Empty() && a.finite() && b.finite() {
		p.ops = append(p.ops, inset{point{min(a.x, b.x), min(a.y, b.y)}, point{max(a.x, b.x), max(a.y, b.y)}, img})
	}
}
