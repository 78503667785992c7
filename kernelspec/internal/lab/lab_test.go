package lab

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func TestUnpackAddsOnlyWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	course := fstest.MapFS{"a.ipynb": {Data: []byte("lesson")}, "data/b.csv": {Data: []byte("x")}}
	if err := os.WriteFile(filepath.Join(dir, "a.ipynb"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if added, err := unpack(course, dir); err != nil || len(added) != 1 {
		t.Fatalf("added %v, %v", added, err)
	}
	for name, want := range map[string]string{"a.ipynb": "mine", "data/b.csv": "x"} {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

// machine gives the test an empty home and a PATH of just the given shell
// scripts. It returns the cache's folder and a function that lists the calls.
func machine(t *testing.T, scripts map[string]string) (cache string, calls func() string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	home, bin := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", bin)
	for name, body := range scripts {
		script := "#!/bin/sh\nPATH=/usr/bin:/bin\necho \"${0##*/} $*\" >>\"$HOME/calls\"\n" + body
		if err := os.WriteFile(filepath.Join(bin, name), []byte(script), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(home, ".cache", "gpnb"), func() string {
		log, _ := os.ReadFile(filepath.Join(home, "calls"))
		return string(log)
	}
}

const (
	condaStandIn  = `mkdir -p "$5/bin" && touch "$5/bin/jupyter-lab"` + "\n"
	pythonStandIn = `case $2 in venv) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;; pip) touch "${0%/*}/jupyter-lab" ;; esac`
)

func TestJupyterIsInstalledOnce(t *testing.T) {
	for _, test := range []struct{ installer, script, env, command string }{
		{"micromamba", condaStandIn, "py", "micromamba create"},
		{"conda", condaStandIn, "py", "conda create"},
		{"python3", pythonStandIn, "venv", "python -m pip install"},
	} {
		cache, calls := machine(t, map[string]string{test.installer: test.script})
		for range 2 {
			got, err := findJupyter(t.Context(), io.Discard)
			if want := filepath.Join(cache, test.env, "bin", "jupyter-lab"); err != nil || got != want || !exists(got) {
				t.Errorf("%s: got %s, %v; want %s", test.installer, got, err, want)
			}
		}
		if strings.Count(calls(), test.command) != 1 {
			t.Errorf("want one %q in:\n%s", test.command, calls())
		}
	}
}

func TestUsersOwnJupyterComesFirst(t *testing.T) {
	cache, calls := machine(t, map[string]string{"jupyter-lab": "", "micromamba": condaStandIn})
	if got, err := findJupyter(t.Context(), io.Discard); err != nil || strings.HasPrefix(got, cache) || calls() != "" {
		t.Errorf("got %s, %v after %q", got, err, calls())
	}
}

func TestInstallationThatWasCutShortIsDoneAgain(t *testing.T) {
	_, calls := machine(t, map[string]string{"micromamba": condaStandIn + `[ $(wc -l <"$HOME/calls") -gt 1 ]`})
	if _, err := findJupyter(t.Context(), io.Discard); err == nil {
		t.Error("the installer's failure was not reported")
	}
	if _, err := findJupyter(t.Context(), io.Discard); err != nil || strings.Count(calls(), "create") != 2 {
		t.Errorf("got %v after:\n%s", err, calls())
	}
}

func TestEnvironmentWithoutJupyterIsAddedTo(t *testing.T) {
	cache, calls := machine(t, map[string]string{"micromamba": condaStandIn})
	kept := filepath.Join(cache, "py", "kept")
	if err := os.MkdirAll(kept, 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := findJupyter(t.Context(), io.Discard); err != nil || !exists(kept) || !strings.HasPrefix(calls(), "micromamba install") {
		t.Errorf("got %v after:\n%s", err, calls())
	}
}

func TestNoInstallerSaysWhatToInstall(t *testing.T) {
	machine(t, map[string]string{"python3": "exit 1"}) // one without ensurepip
	if _, err := findJupyter(t.Context(), io.Discard); !errors.Is(err, errNoInstaller) {
		t.Errorf("got %v", err)
	}
}
