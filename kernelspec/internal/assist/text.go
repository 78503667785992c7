package assist

import (
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec"
	"github.com/gpnb/gpnotes/kernelspec/bindings"
	"github.com/gpnb/gpnotes/kernelspec/internal/magic"
)

// takesFile matches the names of functions whose strings are likelier paths than columns.
var takesFile = regexp.MustCompile(`(^|\.)(Read|Open|Write|Save|Load|Create|Stat|Chdir|Remove|File)\w*$`)

func commandCandidates(nb Notebook, code string, line magic.Line) (start int, matches []Match) {
	switch {
	case line.Name != "$" && code[line.Start:] == line.Name:
		return line.Start, named("magic", nb.Commands)
	case line.Name == "%cd":
		start = len(code) - len(strings.TrimLeft(code[line.Start+len(line.Name):], " \t"))
	default:
		start = strings.LastIndexAny(code, " \t$") + 1
	}
	return start, named("path", files(code[start:]))
}

// stringCandidates completes the string that opens at code[quote].
func (a *Assistant) stringCandidates(nb Notebook, code string, quote int) []Match {
	s := a.siteAt(nb, code[:quote]+`""`)
	if _, ok := s.at(1).(*ast.ImportSpec); ok {
		return named("module", bindings.Paths())
	}
	typed := code[quote+1:]
	matches := named("property", s.columns(nb))
	if call := s.call(); call != nil && takesFile.MatchString(types.ExprString(call.Fun)) {
		matches = named("path", files(typed))
	} else if strings.Contains(typed, "/") {
		matches = append(matches, named("path", files(typed))...)
	}
	if code[quote] == '"' {
		for i, m := range matches {
			quoted := strconv.Quote(m.Text)
			matches[i].Text = quoted[1 : len(quoted)-1]
		}
	}
	return matches
}

// columns returns those of the nearest expression that mentions a table or a
// model, or else those of all the notebook's.
func (s *site) columns(nb Notebook) (names []string) {
	for _, around := range s.path {
		if _, ok := around.(*ast.BlockStmt); ok {
			continue // its other statements are about other things
		}
		for n := range ast.Preorder(around) {
			if name, ok := n.(*ast.Ident); ok {
				names = append(names, columnsOf(nb, name.Name)...)
			}
		}
		if len(names) > 0 {
			return names
		}
	}
	for _, name := range nb.Package.Scope().Names() {
		names = append(names, columnsOf(nb, name)...)
	}
	return names
}

// columnsOf asks only the library's own values, whose methods are quick and change nothing.
func columnsOf(nb Notebook, variable string) (names []string) {
	value, _ := nb.Value(variable)
	v := reflect.ValueOf(value)
	const library = kernelspec.Module + "/gpnb/"
	if v.Kind() != reflect.Pointer || v.IsNil() || !strings.HasPrefix(v.Type().Elem().PkgPath(), library) {
		return nil
	}
	if v, ok := value.(interface{ Names() []string }); ok {
		names = append(names, v.Names()...)
	}
	if v, ok := value.(interface{ Inputs() []string }); ok {
		names = append(names, v.Inputs()...)
	}
	if v, ok := value.(interface{ Outputs() []string }); ok {
		names = append(names, v.Outputs()...)
	}
	return names
}

// files returns the paths in the folder that typed has named so far.
func files(typed string) (paths []string) {
	dir, begun := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(dir)) // no folder, no matches
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if begun != "" || name[0] != '.' {
			paths = append(paths, dir+name)
		}
	}
	return paths
}

func named(kind string, texts []string) (matches []Match) {
	for _, text := range texts {
		matches = append(matches, Match{Text: text, Kind: kind})
	}
	return matches
}
