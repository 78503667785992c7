package gpnb

import (
	"fmt"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/chart"
)

// Mark is a line, band or text to draw over a figure. Give it to [Plot] or
// [Figure.Add], with any options after it.
type Mark struct {
	shape chart.Shape
	usual chart.Style
	err   error
}

var guideStyle = chart.Style{Color: chart.Grey, Dashed: true}

// HLine marks a value of y right across the panel.
func HLine(y float64) Mark { return Mark{shape: chart.Rule{From: y, To: y}, usual: guideStyle} }

// VLine marks a value of x from top to bottom.
func VLine(x float64) Mark {
	return Mark{shape: chart.Rule{Vertical: true, From: x, To: x}, usual: guideStyle}
}

// VSpan shades the values of x between two ends.
func VSpan(from, to float64) Mark {
	return Mark{shape: chart.Rule{Vertical: true, From: from, To: to}, usual: guideStyle}
}

// Band shades the area between two curves over x.
func Band(x, low, high []float64) Mark {
	if len(low) != len(x) || len(high) != len(x) {
		return Mark{err: fmt.Errorf("a band has %d values of x, but %d low and %d high ones", len(x), len(low), len(high))}
	}
	return Mark{shape: chart.Band{X: slices.Clone(x), Low: slices.Clone(low), High: slices.Clone(high)}, usual: chart.Style{Series: 1}}
}

// Text writes a note beside the point (x, y).
func Text(x, y float64, text string) Mark { return Mark{shape: chart.Note{X: x, Y: y, Text: text}} }

func (s *subject) drawMark(m Mark) (chart.Chart, error) {
	p := &chart.Panel{}
	if m.shape != nil {
		p.Add(m.shape, s.style(m.usual), s.label)
	}
	return chart.Single(p), m.err
}
