package chart

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/gpnb/gpnotes/gpnb/internal/picture"
)

// Font sizes.
const (
	titleSize = 15
	labelSize = 13
	tickSize  = 11.5
	keySize   = 12
)

var sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

func textStyle(size vg.Length, c color.Color) text.Style {
	return text.Style{Color: c, Font: font.From(sans, size), Handler: typesetter{text.Plain{Fonts: font.DefaultCache}}}
}

// typesetter is gonum's plain text handler, but it measures each character in
// the font that will draw it.
type typesetter struct{ text.Plain }

// A line of text reaches this far above and below its baseline, in font sizes.
const ascent, descent = 0.95, 0.25

func (t typesetter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: ascent * f.Size, Descent: descent * f.Size, Height: (ascent + descent) * f.Size}
}

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	return picture.TextWidth(t.Fonts.Lookup(f, f.Size), line), ascent * f.Size, descent * f.Size
}

func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	face, lines := t.Fonts.Lookup(style.Font, style.Font.Size), t.Lines(s)
	lineHeight := t.Extents(style.Font).Height
	top := lineHeight * vg.Length(len(lines)) * vg.Length(1+style.YAlign)
	c.Push()
	defer c.Pop()
	c.SetColor(style.Color)
	c.Translate(at)
	if style.Rotation != 0 {
		c.Rotate(style.Rotation)
	}
	for i, line := range lines {
		x := vg.Length(style.XAlign) * picture.TextWidth(face, line)
		c.FillString(face, vg.Point{X: x, Y: top - vg.Length(i)*lineHeight - ascent*style.Font.Size}, line)
	}
}

func aligned(style text.Style, x text.XAlignment, y text.YAlignment) text.Style {
	style.XAlign, style.YAlign = x, y
	return style
}

// heightOf is the height of a text, and none for the empty one.
func heightOf(style text.Style, s string) vg.Length {
	if s == "" {
		return 0
	}
	return style.Height(s)
}

// wrap breaks s into at most maxLines lines no wider than width, at spaces where
// it can. An ellipsis ends a text that needs more.
func wrap(style text.Style, s string, width vg.Length, maxLines int) string {
	var lines []string
	for rest := []rune(s); len(rest) > 0; {
		n, used := 0, vg.Length(0)
		for ; n < len(rest) && rest[n] != '\n'; n++ {
			if used += style.Width(string(rest[n])); used > width && n > 0 {
				break
			}
		}
		if n < len(rest) && len(lines) == maxLines-1 {
			return strings.Join(append(lines, string(rest[:max(n-1, 0)])+"…"), "\n")
		}
		for space := n; n < len(rest) && rest[n] != '\n' && space > n/3; space-- {
			if rest[space] == ' ' {
				n = space
				break
			}
		}
		lines, rest = append(lines, string(rest[:n])), rest[n:]
		if len(rest) > 0 && slices.Contains([]rune{' ', '\n'}, rest[0]) {
			rest = rest[1:]
		}
	}
	return strings.Join(lines, "\n")
}
