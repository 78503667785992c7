package session

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec/internal/interp"
	"github.com/gpnb/gpnotes/kernelspec/internal/magic"
)

// Commands become calls of this function, on their own lines. So they work in
// loops, errors keep their line numbers, and a cell that does not compile runs none.
const commandFunc = "_gpnb"

// The commands that only translate writes.
const (
	startTiming = "start"
	stopTiming  = "stop"
)

// part is Go code made from a cell, or from as much of it as lies between resets.
type part struct {
	code string
	undo []string // pairs of what was written and what stood there
}

// translate turns a cell into plain Go. The session is reset between the parts.
func translate(cell Cell) ([]part, *interp.Error) {
	lines := magic.Find(cell.Code)
	for _, line := range lines {
		problem := ""
		if _, known := commandHelp[line.Name]; !known && line.Name != "$" && line.Name != ignoredCommand {
			problem = "unknown command " + line.Name + "; %help lists the commands"
		} else if line.Nested && (line.Name == "%reset" || line.Name == magic.Time) {
			problem = line.Name + " cannot stand inside a block"
		}
		if problem != "" {
			return nil, failed(interp.CompileError, problem, fmt.Sprintf("cell %d, line %d", cell.Count, line.Number))
		}
	}
	var parts []part
	for code := cell.Code; ; lines = magic.Find(code) {
		i := slices.IndexFunc(lines, func(line magic.Line) bool { return line.Name == "%reset" })
		if i < 0 {
			return append(parts, newPart(code, lines)), nil
		}
		parts = append(parts, newPart(code[:lines[i].Start], lines[:i]))
		code = strings.Repeat("\n", lines[i].Number-1) + code[lines[i].End:]
	}
}

func newPart(code string, lines []magic.Line) part {
	var p part
	p.code = magic.Replace(code, lines, func(line magic.Line) string {
		if line.Name == magic.Time {
			return strings.Repeat(" ", len(magic.Time))
		}
		written := call(line.Name + " " + line.Argument)
		p.undo = append(p.undo, written, code[line.Start:line.End])
		return written
	})
	for _, line := range lines {
		if line.Name == magic.Time {
			p.time(line)
		}
	}
	return p
}

func call(command string) string { return fmt.Sprintf("%s(%q)", commandFunc, command) }

// time puts the stopwatch around the statement on a %time line, or around the
// rest of the cell if there is none.
func (p *part) time(line magic.Line) {
	fset := token.NewFileSet()
	syntax, err := interp.Parse(fset, "", p.code)
	if err != nil {
		return // the interpreter will say why
	}
	start, stop := call(startTiming)+";", ";"+call(stopTiming)
	p.undo = append(p.undo, start, "", stop, "")
	for i, item := range syntax.Items {
		if fset.Position(item.Pos()).Line < line.Number {
			continue
		}
		// The last statement stays the last, for its value to be shown.
		if end := syntax.Offset(item.End()); i+1 < len(syntax.Items) && fset.Position(item.Pos()).Line == line.Number {
			p.code = p.code[:end] + stop + p.code[end:]
		}
		at := syntax.Offset(item.Pos())
		p.code = p.code[:at] + start + p.code[at:]
		return
	}
}

// restore makes a failure quote the cell as it was typed.
func (p part) restore(failure *interp.Error) *interp.Error {
	undo := strings.NewReplacer(p.undo...)
	for i, line := range failure.Traceback {
		failure.Traceback[i] = undo.Replace(line)
	}
	return failure
}
