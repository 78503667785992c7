package session

import (
	"maps"
	"slices"

	"github.com/gpnb/gpnotes/kernelspec/internal/assist"
	"github.com/gpnb/gpnotes/kernelspec/internal/interp"
	"github.com/gpnb/gpnotes/kernelspec/internal/magic"
)

// Complete returns what could replace the code's bytes from start to the cursor.
func (s *Session) Complete(code string, cursor int) (start int, matches []assist.Match) {
	return s.assistant.Complete(s.notebook(), code, cursor)
}

// Inspect describes what is at the cursor, a byte offset, or returns "".
func (s *Session) Inspect(code string, cursor int) string {
	return s.assistant.Inspect(s.notebook(), code, cursor)
}

func (s *Session) notebook() assist.Notebook {
	in := s.interp.Load()
	pkg, fset := in.Package()
	return assist.Notebook{
		Package: pkg, Fset: fset, Value: in.Value, Sources: s.sources,
		Commands: slices.Sorted(maps.Keys(commandHelp)), Hidden: commandFunc,
	}
}

// Completeness says whether a console should run code or wait for more of it:
// "complete", "incomplete" or "invalid".
func Completeness(code string) string { return interp.Completeness(magic.Blank(code)) }
