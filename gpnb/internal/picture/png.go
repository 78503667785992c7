package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/golang/freetype/raster"
	"golang.org/x/image/math/fixed"
)

// PNG returns the picture at [Density] pixels to the unit, in 256 colours at most.
func (p *Picture) PNG() []byte {
	b := &bitmap{width: int(p.width) * Density, height: int(p.height) * Density}
	b.pixels = make([]rgb, b.width*b.height)
	for i := range b.pixels {
		b.pixels[i] = white
	}
	b.scanner = raster.NewRasterizer(b.width, b.height)
	b.scanner.UseNonZeroWinding = true
	for _, o := range p.ops {
		o.paint(b)
	}
	return encodePNG(b.paletted())
}

func encodePNG(img image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, img) // fails only for an empty image or a failing writer
	return out.Bytes()
}

// rgb is an opaque colour, 0xRRGGBB.
type rgb uint32

const white rgb = 0xffffff

func opaque(c color.NRGBA) rgb { return rgb(c.R)<<16 | rgb(c.G)<<8 | rgb(c.B) }

// under returns c covered by alpha/256 of top. Red and blue share one product.
func (c rgb) under(top, alpha rgb) rgb {
	redBlue := (c&0xff00ff)*(256-alpha) + (top&0xff00ff)*alpha
	green := (c&0xff00)*(256-alpha) + (top&0xff00)*alpha
	return (redBlue&0xff00ff00 | green&0xff0000) >> 8
}

type bitmap struct {
	width, height int
	pixels        []rgb
	scanner       *raster.Rasterizer
	ink           color.NRGBA
}

// shades is the number of steps from an uncovered pixel to a covered one. At
// double density the eye sees no more, and each further step enlarges the file.
const shades = 4

// Paint implements [raster.Painter].
func (b *bitmap) Paint(spans []raster.Span, _ bool) {
	ink := opaque(b.ink)
	for _, s := range spans {
		covered := (s.Alpha*shades + 0x8000) >> 16
		alpha := rgb(covered * uint32(b.ink.A) * 256 / (shades * 255))
		row := b.pixels[s.Y*b.width:][s.X0:s.X1]
		for i, c := range row {
			row[i] = c.under(ink, alpha)
		}
	}
}

func (f fill) paint(b *bitmap) {
	onGrid := func(p point) fixed.Point26_6 {
		return fixed.Point26_6{X: fixed.Int26_6(math.Round(p.x * Density * 64)), Y: fixed.Int26_6(math.Round(p.y * Density * 64))}
	}
	b.scanner.Clear()
	for _, line := range f.outline {
		if len(line) == 0 {
			continue
		}
		b.scanner.Start(onGrid(line[len(line)-1]))
		for _, p := range line {
			b.scanner.Add1(onGrid(p))
		}
	}
	b.ink = f.color
	b.scanner.Rasterize(b)
}

func (s stroke) paint(b *bitmap) { s.asFill().paint(b) }
func (d discs) paint(b *bitmap)  { d.asFill().paint(b) }

// paint starts the text on a whole pixel, so that it is sharp and repeats compress.
func (l label) paint(b *bitmap) {
	l.transform.e = math.Round(l.transform.e*Density) / Density
	l.transform.f = math.Round(l.transform.f*Density) / Density
	l.asFill().paint(b)
}

func (i inset) paint(b *bitmap) {
	pixel := func(v float64) int { return int(math.Round(v * Density)) }
	to := image.Rect(pixel(i.min.x), pixel(i.min.y), pixel(i.max.x), pixel(i.max.y))
	from, visible := i.image.Bounds(), to.Intersect(image.Rect(0, 0, b.width, b.height))
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		fromY := from.Min.Y + (2*(y-to.Min.Y)+1)*from.Dy()/(2*to.Dy())
		for x := visible.Min.X; x < visible.Max.X; x++ {
			c := straight(i.image.At(from.Min.X+(2*(x-to.Min.X)+1)*from.Dx()/(2*to.Dx()), fromY))
			b.pixels[y*b.width+x] = b.pixels[y*b.width+x].under(opaque(c), rgb(c.A)*256/255)
		}
	}
}
