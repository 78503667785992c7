// Package book writes notebooks as a static site that works offline from a folder.
package book

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpnb/gpnotes/internal/atomicfile"
	"github.com/gpnb/gpnotes/kernelspec/internal/notebook"
)

// Beside its pages a site has two folders, named so as not to meet a user's own.
const (
	contentsPage = "index.html"
	assetsDir    = "gpnb-assets/" // styles, scripts, fonts and pictures
	filesDir     = "gpnb-files/"  // the notebooks, and the files they link to
)

// signature is in every page, and tells a later export that it may replace the page.
const signature = `<meta name="generator" content="gpnb">`

//go:embed assets
var assets embed.FS

// site is a book that is being put together in memory.
type site struct {
	Title string
	Pages []*page
	KaTeX *katexLocation // nil if no page has mathematics

	files map[string][]byte // by path within the site
	log   io.Writer
}

// Export writes the notebooks, with the outputs saved in them, as pages in
// outDir, in the order given, and a table of contents as index.html. It writes
// nothing if a notebook cannot be read or a page would replace a file that is
// not from an earlier export. What it had to leave out it tells to log.
func Export(ctx context.Context, paths []string, outDir string, log io.Writer) error {
	s, err := read(paths, log)
	if err != nil {
		return err
	}
	for _, p := range s.Pages {
		if err := p.render(); err != nil {
			return fmt.Errorf("%s: %w", p.file.Path, err)
		}
	}
	if slices.ContainsFunc(s.Pages, func(p *page) bool { return p.HasMath }) {
		s.addKaTeX(ctx)
	}
	if err := s.layOut(); err != nil {
		return err
	}
	if err := s.write(outDir); err != nil {
		return err
	}
	fmt.Fprintf(log, "The book is written. Open %s\n", filepath.Join(outDir, contentsPage))
	return nil
}

func read(paths []string, log io.Writer) (*site, error) {
	s := &site{files: map[string][]byte{}, log: log}
	var previous *page
	for _, path := range paths {
		f, err := notebook.Read(path)
		if err != nil {
			return nil, err
		}
		p := newPage(s, f)
		if p.Previous = previous; previous != nil {
			previous.Next = p
		}
		s.Pages, s.Title, previous = append(s.Pages, p), cmp.Or(s.Title, f.Book), p
	}
	s.Title = cmp.Or(s.Title, "Notebooks")
	return s, notebook.DistinctNames(paths, pageName)
}

// part is a run of pages that the contents show under one heading.
type part struct {
	Title string
	Pages []*page
}

// Parts groups the pages by the part that each notebook says it belongs to.
func (s *site) Parts() []*part {
	var parts []*part
	for _, p := range s.Pages {
		if len(parts) == 0 || parts[len(parts)-1].Title != p.file.Part {
			parts = append(parts, &part{Title: p.file.Part})
		}
		last := parts[len(parts)-1]
		last.Pages = append(last.Pages, p)
	}
	return parts
}

// layOut adds the pages, the contents and what they share to the site's files.
func (s *site) layOut() error {
	for _, name := range []string{"book.css", "book.js"} {
		contents, err := assets.ReadFile("assets/" + name)
		if err != nil {
			return err
		}
		s.files[assetsDir+name] = contents
	}
	layout, err := template.ParseFS(assets, "assets/layout.html")
	if err != nil {
		return err
	}
	pages := map[string]*page{contentsPage: nil}
	for _, p := range s.Pages {
		pages[p.name] = p
	}
	for name, p := range pages {
		var b bytes.Buffer
		if err := layout.Execute(&b, map[string]any{"Site": s, "Page": p}); err != nil {
			return err
		}
		s.files[name] = b.Bytes()
	}
	return nil
}

func (s *site) write(dir string) error {
	names := slices.Sorted(maps.Keys(s.files))
	for _, name := range names {
		if filepath.Dir(name) != "." {
			continue
		}
		path := filepath.Join(dir, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Contains(old, []byte(signature)) {
			return fmt.Errorf("%s is in the way, and gpnb did not write it; move it, or export to another folder", path)
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, s.files[name]) {
			continue
		}
		if err := atomicfile.WriteAll(path, s.files[name]); err != nil {
			return err
		}
	}
	return nil
}
