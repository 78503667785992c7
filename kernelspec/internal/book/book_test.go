package book

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpnb/gpnotes/internal/atomicfile"
)

type object = map[string]any

func prose(source string) object { return object{"cell_type": "markdown", "source": source} }

func code(source string, outputs ...object) object {
	return object{"cell_type": "code", "source": source, "execution_count": 1, "outputs": outputs}
}

func display(data object) object { return object{"output_type": "display_data", "data": data} }

func put(t *testing.T, path, contents string) {
	t.Helper()
	if err := atomicfile.WriteAll(path, []byte(contents)); err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, path string, cells ...object) string {
	t.Helper()
	contents, _ := json.Marshal(object{"nbformat": 4, "cells": append([]object{}, cells...)})
	put(t, path, string(contents))
	return path
}

// isolate moves the test to an empty folder on a machine without npm or a cache.
func isolate(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
}

// export writes the notebooks to the folder site and returns what was logged.
func export(t *testing.T, paths ...string) string {
	t.Helper()
	var log strings.Builder
	if err := Export(t.Context(), paths, "site", &log); err != nil {
		t.Fatal(err)
	}
	return log.String()
}

func inSite(name string) string {
	contents, _ := os.ReadFile(filepath.Join("site", name))
	return string(contents)
}

// expect checks that text has each of the wanted strings, and lacks those that begin with "not ".
func expect(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if s, absent := strings.CutPrefix(want, "not "); strings.Contains(text, s) == absent {
			t.Errorf("want %s in:\n%s", want, text)
		}
	}
}

func TestCells(t *testing.T) {
	isolate(t)
	for _, test := range []struct {
		cell object
		want []string
	}{
		{prose("$a<b$ *and* $$c_1 * d_1$$"), []string{`<span class="math">a&lt;b</span> <em>and</em> <span class="math display">c_1 * d_1</span>`}},
		{prose("    $a$\n\n![of $b$: 95%](https://example.com/a.png)"), []string{"<code>$a$", `alt="of $b$: 95%"`, "not katex"}},
		{prose("## A b\n## A b"), []string{`id="A-b"`, `id="A-b-2"`, `href="#A-b-2"`}},
		{prose("## A: 95%?"), []string{`id="A:-95%?"`, `href="#A%3a-95%25%3f"`}},
		{prose("<details>\n<summary>Solution</summary>\n\n```go\nfor a < b {}\n```\n\n</details>"), []string{"<details>", `<span class="keyword">for</span> a &lt; b`}},
		{prose(`[a](javascript:alert(1)) <script>alert(1)</script><b onclick="alert(1)">`), []string{"not alert", "</b>"}},
		{prose("# a `<i>` & b"), []string{"<title>a &lt;i&gt; &amp; b", "not <i>"}},
		{code("s := \"<i>\"", object{"output_type": "stream", "name": "stdout", "text": "10%\r<i>$x$\r\n"}), []string{"<samp>&lt;i&gt;$x$</samp>", "not <i>"}},
		{code("f()", object{"output_type": "error", "traceback": []string{"\x1b[31mpanic\x1b[0m"}}), []string{`trouble"><pre><samp>panic</samp>`}},
		{code("t", display(object{"text/html": "</div><table><tr><td>$x$", "text/plain": "plain"})), []string{"<td>$x$</td></tr></tbody></table></div>", "not plain"}},
		{code("t", display(object{"text/latex": `\pi`})), []string{`display">\pi<`}},
		{code("t", display(object{"text/markdown": "**b**"})), []string{"<strong>b</strong>"}},
		{object{"cell_type": "raw", "source": "<i>"}, []string{"&lt;i&gt;"}},
	} {
		export(t, save(t, "a.ipynb", test.cell))
		expect(t, inSite("a.html"), test.want...)
	}
}

func TestPictures(t *testing.T) {
	isolate(t)
	put(t, "images/my photo.png", "photo")
	figure := display(object{"image/svg+xml": "<svg></svg>", "image/png": "cG5n", "text/plain": `y against "x"`})
	figure["metadata"] = object{"image/png": object{"width": 640, "height": 360}}
	pasted := prose("![a](attachment:a%20b.png) ![b](<../images/my photo.png>) ![c](gone.png)")
	pasted["attachments"] = object{"a b.png": object{"image/png": "cGFzdGVk"}}
	described := code("g", figure)
	described["metadata"] = object{"alt": "It rises."}
	log := export(t, save(t, "course/a.ipynb", code("f", figure), pasted, described))

	expect(t, inSite("a.html"), `src="gpnb-assets/pictures/a-1.svg" alt="y against &#34;x&#34;" width="640" height="360"`, `alt="It rises."`, "not gone.png")
	expect(t, inSite("index.html"), "a-1.svg")
	expect(t, inSite("gpnb-assets/pictures/a-1.svg"), "xmlns=")
	expect(t, inSite("gpnb-assets/pictures/a-2.png"), "pasted")
	expect(t, inSite("gpnb-assets/pictures/a-3.png"), "photo")
	expect(t, log, "found no image gone.png")
}

func TestLinksLeadIntoTheBookAndPublishNothingElse(t *testing.T) {
	isolate(t)
	for _, path := range []string{"outside.txt", "course/data/a.csv", "course/data/unlinked.csv", "course/answers.ipynb"} {
		put(t, path, "contents")
	}
	first := save(t, "course/index.ipynb", prose("[b](b%20%232.ipynb#A-b) [c](data/a.csv) [d](../outside.txt) [e](answers.ipynb)"))
	log := export(t, first, save(t, "course/b #2.ipynb"))

	expect(t, inSite("index-notebook.html"), `<a href="b%20%232.html#A-b">b</a>`, `href="gpnb-files/data/a.csv"`,
		`rel="next" href="b%20%232.html"`, "<a>d</a> <a>e</a>")
	expect(t, inSite("b #2.html"), `rel="prev" href="index-notebook.html"`, `href="gpnb-files/b%20%232.ipynb"`)
	expect(t, log, "outside the notebook's folder", "is not in the book", "data/a.csv goes into the book")
	if published, _ := filepath.Glob("site/gpnb-files/*/*"); len(published) != 1 || inSite("gpnb-files/answers.ipynb") != "" {
		t.Errorf("published %v", published)
	}
}

func TestWithoutNpmMathematicsComesFromTheCDN(t *testing.T) {
	isolate(t)
	expect(t, export(t, save(t, "a.ipynb", prose("$x$"))), "CDN", "npm is not on the PATH")
	expect(t, inSite("a.html"), katexCDN+"katex.min.js", `integrity="sha384-`)
}

func TestExportReplacesOnlyItsOwnPages(t *testing.T) {
	isolate(t)
	put(t, "site/index.html", "my home page")
	err := Export(t.Context(), []string{save(t, "a.ipynb")}, "site", io.Discard)
	if err == nil || inSite("index.html") != "my home page" || inSite("a.html") != "" {
		t.Errorf("got %v and %s", err, inSite("index.html"))
	}
}
