// Package magic finds the lines of a cell that are not Go: %commands and $shell lines.
package magic

import (
	"go/scanner"
	"go/token"
	"strings"
)

// Line is one such line.
type Line struct {
	Start, End int    // its bytes in the cell, less indentation and the line break
	Number     int    // counted from 1
	Name       string // "$", or the command with its sign, such as "%cd"
	Argument   string
	Nested     bool // inside a block
}

// Time is the one command that is followed by Go on its line. Its [Line] ends with its name.
const Time = "%time"

// Find returns the special lines of a cell. A % or $ counts when it is the first
// thing on its line and a statement may begin there, so never in a string, in
// a comment or in the middle of an expression.
func Find(cell string) []Line {
	if !strings.ContainsAny(cell, "%$") {
		return nil
	}
	var lines []Line
	state := syntax{last: token.SEMICOLON}
	for from, number := 0, 1; ; {
		start := state.next(cell, from)
		if start < 0 {
			return lines
		}
		number += strings.Count(cell[from:start], "\n")
		text, _, _ := strings.Cut(cell[start:], "\n")
		line := Line{Start: start, End: start + len(text), Number: number, Name: "$", Nested: len(state.open) > 0}
		if text[0] == '%' {
			line.Name = strings.Fields(text)[0]
		}
		line.Argument = strings.TrimSpace(text[len(line.Name):])
		if line.Name == Time || line.Name == "%"+Time { // IPython's %%time
			line.Name, line.End = Time, start+len(line.Name)
		}
		lines, from = append(lines, line), line.End
	}
}

// syntax is as much of Go's grammar as tells where a statement may begin.
type syntax struct {
	open []token.Token // brackets not yet closed
	last token.Token
}

// next returns the offset of the first special line at or after from, or -1.
func (s *syntax) next(cell string, from int) int {
	file := token.NewFileSet().AddFile("", -1, len(cell)-from)
	var scan scanner.Scanner
	scan.Init(file, []byte(cell[from:]), nil, 0)
	for {
		pos, tok, _ := scan.Scan()
		if tok == token.EOF {
			return -1
		}
		at := from + file.Offset(pos)
		if tok != token.SEMICOLON && (cell[at] == '%' || cell[at] == '$') && s.statementMayBegin() && beginsLine(cell, at) {
			return at
		}
		switch s.last = tok; tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			s.open = append(s.open, tok)
		case token.RPAREN, token.RBRACK, token.RBRACE:
			s.open = s.open[:max(len(s.open)-1, 0)]
		}
	}
}

func (s *syntax) statementMayBegin() bool {
	inBlock := len(s.open) == 0 || s.open[len(s.open)-1] == token.LBRACE
	return inBlock && (s.last == token.SEMICOLON || s.last == token.LBRACE || s.last == token.COLON)
}

func beginsLine(cell string, at int) bool {
	before := strings.TrimRight(cell[:at], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// Replace returns the cell with each of its special lines replaced.
func Replace(cell string, lines []Line, with func(Line) string) string {
	var replaced strings.Builder
	from := 0
	for _, line := range lines {
		replaced.WriteString(cell[from:line.Start] + with(line))
		from = line.End
	}
	return replaced.String() + cell[from:]
}

// Blank returns the cell with spaces for its special lines, so that the rest keeps its place.
func Blank(cell string) string {
	return Replace(cell, Find(cell), func(line Line) string { return strings.Repeat(" ", line.End-line.Start) })
}
