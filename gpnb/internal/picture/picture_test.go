package picture

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/vg"
)

var face = font.NewCache(liberation.Collection()).Lookup(font.Font{Typeface: "Liberation", Variant: "Sans"}, 20)

func decode(t *testing.T, p *Picture) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(p.PNG()))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// inked returns the area of black on a picture, in square units.
func inked(t *testing.T, p *Picture) (area float64) {
	img := decode(t, p)
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			area += 1 - float64(straight(img.At(x, y)).G)/255
		}
	}
	return area / (Density * Density)
}

func through(xy ...vg.Length) (path vg.Path) {
	path.Move(vg.Point{X: xy[0], Y: xy[1]})
	for i := 2; i < len(xy); i += 2 {
		path.Line(vg.Point{X: xy[i], Y: xy[i+1]})
	}
	return path
}

func circle(r vg.Length) vg.Path {
	path := through(50+r, 50)
	path.Arc(vg.Point{X: 50, Y: 50}, r, 0, 2*math.Pi)
	path.Close()
	return path
}

func TestPNGCoversTheRightArea(t *testing.T) {
	for name, c := range map[string]struct {
		draw func(p *Picture)
		area float64
	}{
		"triangle":     {func(p *Picture) { p.Fill(through(10, 10, 90, 10, 33, 70)) }, 80 * 60 / 2},
		"disc":         {func(p *Picture) { p.Fill(circle(30)) }, math.Pi * 900},
		"ring":         {func(p *Picture) { p.SetLineWidth(4); p.Stroke(circle(30)) }, 2 * math.Pi * 30 * 4},
		"slanted line": {func(p *Picture) { p.SetLineWidth(3); p.Stroke(through(10, 10, 71, 90)) }, 3 * math.Hypot(61, 80)},
		"corner":       {func(p *Picture) { p.SetLineWidth(4); p.Stroke(through(10, 10, 60, 10, 60, 60)) }, 400},
		"dashes":       {func(p *Picture) { p.SetLineDash([]vg.Length{6, 4}, 0); p.Stroke(through(0, 5.5, 33, 5.5, 100, 5.5)) }, 60},
		"scaled":       {func(p *Picture) { p.Scale(2, 2); p.Stroke(through(5, 5, 25, 5)) }, 80},
		"off the page": {func(p *Picture) { p.Fill(through(-500, -500, 50, -500, 50, 900, -500, 900)) }, 5000},
		"translucent":  {func(p *Picture) { p.SetColor(color.NRGBA{A: 51}); p.Fill(through(0, 0, 100, 0, 0, 100)) }, 1000},
	} {
		p := New(100, 100)
		c.draw(p)
		if got := inked(t, p); math.Abs(got/c.area-1) > 0.015 {
			t.Errorf("%s covers %.1f, want %.1f", name, got, c.area)
		}
	}
}

func TestYRunsUpwards(t *testing.T) {
	p := New(100, 100)
	p.Fill(through(0, 0, 20, 0, 0, 20))
	if c := straight(decode(t, p).At(2, 197)); c.G != 0 {
		t.Errorf("the bottom left corner is %v, want black", c)
	}
}

func TestPaletteKeepsManyColoursClose(t *testing.T) {
	ramp := image.NewNRGBA(image.Rect(0, 0, 200, 200))
	for i := range 200 * 200 {
		ramp.SetNRGBA(i%200, i/200, color.NRGBA{uint8(i % 200), uint8(i / 200), 90, 255})
	}
	p := New(100, 100)
	p.DrawImage(vg.Rectangle{Max: vg.Point{X: 100, Y: 100}}, ramp)
	img := decode(t, p)
	for i := range 200 * 200 {
		got, want := straight(img.At(i%200, i/200)), ramp.NRGBAAt(i%200, i/200)
		if math.Hypot(float64(got.R)-float64(want.R), float64(got.G)-float64(want.G)) > 25 {
			t.Fatalf("pixel %d is %v, want about %v", i, got, want)
		}
	}
}

func TestSVGStepsDoNotDrift(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	xy := make([]vg.Length, 4000)
	for i := range xy {
		xy[i] = vg.Length(100 * random.Float64())
	}
	p := New(100, 100)
	p.Stroke(through(xy...))
	path := regexp.MustCompile(`<path d="([^"]*)"`).FindStringSubmatch(p.SVG(""))[1]
	steps := regexp.MustCompile(`-?[0-9.]+`).FindAllString(path, -1)
	if len(steps) != len(xy) {
		t.Fatalf("%d numbers, want %d", len(steps), len(xy))
	}
	var at [2]float64
	for i, s := range steps {
		step, _ := strconv.ParseFloat(s, 64)
		at[i%2] += step
		if want := [2]float64{float64(xy[i]), 100 - float64(xy[i])}[i%2]; math.Abs(at[i%2]-want) > 0.0501 {
			t.Fatalf("coordinate %d is %v, want %v", i, at[i%2], want)
		}
	}
}

func TestTextStaysTextInSVG(t *testing.T) {
	const text = `<script>a&b"$x$' 強度`
	p := New(300, 50)
	p.FillString(face, vg.Point{}, text+"\x00")
	var content string
	for d := xml.NewDecoder(strings.NewReader(p.SVG(text))); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			content += string(data)
		}
	}
	if !strings.HasPrefix(content, text) {
		t.Errorf("the SVG says %q, want %q", content, text)
	}
}

func TestFallbackFonts(t *testing.T) {
	if !CanDraw(face, "σ ρ ℓ θ₀ 10⁻³ ∂ ‖x − x′‖") {
		t.Error("mathematical symbols are missing")
	}
	if CanDraw(face, "\U0010FFFD") {
		t.Error("a private character counts as drawable")
	}
	if installedCJKFont() == nil {
		t.Skip("no Japanese font is installed")
	}
	if got := TextWidth(face, "強度"); got != 40 {
		t.Errorf("two full-width characters are %v wide, want 40", got)
	}
	area := func(text string) float64 {
		p := New(50, 50)
		p.FillString(face, vg.Point{X: 5, Y: 15}, text)
		return inked(t, p)
	}
	if one, dense := area("一"), area("鬱"); one < 10 || dense < 3*one {
		t.Errorf("一 has %.0f units of ink and 鬱 has %.0f", one, dense)
	}
}

func TestPDFIsTheSameEveryTime(t *testing.T) {
	p := New(100, 100)
	for i := range 6 {
		img := image.NewGray(image.Rect(0, 0, 2, 2))
		img.Pix[0] = uint8(40 * i)
		p.DrawImage(vg.Rectangle{Max: vg.Point{X: 10, Y: 10}}, img)
		p.SetColor(color.NRGBA{A: uint8(40 * i)})
		p.FillString(face, vg.Point{}, "σ")
	}
	first, err := p.PDF()
	if err != nil || !bytes.HasPrefix(first, []byte("%PDF-")) {
		t.Fatalf("%.10q, %v", first, err)
	}
	for range 5 {
		if again, _ := p.PDF(); !bytes.Equal(first, again) {
			t.Fatal("the PDF changed")
		}
	}
}
