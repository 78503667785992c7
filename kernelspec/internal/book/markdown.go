package book

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/gpnb/gpnotes/kernelspec/internal/notebook"
)

var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
})

// sanitizer keeps the HTML in Markdown to what formats text, as JupyterLab does.
var sanitizer = sync.OnceValue(func() *bluemonday.Policy {
	policy := bluemonday.UGCPolicy()
	policy.AllowDataURIImages()
	policy.AllowURLSchemes("attachment")
	policy.RequireNoFollowOnLinks(false)
	policy.AllowElements("kbd", "center")
	policy.AllowAttrs("alt", "title", "id", "align").Globally()
	policy.AllowAttrs("name").OnElements("a")
	policy.AllowAttrs("class").Matching(regexp.MustCompile(`^language-\S+$`)).OnElements("code")
	policy.AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input")
	policy.AllowAttrs("checked", "disabled").OnElements("input")
	policy.AllowStyles("color", "background-color", "font-size", "font-style", "font-weight", "text-align", "width").Globally()
	return policy
})

// markdown returns source as HTML for this page, and notes its headings.
func (p *page) markdown(source string, attachments map[string]notebook.Bundle) (template.HTML, error) {
	source, formulas := hideMath(source)
	var converted bytes.Buffer
	if err := converter().Convert([]byte(source), &converted); err != nil {
		return "", err
	}
	root, err := parseHTML(sanitizer().Sanitize(converted.String()))
	if err != nil {
		return "", err
	}
	p.restoreMath(root, formulas)
	for _, n := range slices.Collect(root.Descendants()) {
		if n.Type != html.ElementNode {
			continue
		}
		switch n.Data {
		case "h1", "h2", "h3", "h4", "h5", "h6":
			p.heading(n)
		case "p":
			if p.Summary == "" && strings.TrimSpace(text(n)) != "" {
				p.Summary = excerpt(n)
			}
		case "a":
			p.redirect(n)
		case "img":
			err = p.embedImage(n, attachments)
		case "code":
			highlightBlock(n)
		}
		if err != nil {
			return "", err
		}
	}
	return innerHTML(root), nil
}

// restoreMath puts the formulas back, marked for book.js to typeset. One that
// turned out to be in code or in an attribute goes back as it was written.
func (p *page) restoreMath(root *html.Node, formulas []formula) {
	lookUp := func(held string) formula {
		if i, err := strconv.Atoi(strings.Trim(held, "\uE000\uE001")); err == nil && i < len(formulas) {
			return formulas[i]
		}
		return formula{source: held, tex: held}
	}
	asWritten := func(s string) string {
		return placeholder.ReplaceAllStringFunc(s, func(held string) string { return lookUp(held).source })
	}
	for _, n := range slices.Collect(root.Descendants()) {
		for i := range n.Attr {
			n.Attr[i].Val = asWritten(n.Attr[i].Val)
		}
		if n.Type != html.TextNode {
			continue
		}
		if n.Parent.Data == "code" || n.Parent.Data == "pre" {
			n.Data = asWritten(n.Data)
			continue
		}
		for at := placeholder.FindStringIndex(n.Data); at != nil; at = placeholder.FindStringIndex(n.Data) {
			n.Parent.InsertBefore(textNode(n.Data[:at[0]]), n)
			n.Parent.InsertBefore(mathNode(lookUp(n.Data[at[0]:at[1]])), n)
			n.Data, p.HasMath = n.Data[at[1]:], true
		}
	}
}

func mathNode(f formula) *html.Node {
	span := &html.Node{Type: html.ElementNode, Data: "span"}
	setAttribute(span, "class", "math")
	if f.display {
		setAttribute(span, "class", "math display")
	}
	span.AppendChild(textNode(f.tex))
	return span
}

// heading gives a heading the id that Jupyter gives it, so that the same links work.
func (p *page) heading(n *html.Node) {
	title := strings.TrimSpace(text(n))
	id := cmp.Or(attribute(n, "id"), strings.ReplaceAll(title, " ", "-"))
	if p.ids[id]++; p.ids[id] > 1 {
		id = fmt.Sprintf("%s-%d", id, p.ids[id])
	}
	setAttribute(n, "id", id)
	switch {
	case n.Data == "h1" && p.Title == "":
		p.Title, p.Heading = title, excerpt(n)
	case n.Data == "h2":
		p.Sections = append(p.Sections, section{id, excerpt(n)})
	}
}

// excerpt returns the text and the formulas of n, for use inside a link.
func excerpt(n *html.Node) template.HTML {
	var b template.HTML
	for d := range n.Descendants() {
		switch {
		case d.Type != html.TextNode:
		case strings.HasPrefix(attribute(d.Parent, "class"), "math"):
			b += `<span class="math">` + escape(d.Data) + `</span>`
		default:
			b += escape(d.Data)
		}
	}
	return b
}

// highlightBlock colours a fenced block of code that names its language.
func highlightBlock(code *html.Node) {
	language, ok := strings.CutPrefix(attribute(code, "class"), "language-")
	if only := code.FirstChild; ok && only != nil && only == code.LastChild && only.Type == html.TextNode {
		only.Type, only.Data = html.RawNode, string(highlight(only.Data, language))
	}
}
