// Package parse turns delimited text, as people save it, into typed columns.
//
// A sample from the top of the text settles the separator (separator.go), the header (header.go) and
// which columns hold plain numbers. Those are read in parallel straight into their slices (body.go).
// The other columns are kept as text until all their cells are known and the rows of totals are out (summary.go),
// and only then given a type (column.go). A guess that changes or drops a value leaves a note, and an error
// names only options that settle it.
package parse

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Settings is what the user has said about a file. The zero value leaves everything to the contents.
type Settings struct {
	Separator  rune
	Decimal    rune
	DateLayout string
	HeaderLine int // counted from 1
	NoHeader   bool
	Names      []string // of a file with no header
	Skip       []int    // lines, counted from 1
	Missing    []string
	Labels     []string // names of columns to keep as text
	Numbers    []string // and of those that are no codes
}

// Column is a column as read: labels if Labels is not nil, and otherwise numbers or decimal years.
type Column struct {
	Name   string
	Values []float64
	Labels []string
	IsDate bool
}

// file is one text being read, and what has been learnt of it.
type file struct {
	Settings
	text      string
	separator byte
	width     int      // the cells that each row must have
	names     []string // one for each cell; "" where the header has none
	start     int      // where the rows begin
	end       int      // and end
	kept      []span   // the rows that are no summaries, if any are
	decimal   byte     // the decimal mark that the user or the file has settled, or 0
	notes     []string
	samples   map[byte][]record // by separator
}

// Text returns the columns of a text, and notes on what was done on the user's behalf.
func Text(text string, settings Settings) (columns []Column, notes []string, err error) {
	if err := settings.Check(); err != nil {
		return nil, nil, err
	}
	f := &file{Settings: settings, text: settings.withoutSkipped(text), decimal: byte(settings.Decimal), samples: map[byte][]record{}}
	f.findSeparator()
	sample, err := f.findHeader()
	if err != nil {
		return nil, nil, err
	}
	f.findEnd()
	if columns, err = f.readColumns(sample); err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Concat(f.Labels, f.Numbers) {
		if !slices.ContainsFunc(columns, func(c Column) bool { return c.Name == name }) {
			return nil, nil, fmt.Errorf("an option names %q, which is not among the columns %.40q", name, f.names)
		}
	}
	return slices.DeleteFunc(columns, func(c Column) bool { return c.Name == "" }), f.notes, nil
}

// Check returns an error if the settings can never be right.
func (s Settings) Check() error {
	switch {
	case s.Separator < 0 || s.Separator > '~' || strings.ContainsRune("\"\r\n.+-0123456789", s.Separator):
		return fmt.Errorf("%q cannot be a separator", s.Separator)
	case s.Decimal != 0 && s.Decimal != '.' && s.Decimal != ',':
		return fmt.Errorf("the decimal mark must be '.' or ',', not %q", s.Decimal)
	case s.HeaderLine != 0 && s.NoHeader:
		return errors.New("table.HeaderLine and table.NoHeader contradict each other")
	}
	return nil
}

func (s Settings) skips(line int) bool { return line < s.HeaderLine || slices.Contains(s.Skip, line) }

// withoutSkipped returns the text less the lines that the user has left out.
func (s Settings) withoutSkipped(text string) string {
	var kept strings.Builder
	for line, last := 1, slices.Max(append([]int{s.HeaderLine}, s.Skip...)); line <= last && text != ""; line++ {
		next := nextLine(text, 0)
		if !s.skips(line) {
			kept.WriteString(text[:next])
		}
		text = text[next:]
	}
	return kept.String() + text
}

func (f *file) note(format string, args ...any) {
	f.notes = append(f.notes, fmt.Sprintf(format, args...))
}

// lineAt returns the number, from 1, of the line that holds a position.
func (f *file) lineAt(pos int) (line int) {
	for above := countLineEnds(f.text[:pos]); above >= 0; {
		if line++; !f.skips(line) {
			above--
		}
	}
	return line
}

// isMissing reports whether a cell stands for no value.
func (f *file) isMissing(cell string) bool {
	return isMissingMark(trim(cell)) || slices.Contains(f.Missing, trim(cell))
}

func isMissingMark(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null":
		return true
	}
	return false
}

// isValue reports whether a cell can be read as a number or a date.
func (f *file) isValue(cell string) bool {
	if _, n := leadingNumber(cell, '.'); n > 0 && n == len(cell) { // as nearly all are
		return true
	}
	cell = trim(cell)
	return isNumber(cell) || looksLikeDate(cell) || f.DateLayout != "" && hasLayout(cell, f.DateLayout)
}
