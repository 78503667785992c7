//go:build unix

package specdir

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAddCommandNamesTheRunningKernel(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("JUPYTER_DATA_DIR", "/home/me/.local/share/jupyter")
	if got, want := addCommand("/my clone/bin/gpnb", "net"), "'/my clone/bin/gpnb' install --with net"; got != want {
		t.Errorf("with no gpnb on the PATH: got %s, want %s", got, want)
	}
	if err := os.WriteFile(filepath.Join(bin, "gpnb"), nil, 0o777); err != nil {
		t.Fatal(err)
	}
	for binary, flags := range map[string]string{
		"/clone/bin/gpnb": "",
		"/home/me/.local/share/jupyter/kernels/gpnb/gpnb": "",
		"/home/me/.local/share/jupyter/kernels/more/gpnb": " --name more",
		"/usr/local/share/jupyter/kernels/gpnb/gpnb":      " --prefix /usr/local",
		"/srv/it's ours/share/jupyter/kernels/more/gpnb":  ` --name more --prefix '/srv/it'\''s ours'`,
	} {
		if got, want := addCommand(binary, "net"), "gpnb install --with net"+flags; got != want {
			t.Errorf("%s: got %s, want %s", binary, got, want)
		}
	}
}
