package chart

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// thin drops, in place, the points of a line that make no visible difference.
func thin(line []vg.Point) []vg.Point {
	if len(line) > 2000 {
		line = columnExtremes(line)
	}
	if len(line) > 4*maxVertices {
		return line // a scribble, to be drawn as a density
	}
	return straighten(line)
}

// columnExtremes keeps, of each stretch within one column of pixels, the first,
// lowest, highest and last point, so that no spike is lost.
func columnExtremes(line []vg.Point) []vg.Point {
	kept := line[:0]
	for first, next := 0, 0; first < len(line); first = next {
		column, low, high := math.Floor(float64(line[first].X)), first, first
		for ; next < len(line) && math.Floor(float64(line[next].X)) == column; next++ {
			if line[next].Y < line[low].Y {
				low = next
			} else if line[next].Y > line[high].Y {
				high = next
			}
		}
		for _, i := range slices.Compact([]int{first, min(low, high), max(low, high), next - 1}) {
			kept = append(kept, line[i])
		}
	}
	return kept
}

// straighten replaces each stretch that stays close to its chord by the chord.
func straighten(line []vg.Point) []vg.Point {
	const tolerance, longest = 0.07, 64
	kept := line[:0]
	for from := 0; from < len(line); {
		to := from + 1
		for to+1 < len(line) && to-from < longest && near(line[from+1:to+1], line[from], line[to+1], tolerance) {
			to++
		}
		kept, from = append(kept, line[from]), to
	}
	return kept
}

// near reports whether all points are within a distance of the segment from a to b.
func near(points []vg.Point, a, b vg.Point, distance vg.Length) bool {
	chord := b.Sub(a)
	squared := max(chord.Dot(chord), 1e-12)
	for _, p := range points {
		p = p.Sub(a)
		if off := p.Sub(chord.Scale(max(0, min(1, p.Dot(chord)/squared)))); off.Dot(off) > distance*distance {
			return false
		}
	}
	return true
}

// tally counts marks in small square cells, to draw any number of them in a
// fixed number of bytes. A lone mark still shows.
type tally struct {
	area          vg.Rectangle
	columns, rows int
	counts        []int32
}

const cellSize = 2

func newTally(area vg.Rectangle) *tally {
	columns, rows := max(1, int(area.Size().X/cellSize)), max(1, int(area.Size().Y/cellSize))
	area.Max = area.Min.Add(vg.Point{X: vg.Length(columns), Y: vg.Length(rows)}.Scale(cellSize))
	return &tally{area, columns, rows, make([]int32, columns*rows)}
}

func (t *tally) add(p vg.Point) {
	column := max(0, min(t.columns-1, int((p.X-t.area.Min.X)/cellSize)))
	row := max(0, min(t.rows-1, int((t.area.Max.Y-p.Y)/cellSize)))
	t.counts[row*t.columns+column]++
}

func (t *tally) addSegment(a, b vg.Point) {
	along := b.Sub(a)
	n := 1 + int(max(along.X, -along.X, along.Y, -along.Y)/cellSize)
	step := along.Scale(1 / vg.Length(n))
	for range n {
		t.add(a)
		a = a.Add(step)
	}
}

// draw shades the cells from faint, for one mark, to full, for the most, by the logarithm.
func (t *tally) draw(c draw.Canvas, ink color.Color) {
	const shades = 5
	full, _ := color.NRGBAModel.Convert(ink).(color.NRGBA)
	palette := color.Palette{color.NRGBA{}}
	for i := range shades {
		palette = append(palette, Style{Color: full}.paint(0.4+0.6*float64(i)/(shades-1)))
	}
	img := image.NewPaletted(image.Rect(0, 0, t.columns, t.rows), palette)
	most := math.Log(float64(max(slices.Max(t.counts), 4)))
	for i, n := range t.counts {
		if n > 0 {
			img.Pix[i] = 1 + uint8(math.Round((shades-1)*math.Log(float64(n))/most))
		}
	}
	c.DrawImage(t.area, img)
}
