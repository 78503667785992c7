// Package install registers the kernel with Jupyter, and builds kernels that
// have more packages compiled in.
package install

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec/internal/specdir"
)

var validName = regexp.MustCompile(`^[a-z0-9_][a-z0-9._-]*$`)

// Options says where to install what. The zero value installs for this user.
type Options struct {
	Prefix  string    // install under Prefix/share/jupyter
	Name    string    // of the kernel
	With    []string  // packages to add: import paths, with @version or not, or folders
	Without []string  // packages added before, to leave out
	Source  string    // a clone of this module to build from
	Log     io.Writer // hears of a build
}

// Install writes a kernelspec and returns its folder. The folder gets its own
// copy of the binary, so the kernel outlasts the file it was installed from and
// all who can read the folder can run it. Packages that were added to the kernel
// before stay in it.
func Install(ctx context.Context, o Options) (dir string, err error) {
	name := strings.ToLower(cmp.Or(o.Name, specdir.DefaultName)) // as Jupyter compares them
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%q cannot name a kernel: use letters, digits, '.', '_' and '-'", o.Name)
	}
	if dir, err = specdir.Of(o.Prefix, name); err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	binary, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}

	before := readSpec(dir).Metadata.Added
	var added additions
	if added.Packages, err = choose(ctx, before.Packages, o.With, o.Without); err != nil {
		return "", err
	}
	if len(added.Packages) > 0 {
		added.BuiltBy = fmt.Sprintf("%x", sha256.Sum256(binary))
		binary, err = os.ReadFile(binaryIn(dir))
		if err != nil || len(o.With) > 0 || len(o.Without) > 0 || added.BuiltBy != before.BuiltBy {
			if binary, err = build(ctx, added.Packages, o.Source, cmp.Or(o.Log, io.Discard)); err != nil {
				return "", fmt.Errorf("building a kernel with %s: %w", strings.Join(added.Packages, ", "), err)
			}
		}
	}
	return dir, write(dir, name, binary, added)
}

// Ensure sees to it that Jupyter has the default kernel. found is the folder in
// which it has one now, if any. A kernel that someone installed for all is left
// in charge, with its packages; the user's own is renewed, or kept if that fails.
func Ensure(ctx context.Context, found string, log io.Writer) error {
	own, _ := specdir.Of("", specdir.DefaultName) // Install reports the error
	if installedIn(found) && !sameFile(found, own) {
		fmt.Fprintf(log, "Using the shared kernel in %s.\n", found)
		return nil
	}
	_, err := Install(ctx, Options{Log: log})
	if err != nil && installedIn(own) {
		fmt.Fprintf(log, "Keeping the kernel in %s, which could not be renewed: %v\n", own, err)
		return nil
	}
	return err
}

// Extended returns the binary of the user's default kernel if packages were added
// to it and this program is not itself an installed kernel, and otherwise "".
func Extended() string {
	own, _ := specdir.Of("", specdir.DefaultName)
	self, err := os.Executable()
	if err != nil || len(readSpec(filepath.Dir(self)).Argv) > 0 || !installedIn(own) || len(readSpec(own).Metadata.Added.Packages) == 0 {
		return ""
	}
	return binaryIn(own)
}

func installedIn(dir string) bool {
	_, err := os.Stat(binaryIn(dir))
	return dir != "" && err == nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// choose returns the packages that a kernel is to have.
func choose(ctx context.Context, before, with, without []string) ([]string, error) {
	chosen := slices.Clone(before)
	for i, given := range slices.Concat(without, with) {
		pkg, err := pin(ctx, given)
		if err != nil {
			return nil, err
		}
		had := len(chosen)
		chosen = slices.DeleteFunc(chosen, func(other string) bool { return other == given || unversioned(other) == unversioned(pkg) })
		if i >= len(without) {
			chosen = append(chosen, pkg)
		} else if len(chosen) == had {
			return nil, fmt.Errorf("%s was never added to this kernel; its additions are %v", given, before)
		}
	}
	return chosen, nil
}

// pin names a package in a way that does not depend on the working directory.
func pin(ctx context.Context, pkg string) (string, error) {
	if pkg == "" || pkg[0] == '-' {
		return "", fmt.Errorf("%q is not a package", pkg)
	}
	if isFolder(pkg) {
		return filepath.Abs(pkg)
	}
	if found, err := describe(ctx, "", pkg); err == nil && found.Module.Main {
		return found.Dir, nil // the user's own, which no proxy need know
	}
	return pkg, nil
}

func isFolder(pkg string) bool { return filepath.IsAbs(pkg) || strings.HasPrefix(pkg, ".") }

func unversioned(pkg string) string {
	if !isFolder(pkg) {
		pkg, _, _ = strings.Cut(pkg, "@")
	}
	return pkg
}
