package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
)

// SVG returns the picture with its description for screen readers. Text stays
// text, in whichever font the viewer has that is as wide as the one measured.
func (p *Picture) SVG(description string) string {
	var w svgWriter
	fmt.Fprintf(&w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" role="img" aria-label="`, p.width, p.height)
	w.text(description)
	fmt.Fprintf(&w, `" font-family="%s" fill="none" stroke-linejoin="round" style="font-kerning:none;white-space:pre">`, families["Sans"])
	w.WriteString(`<rect width="100%" height="100%" fill="#fff"/>`)
	for _, o := range p.ops {
		o.svg(&w)
	}
	w.WriteString("</svg>")
	return w.String()
}

var families = map[font.Variant]string{
	"Sans":  "Arial,Liberation Sans,Helvetica,sans-serif",
	"Serif": "Times New Roman,Liberation Serif,serif",
	"":      "Times New Roman,Liberation Serif,serif",
	"Mono":  "Courier New,Liberation Mono,monospace",
}

type svgWriter struct {
	bytes.Buffer
	x, y int // where the current path stands, in tenths of a pixel
}

func (w *svgWriter) text(s string) {
	_ = xml.EscapeText(w, []byte(s)) // a Buffer takes every write
}

func (w *svgWriter) color(property string, c color.NRGBA) {
	fmt.Fprintf(w, ` %s="#%02x%02x%02x"`, property, c.R, c.G, c.B)
	if c.A != 255 {
		fmt.Fprintf(w, ` %s-opacity="%.2g"`, property, float64(c.A)/255)
	}
}

// step writes the way to p from the point before. Rounding the positions, and
// not the steps, keeps errors from adding up.
func (w *svgWriter) step(p point) {
	x, y := int(math.Round(10*p.x)), int(math.Round(10*p.y))
	for _, tenths := range [2]int{x - w.x, y - w.y} {
		if last := w.Bytes()[w.Len()-1]; tenths >= 0 && last != 'm' {
			w.WriteByte(' ')
		}
		w.Write(strconv.AppendFloat(w.AvailableBuffer(), float64(tenths)/10, 'f', -1, 64))
	}
	w.x, w.y = x, y
}

// path opens an element. With dots, each line is one point, for round caps to show.
func (w *svgWriter) path(lines []polyline, dots bool) {
	w.WriteString(`<path d="`)
	w.x, w.y = 0, 0
	for _, line := range lines {
		w.WriteByte('m')
		for _, p := range line {
			w.step(p)
		}
		if dots {
			w.WriteString("h0")
		} else if line[0] == line[len(line)-1] {
			w.WriteByte('z')
		}
	}
	w.WriteByte('"')
}

func (f fill) svg(w *svgWriter) {
	w.path(f.outline, false)
	w.color("fill", f.color)
	w.WriteString("/>")
}

func (s stroke) svg(w *svgWriter) {
	w.path(s.lines, false)
	w.color("stroke", s.color)
	if s.width != 1 {
		fmt.Fprintf(w, ` stroke-width="%.3g"`, s.width)
	}
	if len(s.dashes) > 0 {
		list := fmt.Sprintf("%.3g", s.dashes)
		fmt.Fprintf(w, ` stroke-dasharray="%s"`, list[1:len(list)-1])
	}
	w.WriteString("/>")
}

func (d discs) svg(w *svgWriter) {
	lines := make([]polyline, len(d.centres))
	for i := range lines {
		lines[i] = d.centres[i : i+1]
	}
	w.path(lines, true)
	w.color("stroke", d.color)
	fmt.Fprintf(w, ` stroke-width="%.3g" stroke-linecap="round"/>`, 2*d.radius)
}

func (l label) svg(w *svgWriter) {
	m, f := l.transform, l.face.Font
	if m.a == 1 && m.d == -1 {
		fmt.Fprintf(w, `<text x="%.1f" y="%.1f"`, m.e, m.f)
	} else {
		fmt.Fprintf(w, `<text transform="matrix(%.3f %.3f %.3f %.3f %.1f %.1f)"`, m.a, m.b, -m.c, -m.d, m.e, m.f)
	}
	fmt.Fprintf(w, ` font-size="%.3g"`, float64(f.Size))
	if family, ok := families[f.Variant]; ok && f.Variant != "Sans" {
		fmt.Fprintf(w, ` font-family="%s"`, family)
	}
	if f.Weight >= xfont.WeightBold {
		w.WriteString(` font-weight="bold"`)
	}
	if f.Style != xfont.StyleNormal {
		w.WriteString(` font-style="italic"`)
	}
	w.color("fill", l.color)
	w.WriteByte('>')
	w.text(l.text)
	w.WriteString("</text>")
}

func (i inset) svg(w *svgWriter) {
	size := i.max.minus(i.min)
	fmt.Fprintf(w, `<image x="%.1f" y="%.1f" width="%.1f" height="%.1f" preserveAspectRatio="none"`, i.min.x, i.min.y, size.x, size.y)
	if float64(i.image.Bounds().Dx()) < size.x {
		w.WriteString(` style="image-rendering:pixelated"`)
	}
	fmt.Fprintf(w, ` href="data:image/png;base64,%s"/>`, base64.StdEncoding.EncodeToString(encodePNG(i.image)))
}
