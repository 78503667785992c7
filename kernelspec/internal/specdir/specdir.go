// Package specdir knows the folders in which kernels are installed.
package specdir

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// DefaultName is the kernel's name unless another is given.
const DefaultName = "gpnb"

// Of returns the folder of a kernel under a prefix, or with none, among the
// user's own. It follows jupyter_core.paths.
func Of(prefix, name string) (string, error) {
	data := os.Getenv("JUPYTER_DATA_DIR")
	home, err := os.UserHomeDir()
	switch xdg := os.Getenv("XDG_DATA_HOME"); {
	case prefix != "":
		data = filepath.Join(prefix, "share", "jupyter")
	case data != "":
	case runtime.GOOS == "windows" && os.Getenv("APPDATA") != "":
		data = filepath.Join(os.Getenv("APPDATA"), "jupyter")
	case runtime.GOOS != "darwin" && xdg != "":
		data = filepath.Join(xdg, "jupyter")
	case err != nil:
		return "", fmt.Errorf("finding your Jupyter folder: %w; give --prefix", err)
	case runtime.GOOS == "darwin":
		data = filepath.Join(home, "Library", "Jupyter")
	default:
		data = filepath.Join(home, ".local", "share", "jupyter")
	}
	return filepath.Abs(filepath.Join(data, "kernels", name))
}

// AddCommand returns the shell command that adds a package to the kernel that is running.
func AddCommand(pkg string) string {
	self, _ := os.Executable() // if that is unknown, the plain command is the best advice
	return addCommand(self, pkg)
}

func addCommand(binary, pkg string) string {
	program := "gpnb"
	if _, err := exec.LookPath(program); err != nil && filepath.Base(strings.TrimSuffix(binary, ".exe")) == program {
		program = quote(binary)
	}
	command := program + " install --with " + quote(pkg)

	dir := filepath.Dir(binary)
	if filepath.Base(filepath.Dir(dir)) != "kernels" {
		return command
	}
	name, prefix := filepath.Base(dir), filepath.Join(dir, "..", "..", "..", "..")
	if name != DefaultName {
		command += " --name " + quote(name)
	}
	own, _ := Of("", name)
	if shared, _ := Of(prefix, name); dir == shared && dir != own {
		command += " --prefix " + quote(prefix)
	}
	return command
}

var plainWord = regexp.MustCompile(`^[\w@:/.+-]+$`)

// quote makes text one word for the system's shell.
func quote(text string) string {
	switch {
	case plainWord.MatchString(filepath.ToSlash(text)):
		return text
	case runtime.GOOS == "windows":
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
