package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// frame is the part of a panel inside its axes.
type frame struct {
	draw.Canvas
	plot       *plot.Plot
	logX, logY bool
	colors     *colorScale // of the panel's map
	overMap    bool
	maxMarks   int // more markers than this are drawn as their density
}

// unitFrame makes c the square from (0, 0) to (1, 1), for a sample in the legend.
func unitFrame(c draw.Canvas) *frame {
	unit := plot.Axis{Max: 1, Scale: plot.LinearScale{}}
	return &frame{Canvas: c, plot: &plot.Plot{X: unit, Y: unit}, maxMarks: 1}
}

// at returns where a point lies on the canvas. Whatever lies very far outside,
// or has no place, is put where clipping still works.
func (f *frame) at(x, y float64) vg.Point {
	near := func(a *plot.Axis, v float64) vg.Length {
		const far = 1e6
		t := a.Scale.Normalize(a.Min, a.Max, v)
		if math.IsNaN(t) {
			return -far
		}
		return vg.Length(max(-far, min(far, t)))
	}
	return vg.Point{
		X: f.Min.X + near(&f.plot.X, x)*(f.Max.X-f.Min.X),
		Y: f.Min.Y + near(&f.plot.Y, y)*(f.Max.Y-f.Min.Y),
	}
}

func (f *frame) place(x, y []float64) []vg.Point {
	points := make([]vg.Point, len(x))
	for i := range points {
		points[i] = f.at(x[i], y[i])
	}
	return points
}

// eachRun visits each stretch of indices at which x and all the ys can be drawn.
func (f *frame) eachRun(x []float64, ys [][]float64, visit func(from, to int)) {
	from := 0
	for i := 0; i <= len(x); i++ {
		ok := i < len(x) && drawable(x[i], f.logX)
		for _, y := range ys {
			ok = ok && drawable(y[i], f.logY)
		}
		if !ok {
			if from < i {
				visit(from, i)
			}
			from = i + 1
		}
	}
}

// maxVertices is the most that one shape may have and still be drawn as a path.
const maxVertices = 6000

func vertices(lines [][]vg.Point) (n int) {
	for _, line := range lines {
		n += len(line)
	}
	return n
}

// strokeMany draws lines, clipped to the frame, as one path or as their density.
func (f *frame) strokeMany(style draw.LineStyle, lines [][]vg.Point) {
	if vertices(lines) > maxVertices {
		f.tallyLines(style.Color, lines)
		return
	}
	f.SetLineStyle(style)
	f.Stroke(pathOf(f.ClipLinesXY(lines...)))
}

// fillMany fills polygons, clipped to the frame. So many that they would not fit
// in a path are slivers, which their outlines show as well.
func (f *frame) fillMany(c color.Color, polygons [][]vg.Point) {
	if vertices(polygons) > 2*maxVertices {
		f.tallyLines(c, polygons)
		return
	}
	for i, p := range polygons {
		polygons[i] = f.ClipPolygonXY(p)
	}
	f.SetColor(c)
	f.Fill(pathOf(polygons))
}

func (f *frame) tallyLines(c color.Color, lines [][]vg.Point) {
	grid := newTally(f.Rectangle)
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			piece := [][]vg.Point{line[i-1 : i+1]}
			if !f.Contains(line[i-1]) || !f.Contains(line[i]) {
				piece = f.ClipLinesXY(piece...)
			}
			for _, p := range piece {
				grid.addSegment(p[0], p[len(p)-1])
			}
		}
	}
	grid.draw(f.Canvas, c)
}

func pathOf(lines [][]vg.Point) vg.Path {
	path := make(vg.Path, 0, vertices(lines))
	for _, line := range lines {
		for i, p := range line {
			if i == 0 {
				path.Move(p)
			} else {
				path.Line(p)
			}
		}
	}
	return path
}
