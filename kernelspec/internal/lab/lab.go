// Package lab takes a user from the gpnb binary to JupyterLab, open on the first lesson.
package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gpnb/gpnotes/internal/atomicfile"
	"github.com/gpnb/gpnotes/kernelspec/internal/process"
	"github.com/gpnb/gpnotes/kernelspec/internal/specdir"
	"github.com/gpnb/gpnotes/notebooks"
)

// Start finds or installs JupyterLab, puts the lessons that dir lacks into it,
// calls register with the folder where it finds the kernel now, if any, and runs
// JupyterLab with jupyterArgs added.
// Except on Windows, JupyterLab takes the place of this process.
func Start(ctx context.Context, dir string, jupyterArgs []string, register func(found string) error, log io.Writer) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	jupyter, err := findJupyter(ctx, log)
	if err != nil {
		return err
	}
	added, err := unpack(notebooks.Files, dir)
	if err != nil {
		return fmt.Errorf("unpacking the lessons: %w", err)
	}
	fmt.Fprintf(log, "The lessons are in %s (%d files added, none overwritten).\n", dir, len(added))
	if err := register(kernelFolder(ctx, jupyter)); err != nil {
		return err
	}
	if err := trust(ctx, jupyter, added); err != nil {
		fmt.Fprintf(log, "A lesson's sliders will appear once you run it: %v\n", err)
	}

	args := []string{"--ServerApp.root_dir=" + dir, "--LabApp.default_url=/lab/tree/" + notebooks.First}
	if os.Geteuid() == 0 {
		args = append(args, "--allow-root") // as in a container, where there is no one else to be
	}
	fmt.Fprintln(log, "Starting JupyterLab. If no browser opens, follow the link below. Ctrl-C stops it.")
	return process.Become(jupyter, append(args, jupyterArgs...))
}

// unpack copies to dir the files that it does not have, and returns their paths.
func unpack(files fs.FS, dir string) (added []string, err error) {
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return err // nil if the file is there
		}
		contents, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		added = append(added, path)
		return atomicfile.WriteAll(path, contents)
	})
	return added, err
}

// trust signs the notebooks among paths, which came out of this binary, so that
// JupyterLab shows their saved sliders and vector figures.
func trust(ctx context.Context, jupyter string, paths []string) error {
	lessons := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return filepath.Ext(path) != ".ipynb" })
	if len(lessons) == 0 {
		return nil
	}
	return exec.CommandContext(ctx, beside(jupyter, "jupyter-trust"), lessons...).Run()
}

// kernelFolder asks Jupyter where it finds the default kernel. It returns "" if
// there is none, or no answer.
func kernelFolder(ctx context.Context, jupyter string) string {
	var list struct {
		Kernelspecs map[string]struct {
			Dir string `json:"resource_dir"`
		}
	}
	out, err := exec.CommandContext(ctx, beside(jupyter, "jupyter-kernelspec"), "list", "--json").Output()
	if err != nil || json.Unmarshal(out, &list) != nil {
		return ""
	}
	return list.Kernelspecs[specdir.DefaultName].Dir
}

// beside returns the path of another program of JupyterLab's installation.
func beside(jupyter, name string) string {
	if target, err := filepath.EvalSymlinks(jupyter); err == nil { // pipx links to JupyterLab alone
		jupyter = target
	}
	return filepath.Join(filepath.Dir(jupyter), name)
}
