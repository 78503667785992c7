package table

import (
	"fmt"
	"html"
	"strings"
)

// Report is how a result made of several tables shows itself. Every part is plain text, and optional.
type Report struct {
	Title    string
	Sections []Section
	Notes    []string // what was done on the user's behalf, and what to watch for
}

// Section is a table under a caption. Either may be left out.
type Section struct {
	Caption string
	Table   *Table
}

// String returns the report as aligned text.
func (r Report) String() string {
	var parts, notes []string
	for _, s := range r.Sections {
		body := ""
		if s.Table != nil {
			body = s.Table.sheet().text()
		}
		parts = append(parts, joinPresent("\n", s.Caption, body))
	}
	for _, note := range r.Notes {
		notes = append(notes, "Note: "+note)
	}
	return joinPresent("\n\n", r.Title, joinPresent("\n\n", parts...), strings.Join(notes, "\n"))
}

// HTML returns what [Report.String] shows as HTML, without colours or scripts.
func (r Report) HTML() string {
	var b strings.Builder
	// MathJax 2 and 3 leave these classes alone, so that a column named $x$ stays text.
	b.WriteString(`<div class="gpnb-table tex2jax_ignore mathjax_ignore" style="font-variant-numeric:tabular-nums">` + "\n")
	writeParagraph(&b, "<p><strong>%s</strong></p>\n", r.Title)
	for _, s := range r.Sections {
		writeParagraph(&b, "<p>%s</p>\n", s.Caption)
		if s.Table != nil {
			s.Table.sheet().writeHTML(&b)
		}
	}
	for _, note := range r.Notes {
		writeParagraph(&b, "<p><em>Note:</em> %s</p>\n", note)
	}
	b.WriteString("</div>")
	return b.String()
}

// writeParagraph writes text, escaped, into the markup, unless it is empty.
func writeParagraph(b *strings.Builder, markup, text string) {
	if text != "" {
		fmt.Fprintf(b, markup, html.EscapeString(text))
	}
}

// joinPresent joins the parts that are not empty.
func joinPresent(separator string, parts ...string) string {
	var present []string
	for _, part := range parts {
		if part != "" {
			present = append(present, part)
		}
	}
	return strings.Join(present, separator)
}
