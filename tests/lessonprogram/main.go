// Command lessonprogram turns executed lessons into one ordinary Go program, so
// that a test can hold the kernel's results against the compiler's. It shares no
// code with the kernel.
//
//	lessonprogram LESSON.json...
//
// Each argument is a notebook whose sources are plain strings. The program is
// written to the current folder, a package for each lesson. Given a lesson's
// name it runs that lesson, and prints a form feed and a number before each cell.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const mainFile = `package main

import (
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/gpnb/gpnotes/gpnb"
%s)

func main() {
	gpnb.ShowOn(func(b gpnb.Bundle) {
		fmt.Println(b.Data["text/plain"])
		for _, mime := range []string{"image/svg+xml", "text/html"} {
			if form, ok := b.Data[mime].(string); ok {
				fmt.Printf("[%%s %%x]\n", mime, sha256.Sum256([]byte(form)))
			}
		}
	})
	begin := func(cell int) { fmt.Printf("\f%%d\n", cell) }
	show := func(values ...any) {
		if err, ok := values[len(values)-1].(error); ok && len(values) > 1 {
			panic(err)
		}
		if len(values) > 1 && values[len(values)-1] == nil {
			values = values[:len(values)-1]
		}
		var texts []any
		for _, v := range values {
			if b, _ := gpnb.Render(v); len(b.Data) == 1 {
				texts = append(texts, b.Data["text/plain"])
			}
		}
		if len(values) > 1 && len(texts) == len(values) {
			fmt.Println(texts...) // plain values share a line
		} else {
			gpnb.Show(values...)
		}
	}
	map[string]func(func(int), func(...any)){
%s	}[os.Args[1]](begin, show)
}
`

func main() {
	if err := convertAll(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func convertAll(paths []string) error {
	var imports, entries strings.Builder
	for i, path := range paths {
		name, pkg := strings.TrimSuffix(filepath.Base(path), ".json"), fmt.Sprint("lesson", i)
		if err := convertFile(path, name, pkg); err != nil {
			return err
		}
		fmt.Fprintf(&imports, "\t\"lessons/%s\"\n", pkg)
		fmt.Fprintf(&entries, "\t\t%q: %s.RunLesson,\n", name, pkg)
	}
	return os.WriteFile("main.go", fmt.Appendf(nil, mainFile, &imports, &entries), 0o666)
}

func convertFile(path, name, pkg string) error {
	contents, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var notebook struct{ Cells []cell }
	if err := json.Unmarshal(contents, &notebook); err != nil {
		return err
	}
	source, err := convert(name, pkg, notebook.Cells)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(pkg, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(pkg, "lesson.go"), []byte(source), 0o666)
}
