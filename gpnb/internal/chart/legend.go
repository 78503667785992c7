package chart

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// legend is lines of entries, which go above the panels.
type legend [][]Layer

const (
	keyWidth, keyHeight = 20, 10
	keyGap, entryGap    = 5, 15
	legendLineHeight    = 18
	maxEntries          = 24
)

var keyStyle = aligned(textStyle(keySize, Ink), draw.XLeft, draw.YCenter)

// entries returns the labelled layers, without those that would look the same.
func (c Chart) entries() []Layer {
	var entries []Layer
	for _, p := range c.Panels() {
		for _, l := range p.Layers {
			same := func(k Layer) bool {
				return k.Label == l.Label && k.Style.paint(1) == l.Style.paint(1) && reflect.TypeOf(k.Shape) == reflect.TypeOf(l.Shape)
			}
			if l.Label != "" && !slices.ContainsFunc(entries, same) {
				entries = append(entries, l)
			}
		}
	}
	if len(entries) > maxEntries {
		more := Layer{Shape: Note{}, Label: fmt.Sprintf("and %d more", len(entries)-maxEntries+1)}
		entries = append(entries[:maxEntries-1], more)
	}
	return entries
}

// newLegend uses as few lines as fit the room, and makes them about equally long.
func newLegend(c Chart, room vg.Length) legend {
	entries := c.entries()
	for i, e := range entries {
		entries[i].Label = wrap(keyStyle, e.Label, room-keyWidth-keyGap, 1)
	}
	lines := inLines(entries, room)
	for len(lines) > 1 && room > 0 {
		room -= 20
		narrower := inLines(entries, room)
		if len(narrower) > len(lines) {
			break
		}
		lines = narrower
	}
	return lines
}

func inLines(entries []Layer, room vg.Length) legend {
	var lines legend
	for _, e := range entries {
		if last := len(lines) - 1; last >= 0 && lineLength(lines[last])+entryGap+lineLength([]Layer{e}) <= room {
			lines[last] = append(lines[last], e)
		} else {
			lines = append(lines, []Layer{e})
		}
	}
	return lines
}

func lineLength(line []Layer) vg.Length {
	length := vg.Length(-entryGap)
	for _, e := range line {
		length += keyWidth + keyGap + keyStyle.Width(e.Label) + entryGap
	}
	return length
}

func (l legend) height() vg.Length { return vg.Length(len(l)) * legendLineHeight }

func (l legend) width() (width vg.Length) {
	for _, line := range l {
		width = max(width, lineLength(line))
	}
	return width
}

func (l legend) draw(c draw.Canvas, centre, top vg.Length) {
	for i, line := range l {
		x, y := centre-lineLength(line)/2, whole(top-(vg.Length(i)+0.5)*legendLineHeight)
		for _, e := range line {
			c.Min, c.Max = vg.Point{X: whole(x), Y: y - keyHeight/2}, vg.Point{X: whole(x) + keyWidth, Y: y + keyHeight/2}
			e.Shape.key(c, e.Style)
			c.FillText(keyStyle, vg.Point{X: x + keyWidth + keyGap, Y: y}, e.Label)
			x += lineLength([]Layer{e}) + entryGap
		}
	}
}

// Describe says in words what the chart shows, for those who cannot see it.
func (c Chart) Describe() string {
	return strings.Join(append([]string{c.summary()}, c.allNotes()...), " ")
}

func (c Chart) summary() string {
	var views, labels []string
	for _, p := range c.Panels() {
		if view := p.describe(); view != "" && !slices.Contains(views, view) {
			views = append(views, view)
		}
	}
	if len(views) > 9 {
		views = append(views[:8], "and others")
	}
	for _, e := range c.entries() {
		labels = append(labels, e.Label)
	}
	s := "Figure"
	if c.Title != "" {
		s += " “" + c.Title + "”"
	}
	if n := len(c.Panels()); n > 1 {
		s += fmt.Sprintf(" in %d panels", n)
	}
	if len(views) > 0 {
		s += ": " + strings.Join(views, "; ")
	}
	if len(labels) > 0 {
		s += ". It shows " + strings.Join(labels, ", ")
	}
	return s + "."
}

func (p *Panel) describe() string {
	s := p.Y.Label + p.X.Label
	if p.Y.Bare {
		s = p.X.Label
	} else if p.X.Label != "" && p.Y.Label != "" {
		s = p.Y.Label + " against " + p.X.Label
	}
	if m, ok := p.field(); ok {
		s = strings.TrimSuffix("a map of "+cmp.Or(m.Label, "values")+", "+s, ", ")
	}
	if p.Title != "" {
		s = strings.TrimSpace(s + " (" + p.Title + ")")
	}
	return s
}
