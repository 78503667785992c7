package display

import (
	"reflect"
	"strings"
	"testing"
)

type page struct{}

func (page) HTML() string { return "<b>" }

func TestContentTravelsAsJupyterExpects(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	for _, c := range []struct {
		data Data
		mime string
		want any
	}{
		{Latex("$x$"), MIMETypeLatex, "$x$"},
		{Math("x"), MIMETypeLatex, "$$x$$"},
		{MakeData(MIMETypeText, 12), MIMETypeText, "12"},
		{Any(MIMETypeSVG, []byte("<svg/>")), MIMETypeSVG, "<svg/>"},
		{Any(MIMETypeMarkdown, "*a*"), MIMETypeMarkdown, "*a*"},
		{Auto(strings.NewReader(png)), MIMETypePNG, []byte(png)},
		{Auto([]byte("plain")), MIMETypeText, "plain"},
		{WithID("figure", page{}), MIMETypeHTML, "<b>"},
	} {
		if _, plain := c.data.Data[MIMETypeText].(string); !plain || !reflect.DeepEqual(c.data.Data[c.mime], c.want) {
			t.Errorf("got %v, want %s %q and plain text", c.data.Data, c.mime, c.want)
		}
	}
}
