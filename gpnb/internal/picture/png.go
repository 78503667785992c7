package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

// PNG returns the picture at [Density] pixels to the unit, in 256 colours at most.
func (p *Picture) PNG() []byte {
	b := &bitmap{width: int(p.width) * Density, height: int(p.height) * Density}
	b.pixels = make([]rgb, b.width*b.height)
	for i := range b.pixels {
		b.pixels[i] = white
	}
	b.scanner = newScanner(b.width, b.height)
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
	scanner       *scanner
}

// shades is the number of steps from an uncovered pixel to a covered one. At
// double density the eye sees no more, and each further step enlarges the file.
const shades = 4

func (f fill) paint(b *bitmap) {
	for _, line := range f.outline {
		for i, p := range line {
			b.scanner.edge(p.times(Density), line[(i+1)%len(line)].times(Density))
		}
	}
	ink := opaque(f.color)
	b.scanner.sweep(func(row, from, to int, cover float32) {
		alpha := rgb(cover*shades+0.5) * rgb(f.color.A) * 256 / (shades * 255)
		pixels := b.pixels[row*b.width:][from:to]
		for i, c := range pixels {
			pixels[i] = c.under(ink, alpha)
		}
	})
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
