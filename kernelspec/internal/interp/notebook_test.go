package interp

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gpnb/gpnotes/gpnb"
)

// notebook is an interpreter whose output a test can read.
type notebook struct {
	*Interp
	t          testing.TB
	count      int
	output     *os.File
	displayed  []gpnb.Bundle
	background chan *Error
}

// patience is far longer than any cell in the tests takes.
const patience = 2 * time.Minute

func newNotebook(t testing.TB) *notebook {
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	n := &notebook{t: t, output: output, background: make(chan *Error, 16)}
	n.Interp = New(Host{
		Display:    func(b gpnb.Bundle) { n.displayed = append(n.displayed, b) },
		Background: func(err *Error) { n.background <- err },
	})
	stdout, stderr := os.Stdout, os.Stderr
	os.Stdout, os.Stderr = output, output
	log.SetOutput(output)
	t.Cleanup(func() {
		n.Close()
		os.Stdout, os.Stderr = stdout, stderr
		log.SetOutput(stderr)
		_ = output.Close()
	})
	return n
}

// run returns the text of the cell's result.
func (n *notebook) run(code string) (string, *Error) {
	ctx, cancel := context.WithTimeout(n.t.Context(), patience)
	defer cancel()
	return n.runUntil(ctx, code)
}

func (n *notebook) runUntil(ctx context.Context, code string) (string, *Error) {
	n.count++
	bundle, err := n.Run(ctx, Cell{Number: n.count, Code: code})
	text, _ := bundle.Data["text/plain"].(string)
	return text, err
}

// must runs cells that must succeed, and returns the result of the last.
func (n *notebook) must(cells ...string) (result string) {
	n.t.Helper()
	for _, code := range cells {
		var err *Error
		if result, err = n.run(code); err != nil {
			n.t.Fatal(traceback(err))
		}
	}
	return result
}

func (n *notebook) want(code, result string) {
	n.t.Helper()
	if got := n.must(code); got != result {
		n.t.Errorf("%s\n got %q\nwant %q", code, got, result)
	}
}

func (n *notebook) printed() string {
	text, err := os.ReadFile(n.output.Name())
	if err != nil {
		n.t.Fatal(err)
	}
	return string(text)
}

func traceback(err *Error) string {
	if err == nil {
		return "no error"
	}
	return strings.Join(err.Traceback, "\n")
}
