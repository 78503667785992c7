// Package lab takes a user from the gpnb binary to JupyterLab, open on the first lesson.
package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/gpnb/gpnotes/internal/atomicfile"
	"github.com/gpnb/gpnotes/notebooks"
)

// Start finds or installs JupyterLab, puts the lessons that dir lacks into it,
// calls register to register the kernel, and runs JupyterLab with jupyterArgs
// added. Except on Windows, JupyterLab takes the place of this process.
func Start(ctx context.Context, dir string, jupyterArgs []string, register func() error, log io.Writer) error {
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
	if err := register(); err != nil {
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
	return become(jupyter, append(args, jupyterArgs...))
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
	jupyter, err := filepath.EvalSymlinks(jupyter) // pipx links to JupyterLab alone
	if err != nil {
		return err
	}
	return exec.CommandContext(ctx, filepath.Join(filepath.Dir(jupyter), "jupyter-trust"), lessons...).Run()
}

// become hands the terminal, and so Ctrl-C, to a program.
func become(program string, args []string) error {
	if runtime.GOOS != "windows" {
		return syscall.Exec(program, append([]string{program}, args...), os.Environ())
	}
	signal.Ignore(os.Interrupt)
	cmd := exec.Command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
