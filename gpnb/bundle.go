package gpnb

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"reflect"
)

// Bundle is one value in the formats that Jupyter can show, keyed by MIME type.
// Data holds a string for a text format (SVG is one), a []byte for a binary
// format and a map for JSON, so encoding/json writes it as Jupyter expects.
//
// It is the same type as gophernotes' display.Data.
type Bundle = struct {
	Data      map[string]any
	Metadata  map[string]any
	Transient map[string]any
}

const (
	mimeText = "text/plain"
	mimeHTML = "text/html"
	mimeSVG  = "image/svg+xml"
	mimePNG  = "image/png"
)

// bundler is a value of this package that shows itself, and can fail to.
type bundler interface {
	bundle() (Bundle, error)
}

// Render returns v as Jupyter should show it. The bundle always has text/plain,
// and its Metadata is never nil.
//
// Figures and gonum plots become SVG and PNG, gonum matrices tables, and images
// PNG. A value adds a format with each of gophernotes' methods that it has: HTML,
// SVG, Markdown, Latex and JavaScript (string), PNG, JPEG and PDF ([]byte), JSON
// and SimpleRender (map[string]any), and Render ([Bundle]). Anything else is
// text, as fmt prints it but with long parts left out.
//
// The error is that of a figure that cannot be drawn.
func Render(v any) (Bundle, error) {
	b := Bundle{Data: map[string]any{}, Metadata: map[string]any{}}
	if isNilPointer(v) {
		b.Data[mimeText] = "<nil>"
		return b, nil
	}
	switch v := displayable(v).(type) {
	case bundler:
		return v.bundle()
	case Bundle:
		merge(&b, v)
		if _, ok := b.Data[mimeText]; !ok {
			b.Data[mimeText] = ""
		}
	case image.Image:
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, v); err != nil {
			return Bundle{}, fmt.Errorf("gpnb: cannot show the image: %w", err)
		}
		size := v.Bounds().Size()
		b.Data[mimePNG] = encoded.Bytes()
		b.Data[mimeText] = fmt.Sprintf("Image of %d × %d pixels", size.X, size.Y)
		b.Metadata[mimePNG] = map[string]any{"width": size.X, "height": size.Y}
	default:
		addOwnFormats(&b, v)
		if _, ok := b.Data[mimeText]; !ok {
			b.Data[mimeText] = plainText(v)
		}
	}
	return b, nil
}

func isNilPointer(v any) bool {
	r := reflect.ValueOf(v)
	return r.Kind() == reflect.Pointer && r.IsNil()
}

func merge(into *Bundle, from Bundle) {
	maps.Copy(into.Data, from.Data)
	maps.Copy(into.Metadata, from.Metadata)
	into.Transient = from.Transient
}

// The methods by which a value offers one format.
type (
	htmlMaker     interface{ HTML() string }
	svgMaker      interface{ SVG() string }
	pngMaker      interface{ PNG() []byte }
	jpegMaker     interface{ JPEG() []byte }
	pdfMaker      interface{ PDF() []byte }
	markdownMaker interface{ Markdown() string }
	latexMaker    interface{ Latex() string }
	scriptMaker   interface{ JavaScript() string }
	jsonMaker     interface{ JSON() map[string]any }
)

// addOwnFormats adds what v offers through gophernotes' methods.
func addOwnFormats(b *Bundle, v any) {
	if v, ok := v.(interface{ Render() Bundle }); ok {
		merge(b, v.Render())
	}
	if v, ok := v.(interface{ SimpleRender() map[string]any }); ok {
		maps.Copy(b.Data, v.SimpleRender())
	}
	addFormat(b, v, mimeHTML, htmlMaker.HTML)
	addFormat(b, v, mimeSVG, svgMaker.SVG)
	addFormat(b, v, mimePNG, pngMaker.PNG)
	addFormat(b, v, "image/jpeg", jpegMaker.JPEG)
	addFormat(b, v, "application/pdf", pdfMaker.PDF)
	addFormat(b, v, "text/markdown", markdownMaker.Markdown)
	addFormat(b, v, "text/latex", latexMaker.Latex)
	addFormat(b, v, "application/javascript", scriptMaker.JavaScript)
	addFormat(b, v, "application/json", jsonMaker.JSON)
}

func addFormat[Receiver, Content any](b *Bundle, v any, mime string, method func(Receiver) Content) {
	if v, ok := v.(Receiver); ok {
		b.Data[mime] = method(v)
	}
}
