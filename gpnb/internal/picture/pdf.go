package picture

import (
	"bytes"
	"image"
	"image/color"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/draw"
)

// pointsPerUnit makes a PDF as large on paper as the picture is on a screen.
const pointsPerUnit = 0.75

// PDF returns the picture as one page. Text is drawn as outlines, so the file
// needs no fonts.
func (p *Picture) PDF() ([]byte, error) {
	size := fpdf.SizeType{Wd: p.width * pointsPerUnit, Ht: p.height * pointsPerUnit}
	w := &pdfWriter{Fpdf: fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: size})}
	never := time.Unix(0, 0).UTC()
	w.SetCreationDate(never)
	w.SetModificationDate(never)
	w.SetCatalogSort(true)
	w.AddPage()
	w.SetLineJoinStyle("round")
	fill{[]polyline{{{0, 0}, {p.width, 0}, {p.width, p.height}, {0, p.height}}}, straight(color.White)}.pdf(w)
	for _, o := range p.ops {
		o.pdf(w)
	}
	var out bytes.Buffer
	err := w.Output(&out)
	return out.Bytes(), err
}

type pdfWriter struct {
	*fpdf.Fpdf
	widths map[int]bool // of the images so far
}

func (w *pdfWriter) path(lines []polyline, c color.NRGBA, style string) {
	w.SetAlpha(float64(c.A)/255, "Normal")
	for _, line := range lines {
		for i, p := range line {
			if p = p.times(pointsPerUnit); i == 0 {
				w.MoveTo(p.x, p.y)
			} else {
				w.LineTo(p.x, p.y)
			}
		}
	}
	w.DrawPath(style)
}

func (f fill) pdf(w *pdfWriter) {
	if len(f.outline) > 0 {
		w.SetFillColor(int(f.color.R), int(f.color.G), int(f.color.B))
		w.path(f.outline, f.color, "F")
	}
}

func (s stroke) pdf(w *pdfWriter) {
	dashes := make([]float64, len(s.dashes))
	for i, d := range s.dashes {
		dashes[i] = d * pointsPerUnit
	}
	w.SetDashPattern(dashes, 0)
	w.SetLineWidth(s.width * pointsPerUnit)
	w.SetDrawColor(int(s.color.R), int(s.color.G), int(s.color.B))
	w.path(s.lines, s.color, "D")
}

func (d discs) pdf(w *pdfWriter) { d.asFill().pdf(w) }
func (l label) pdf(w *pdfWriter) { l.asFill().pdf(w) }

func (i inset) pdf(w *pdfWriter) {
	// Viewers blur a coarse image, so it is enlarged. fpdf orders images by width
	// alone and leaves ties to chance, so no two get the same.
	size := i.max.minus(i.min)
	width := max(int(size.x*Density), 1)
	for w.widths[width] {
		width++
	}
	if w.widths == nil {
		w.widths = map[int]bool{}
	}
	w.widths[width] = true
	fine := image.NewNRGBA(image.Rect(0, 0, width, max(int(size.y*Density), 1)))
	draw.NearestNeighbor.Scale(fine, fine.Rect, i.image, i.image.Bounds(), draw.Src, nil)

	name, options := strconv.Itoa(width), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	w.RegisterImageOptionsReader(name, options, bytes.NewReader(encodePNG(fine)))
	w.SetAlpha(1, "Normal")
	at, size := i.min.times(pointsPerUnit), size.times(pointsPerUnit)
	w.ImageOptions(name, at.x, at.y, size.x, size.y, false, options, 0, "")
}
