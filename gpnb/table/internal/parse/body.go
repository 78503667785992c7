package parse

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/internal/parallel"
	"github.com/gpnb/gpnotes/gpnb/progress"
)

// chunkBytes is how much text one thread takes at a time.
var chunkBytes = 1 << 20

// rawColumn is a column of plain numbers or, if plain is false, of cells yet to be given a type.
type rawColumn struct {
	name   string
	plain  bool
	values []float64
	cells  []string
}

func (c rawColumn) isEmpty(f *file) bool {
	return !slices.ContainsFunc(c.values, func(v float64) bool { return !math.IsNaN(v) }) &&
		!slices.ContainsFunc(c.cells, func(cell string) bool { return !f.isMissing(trim(cell)) })
}

// chunk is a run of lines, and what came of reading it.
type chunk struct {
	start, end int
	firstRow   int // where its rows go in the columns
	room       int // and how many there can be
	rows       int
	comments   int
	stop       int    // past end if a quoted cell ran on into the next chunk
	notPlain   []bool // the columns that turned out to hold more than plain numbers
	err        error
}

// readRows reads the text from f.start to f.end. A column is first read as the sample suggests; if it
// proves to hold more than plain numbers, the text is read once more.
func (f *file) readRows(sample []record) ([]rawColumn, error) {
	columns, mark := f.plainColumns(sample)
	chunks := f.chunks(chunkBytes)
	for {
		f.allot(chunks, columns)
		err := parallel.Try(progress.Context(), len(chunks), parallel.Heavy, func(i int) error {
			f.readChunk(&chunks[i], columns, mark)
			return nil
		})
		if err != nil {
			return nil, err
		}
		again := false
		for i, c := range chunks {
			if c.err != nil {
				return nil, c.err
			}
			for j, notPlain := range c.notPlain {
				columns[j].plain, again = columns[j].plain && !notPlain, again || notPlain
			}
			if c.stop > c.end { // the chunks after it did not begin at a row
				chunks[i].end = f.end
				chunks, again = chunks[:i+1], true
				break
			}
		}
		if !again {
			f.closeGaps(chunks, columns)
			return columns, nil
		}
	}
}

// plainColumns returns empty columns, marked plain if the sample allows, and the decimal mark of plain numbers.
func (f *file) plainColumns(sample []record) (columns []rawColumn, mark byte) {
	columns = make([]rawColumn, f.width)
	for _, r := range sample[:min(len(sample), 50)] {
		if r.start < f.end && f.isRow(r) {
			for j := range columns {
				columns[j].cells = append(columns[j].cells, r.cells[j])
			}
		}
	}
	f.learnDecimal(columns)
	if mark = f.decimal; mark == 0 && f.separator == ',' {
		mark = '.'
	}
	for j := range columns {
		columns[j].plain = !f.mayBeLabels(j) && !slices.ContainsFunc(columns[j].cells, func(cell string) bool {
			_, ok := f.plainCell(cell, mark)
			return !ok || f.DateLayout != "" && hasLayout(trim(cell), f.DateLayout)
		})
	}
	return columns, mark
}

// mayBeLabels reports whether a column of numbers may be wanted as text, under a name that is perhaps yet to be made.
func (f *file) mayBeLabels(j int) bool {
	return f.isCorner(j) || slices.ContainsFunc(f.Labels, func(label string) bool { return strings.HasPrefix(label, f.names[j]) })
}

func (f *file) plainCell(cell string, mark byte) (float64, bool) {
	cell = trim(cell)
	if v, n := leadingNumber(cell, mark); n > 0 && n == len(cell) {
		return v, true
	}
	return math.NaN(), f.isMissing(cell)
}

func (f *file) chunks(size int) []chunk {
	var chunks []chunk
	for start := f.start; start < f.end; {
		end := nextLine(f.text[:f.end], start+size)
		chunks = append(chunks, chunk{start: start, end: end})
		start = end
	}
	return chunks
}

// allot makes room in the columns for as many rows as each chunk can have.
func (f *file) allot(chunks []chunk, columns []rawColumn) {
	rows := 0
	for i, c := range chunks {
		text := f.text[c.start:c.end]
		room := min(countLineEnds(strings.TrimRight(text, "\r\n")), len(text)/f.width) + 1
		chunks[i] = chunk{start: c.start, end: c.end, firstRow: rows, room: room}
		rows += room
	}
	for j, c := range columns {
		columns[j] = rawColumn{plain: c.plain}
		if c.plain {
			columns[j].values = make([]float64, rows)
		} else {
			columns[j].cells = make([]string, rows)
		}
	}
}

func (f *file) readChunk(c *chunk, columns []rawColumn, mark byte) {
	s := newScanner(f.text[:f.end], c.start, f.separator)
	c.notPlain = make([]bool, f.width)
	var r record
	for s.pos < c.end {
		start, row := s.pos, c.firstRow+c.rows
		if c.rows < c.room && readOrdinary(s, columns, row, mark) {
			c.rows++
			continue
		}
		s.pos = start
		switch r = s.next(r.cells); {
		case f.isRow(r):
			for j, column := range columns {
				if !column.plain {
					column.cells[row] = r.cells[j]
				} else if v, ok := f.plainCell(r.cells[j], mark); ok {
					column.values[row] = v
				} else {
					c.notPlain[j] = true
				}
			}
			c.rows++
		case f.isComment(r):
			c.comments++
		case r.used() > 0:
			c.err = fmt.Errorf("line %d should have %[3]d cells, but has %[2]d%[4]s; mend the line, or leave it out with table.SkipLines(%[1]d)",
				f.lineAt(r.start), len(r.cells), f.width, f.separatorHint())
			return
		}
	}
	c.stop = s.pos
}

// readOrdinary reads a row of the right width with a bare number or nothing in each plain column, as
// nearly all rows are, in one pass over its bytes. It gives up on anything else.
func readOrdinary(s *scanner, columns []rawColumn, row int, mark byte) bool {
	if s.skipBlanks(); strings.HasPrefix(s.text[s.pos:], "#") {
		return false
	}
	blank := true
	for j := range columns {
		if c := &columns[j]; c.plain {
			v, n := leadingNumber(s.text[s.pos:], mark)
			if s.pos += n; !s.atCellEnd(s.pos) {
				return false
			}
			c.values[row], blank = v, blank && n == 0
		} else {
			cell := s.cell()
			c.cells[row], blank = cell, blank && trim(cell) == ""
		}
		if s.delimiter() != (j < len(columns)-1) {
			return false
		}
	}
	return !blank
}

// isRow reports whether a record is a row of the table.
func (f *file) isRow(r record) bool { return r.fits(f.width) && r.used() > 0 && !f.isComment(r) }

// isComment tells a comment from a row that begins with #, as labels and #N/A do.
func (f *file) isComment(r record) bool {
	if !r.hashed || f.isMissing(trim(r.cells[0])) {
		return false
	}
	if f.separator == spaces && r.cells[0] == "#" {
		return true
	}
	return !r.fits(f.width) || strings.HasPrefix(r.cells[0], "# ") && !r.has(f.isValue)
}

func (f *file) separatorHint() string {
	switch f.separator {
	case spaces:
		return " (cells are parted by spaces; put one that has spaces in quotes)"
	case noSeparator:
		return ""
	}
	return fmt.Sprintf(" (cells are parted by %q; put one that has it in quotes, or name another with table.Separator)", f.separator)
}

// closeGaps moves the chunks' rows together, over the room that blank lines and comments did not use.
func (f *file) closeGaps(chunks []chunk, columns []rawColumn) {
	rows, comments := 0, 0
	for _, c := range chunks {
		for _, column := range columns {
			if c.firstRow == rows {
				break
			}
			if column.plain {
				copy(column.values[rows:], column.values[c.firstRow:][:c.rows])
			} else {
				copy(column.cells[rows:], column.cells[c.firstRow:][:c.rows])
			}
		}
		rows, comments = rows+c.rows, comments+c.comments
	}
	for j, c := range columns {
		columns[j].values, columns[j].cells = c.values[:min(rows, len(c.values))], c.cells[:min(rows, len(c.cells))]
	}
	if comments > 0 {
		f.note("Comment lines among the rows were skipped: %d.", comments)
	}
}

// lineOf returns the line at which a row, counted from 0, begins.
func (f *file) lineOf(row int) int {
	s := newScanner(f.text[:f.end], f.start, f.separator)
	var r record
	for row >= 0 && s.pos < f.end {
		if r = s.next(r.cells); f.isRow(r) {
			row--
		}
	}
	return f.lineAt(r.start)
}
