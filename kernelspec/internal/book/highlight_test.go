package book

import (
	"html"
	"regexp"
	"testing"
)

func TestHighlightColoursGo(t *testing.T) {
	expect(t, string(highlight("if f(1e3, \"<\") { // a\n}", "go")), `"keyword">if<`, `"function">f<`, `"number">1e3<`,
		`"string">&#34;&lt;&#34;<`, `"comment">// a<`)
	expect(t, string(highlight("if x", "text")), "not span")
}

func TestHighlightKeepsAnyText(t *testing.T) {
	spans := regexp.MustCompile(`</?span[^>]*>`)
	for _, code := range []string{"$ ls 'a <b>", "%time x /* a\nb */ y // c\nz", "`open\n<i>", "/* open", "π := \"日本\n0x", ""} {
		if got := html.UnescapeString(spans.ReplaceAllString(string(highlight(code, "go")), "")); got != code {
			t.Errorf("got %q, want %q", got, code)
		}
	}
}
