package progen

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpnb/gpnotes/kernelspec/internal/interp"
)

var (
	programs  = flag.Uint64("programs", 60, "how many programs to compare")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first program")
)

const (
	opening   = "import \"fmt\"\n" + Prelude
	separator = "\x00end of program\x00\n"
	batchSize = 250 // programs to one run of the compiler
)

// TestCellsPrintWhatTheCompilerPrints runs each program twice in the kernel,
// since a function's variables and a notebook's live in different places.
func TestCellsPrintWhatTheCompilerPrints(t *testing.T) {
	end := *firstSeed + *programs
	for from := *firstSeed; from < end && !t.Failed(); from += batchSize {
		var batch []Program
		for seed := from; seed < min(from+batchSize, end); seed++ {
			batch = append(batch, New(seed))
		}
		for i, want := range compiledOutputs(t, batch) {
			decls := opening + strings.Join(batch[i].Decls, "\n")
			pasted := "package main\n" + decls + "\nfunc main() {\n" + strings.Join(batch[i].Stmts, "\n") + "\n}"
			for form, cells := range map[string][]string{"pasted whole": {pasted}, "a statement a cell": append([]string{decls}, batch[i].Stmts...)} {
				got, err := cellOutput(t, cells)
				if err != nil || got != want {
					t.Errorf("seed %d, %s: %v\n%s", from+uint64(i), form, err, firstDifference(got, want))
					if *programs == 1 {
						t.Log(pasted)
					}
				}
			}
		}
	}
}

func compiledOutputs(t *testing.T, batch []Program) []string {
	var source, calls strings.Builder
	for i, p := range batch {
		fmt.Fprintf(&source, "%s\nfunc run%d() {\n%s\n}\n", strings.Join(p.Decls, "\n"), i, strings.Join(p.Stmts, "\n"))
		fmt.Fprintf(&calls, "run%d()\nfmt.Print(%q)\n", i, separator)
	}
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, fmt.Appendf(nil, "package main\n%s%s\nfunc main() {\n%s}\n", opening, &source, &calls), 0o600); err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", path)
	run.Env = append(os.Environ(), "GOGC=800") // the compiler takes most of the test's time
	out, err := run.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out[max(0, len(out)-2000):])
	}
	return strings.Split(string(out), separator)[:len(batch)]
}

func cellOutput(t *testing.T, cells []string) (printed string, failure error) {
	file, err := os.CreateTemp("", "stdout")
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdout *os.File) {
		os.Stdout = stdout
		_ = file.Close()
		_ = os.Remove(file.Name())
	}(os.Stdout)
	os.Stdout = file

	notebook := interp.New(interp.Host{})
	defer notebook.Close()
	for i, code := range cells {
		if _, err := notebook.Run(t.Context(), interp.Cell{Number: i + 1, Code: code}); err != nil {
			failure = errors.New(strings.Join(err.Traceback, "\n"))
			break
		}
	}
	text, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(text), failure
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got+"(end)", "\n"), strings.Split(want+"(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d\n got %s\nwant %s", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}
