package gpnb

import (
	"cmp"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gpnb/gpnotes/gpnb/internal/picture"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// displayable converts gonum's values to ones that know how to show themselves.
func displayable(v any) any {
	switch v := v.(type) {
	case htmlMaker:
		return v
	case *plot.Plot:
		return gonumPlot{v}
	case mat.Matrix:
		return table.FromMatrix(v)
	}
	return v
}

// gonumPlot is a plot made without this package, and drawn as gonum would.
type gonumPlot struct{ *plot.Plot }

func (g gonumPlot) bundle() (Bundle, error) {
	const width, height, margin, pixelsPerPoint = 600, 400, 6, 4.0 / 3
	p := picture.New(width, height)
	p.Scale(pixelsPerPoint, pixelsPerPoint)
	page := draw.NewCanvas(p, width/pixelsPerPoint, height/pixelsPerPoint)
	g.Draw(draw.Crop(page, margin, -margin, margin, -margin))
	axes := strings.TrimSuffix(strings.TrimPrefix(g.Y.Label.Text+" against "+g.X.Label.Text, " against "), " against ")
	return pictureBundle(p, "Figure: "+cmp.Or(g.Title.Text, axes, "a gonum plot")+"."), nil
}
