package interp

import (
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/gpnb/gpnotes/gpnb"
	"github.com/gpnb/gpnotes/kernelspec/internal/lower"
	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
)

// The names of the ways in which a cell fails.
const (
	CompileError = "CompileError" // the cell is not valid Go; nothing ran
	Unsupported  = "Unsupported"  // the cell is valid Go that cannot run here; nothing ran
	Panic        = "Panic"        // a panic, or anything else that would end a program
	Failed       = "Error"        // a call returned an error that the cell does not examine
	Interrupted  = "Interrupted"  // the stop button
)

// Error is the failure of a cell, as Jupyter reports it.
type Error struct {
	Name      string   // one of the constants above
	Message   string   // what happened
	Traceback []string // the whole report: name and message, then the places in cells
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }

func newError(name, message string, places ...string) *Error {
	return &Error{name, message, append([]string{name + ": " + message}, places...)}
}

// source is a cell and the positions of its syntax.
type source struct {
	Cell
	from, to token.Pos
}

// quote returns the lines that show a position in a cell, or none if it is elsewhere.
func (in *Interp) quote(pos token.Pos, note string, caret bool) []string {
	i := sort.Search(len(in.sources), func(i int) bool { return pos < in.sources[i].to })
	if i == len(in.sources) || pos < in.sources[i].from {
		return nil
	}
	return in.sources[i].quote(offset(in.fset, pos), note, caret)
}

func (cell Cell) quote(offset int, note string, caret bool) []string {
	offset = max(0, min(offset, len(strings.TrimRight(cell.Code, " \t\r\n"))))
	start := strings.LastIndexByte(cell.Code[:offset], '\n') + 1
	line, _, _ := strings.Cut(cell.Code[start:], "\n")
	const indent = "    "
	lines := []string{
		fmt.Sprintf("cell %d, line %d%s:", cell.Number, 1+strings.Count(cell.Code[:start], "\n"), note),
		indent + strings.TrimSpace(line),
	}
	if caret {
		before := strings.TrimLeft(cell.Code[start:offset], " \t")
		lines = append(lines, indent+strings.Repeat(" ", utf8.RuneCountInString(before))+"^")
	}
	return lines
}

// syntaxError reports the first error only, since the others tend to follow from it.
func syntaxError(cell Cell, err error) *Error {
	list, _ := errors.AsType[scanner.ErrorList](err)
	message := list[0].Msg
	if list[0].Pos.Offset >= len(cell.Code) { // the parser met the brace that is put after the cell
		message = "the cell ends too soon; is a bracket or an operand missing?"
	}
	if message == "expected 1 expression" {
		message += "; to show several values, write fmt.Println(a, b)"
	}
	return newError(CompileError, "syntax error: "+message, cell.quote(list[0].Pos.Offset, "", true)...)
}

// report describes what ended a cell. It returns nil for a successful exit.
func (in *Interp) report(failure *machine.Failure) *Error {
	if failure == nil || errors.Is(failure.Cause, machine.Exit(0)) {
		return nil
	}
	name := Panic
	if p, ok := errors.AsType[machine.Panic](failure.Cause); ok {
		switch p.Value.(type) {
		case lower.ReturnedError, gpnb.ShowError:
			name = Failed
		}
	} else if errors.Is(failure.Cause, machine.ErrInterrupted) {
		name = Interrupted
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	var places []string
	for _, place := range failure.Trace {
		note := ""
		if place.Function != "" {
			note = ", in " + place.Function
		}
		if place.Repeats > 0 {
			note += fmt.Sprintf(" (%d calls deep)", place.Repeats+1)
		}
		places = append(places, in.quote(place.Pos, note, false)...)
	}
	return newError(name, failure.Cause.Error(), places...)
}
