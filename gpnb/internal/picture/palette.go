package picture

import (
	"image"
	"image/color"
	"math"
)

// paletted returns the bitmap with one byte to a pixel.
func (b *bitmap) paletted() *image.Paletted {
	// Most of a figure is runs of one colour, so each run is looked up once.
	type run struct{ shade, end int32 }
	var runs []run
	var used []shade
	index := map[rgb]int32{}
	for start, end := 0, 0; start < len(b.pixels); start = end {
		c := b.pixels[start]
		for end < len(b.pixels) && b.pixels[end] == c {
			end++
		}
		i, ok := index[c]
		if !ok {
			i = int32(len(used))
			index[c] = i
			used = append(used, shade{color: color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255}})
		}
		used[i].pixels += end - start
		runs = append(runs, run{i, int32(end)})
	}

	img := image.NewPaletted(image.Rect(0, 0, b.width, b.height), choosePalette(used))
	var start int32
	for _, r := range runs {
		pixels, entry := img.Pix[start:r.end], used[r.shade].entry
		for i := range pixels {
			pixels[i] = entry
		}
		start = r.end
	}
	return img
}

// shade is a colour that the bitmap uses, and the palette entry that shows it.
type shade struct {
	color  color.RGBA
	pixels int
	entry  uint8
}

// choosePalette adds, again and again, the colour that the palette so far serves
// worst, by its error and by how much of it there is. It sets each shade's entry.
func choosePalette(used []shade) color.Palette {
	const unnoticed = 600 // a colour 8 levels off on 100 pixels, or 1 level off on a third of the page
	weight, miss := make([]float64, len(used)), make([]float64, len(used))
	for i, s := range used {
		weight[i], miss[i] = math.Sqrt(float64(s.pixels)), math.Inf(1)
	}
	var palette color.Palette
	for next := 0; next >= 0 && len(palette) < 256; {
		c, entry := used[next].color, uint8(len(palette))
		palette = append(palette, c)
		next = -1
		worst := float64(unnoticed)
		for i := range used {
			s := &used[i]
			r, g, b := int(s.color.R)-int(c.R), int(s.color.G)-int(c.G), int(s.color.B)-int(c.B)
			if m := weight[i] * float64(r*r+g*g+b*b); m < miss[i] {
				miss[i], s.entry = m, entry
			}
			if miss[i] > worst {
				next, worst = i, miss[i]
			}
		}
	}
	return palette
}
