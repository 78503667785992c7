package book

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec/internal/notebook"
)

// The tags that mark the cells of an exercise.
const (
	tagExercise = "exercise"
	tagCheck    = "check"
)

// page is one notebook as a page. The exported fields are for the layout.
type page struct {
	URL, Download  string
	Title          string        // the first top heading, as text
	Heading        template.HTML // the same with its mathematics
	Summary        template.HTML // the first paragraph
	Thumbnail      string        // the URL of the first figure
	Sections       []section
	Cells          []cell
	HasMath        bool
	Previous, Next *page

	site     *site
	file     *notebook.File
	name     string         // of the page's file
	ids      map[string]int // how often each heading's id was used
	pictures int
}

// section is a second-level heading.
type section struct {
	ID      string
	Heading template.HTML
}

// cell is prose, or code with its outputs.
type cell struct {
	Prose   template.HTML
	Code    template.HTML
	Role    string // tagExercise, tagCheck or ""
	Outputs []output
}

// pageName returns the name of the page for the notebook at path.
func pageName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".ipynb") + ".html"
	if strings.EqualFold(name, contentsPage) {
		return "index-notebook.html"
	}
	return name
}

// link returns the relative URL of a file of the site.
func link(path string) string { return (&url.URL{Path: path}).String() }

func newPage(s *site, f *notebook.File) *page {
	name, download := pageName(f.Path), filesDir+filepath.Base(f.Path)
	s.files[download] = f.Contents
	return &page{URL: link(name), Download: link(download), site: s, file: f, name: name, ids: map[string]int{}}
}

func (p *page) render() error {
	var code, run int
	for i, c := range p.file.Cells {
		if strings.TrimSpace(string(c.Source)) == "" && len(c.Outputs) == 0 {
			continue
		}
		rendered, err := p.cell(c)
		if err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
		p.Cells = append(p.Cells, rendered)
		if c.Type == notebook.Code {
			code++
		}
		if c.Count != nil || len(c.Outputs) > 0 {
			run++
		}
	}
	if code > 0 && run == 0 {
		p.note("it was saved without outputs; gpnb run adds them")
	}
	p.Title = cmp.Or(p.Title, strings.TrimSuffix(filepath.Base(p.file.Path), ".ipynb"))
	p.Heading = cmp.Or(p.Heading, escape(p.Title))
	return nil
}

func (p *page) cell(c *notebook.Cell) (cell, error) {
	source := string(c.Source)
	switch c.Type {
	case notebook.Markdown:
		prose, err := p.markdown(source, c.Attachments)
		return cell{Prose: prose}, err
	case notebook.Code:
	default:
		return cell{Code: escape(source)}, nil
	}

	code := cell{Code: highlight(source, cmp.Or(p.file.Language, "go"))}
	for _, role := range []string{tagExercise, tagCheck} {
		if c.Tagged(role) {
			code.Role = role
		}
	}
	if code.Role == tagCheck {
		return code, nil // its verdict on a blank that the reader cannot fill in here says nothing
	}
	for _, o := range c.Outputs {
		rendered, err := p.output(o)
		if err != nil {
			return cell{}, err
		}
		if alt, _ := c.Metadata.Alt.(string); alt != "" && rendered.Figure != nil {
			rendered.Figure.Alt = alt
		}
		code.Outputs = append(code.Outputs, rendered)
	}
	return code, nil
}

// note tells the user of something that the page lacks or has gained.
func (p *page) note(format string, args ...any) {
	fmt.Fprintf(p.site.log, "%s: %s\n", p.file.Path, fmt.Sprintf(format, args...))
}

func escape(text string) template.HTML { return template.HTML(template.HTMLEscapeString(text)) }
