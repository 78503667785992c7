package parse

import (
	"regexp"
	"slices"
	"strings"
)

// The sample is this many records or, in a wide file, as many as reach this many cells.
const sampleRecords, sampleCells, fewestSampled = 200, 20_000, 10

// separatorLine is a first line that tells Excel the separator.
var separatorLine = regexp.MustCompile(`^"?sep=([,;|\t])"?[\r\n]`)

// sample returns the first records that are not blank. Those that may be comments do not count towards its size.
func (f *file) sample(separator byte) []record {
	var records []record
	s := newScanner(f.text, f.start, separator)
	var buffer []string
	for n, cells := 0, 0; s.pos < len(f.text) && n < sampleRecords && (cells < sampleCells || n < fewestSampled); {
		r := s.next(buffer)
		if buffer = r.cells; r.used() == 0 {
			continue
		}
		r.cells = slices.Clone(r.cells)
		records = append(records, r)
		if !r.hashed || len(records) > 10*sampleRecords {
			n, cells = n+1, cells+len(r.cells)
		}
	}
	return records
}

// evident returns the records that are surely no comments. If those are too few to show the shape of
// a table, its rows begin with #, and it returns all that do not begin with "# ".
func evident(records []record) []record {
	plain := slices.DeleteFunc(slices.Clone(records), func(r record) bool { return r.hashed })
	if len(plain) > 1 {
		return plain
	}
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool {
		return r.hashed && strings.HasPrefix(r.cells[0], "# ")
	})
}

// commonWidth returns the number of cells in the records that hold most of the cells.
func commonWidth(records []record) int {
	cells, best := map[int]int{}, 0
	for _, r := range records {
		n := len(r.cells)
		if cells[n] += min(n, 10); cells[n] >= cells[best] { // capped, lest one overlong line outweigh the table
			best = n
		}
	}
	return best
}

// split says how well a separator cuts the sample into a table.
type split struct {
	rows    int     // the records of the common width
	share   float64 // the part of their cells that are numbers or dates
	fromTop bool    // the first record is one of them
}

// showsSpaces reports whether a split at spaces may stand against another. Labels, titles and times of day
// have spaces too, so it must bring out more values.
func (s split) showsSpaces(other split) bool {
	switch {
	case other.rows <= 1:
		return s.share > 0
	case other.fromTop:
		return s.share == 1
	}
	return s.share > other.share
}

func (f *file) findSeparator() {
	if match := separatorLine.FindStringSubmatch(f.text); match != nil {
		f.separator, f.start = match[1][0], len(match[0])
	}
	if f.Separator != 0 {
		f.separator = byte(f.Separator)
	}
	if f.separator != 0 {
		return
	}
	lines := f.sample(noSeparator)
	f.separator = noSeparator
	var best split
	for _, separator := range []byte{'\t', ';', ',', '|', spaces} {
		if !slices.ContainsFunc(lines, func(r record) bool { return strings.IndexByte(f.text[r.start:r.end], separator) >= 0 }) {
			continue
		}
		s := f.split(evident(f.sample(separator)))
		if separator == spaces && !s.showsSpaces(best) {
			continue
		}
		if s.rows > best.rows || s.rows == best.rows && s.share > best.share {
			best, f.separator = s, separator
		}
	}
	if f.isOneColumn(evident(lines), best) {
		f.separator = noSeparator
	}
}

// isOneColumn reports whether the lines are better left whole than split: a name above 1,5 and 2,5 heads one column.
func (f *file) isOneColumn(lines []record, best split) bool {
	if best.fromTop && f.separator != f.decimal {
		return false
	}
	values := 0
	for _, r := range lines {
		if cell := trim(r.cells[0]); f.isValue(cell) || f.isMissing(cell) {
			values++
		}
	}
	if values == len(lines) && f.separator == f.decimal {
		return true
	}
	return !best.fromTop && 1+values > best.rows
}

func (f *file) split(records []record) split {
	width := commonWidth(slices.DeleteFunc(slices.Clone(records), func(r record) bool { return len(r.cells) == 1 }))
	top := slices.IndexFunc(records, func(r record) bool { return len(r.cells) == width })
	s := split{fromTop: top == 0}
	values := 0
	for _, r := range records {
		if len(r.cells) != width {
			continue
		}
		s.rows++
		for _, cell := range r.cells {
			if f.isValue(trim(cell)) {
				values++
			}
		}
	}
	if top < 0 || top > 0 && 2*s.rows <= len(records)-top { // only some labels happen to hold the character
		return split{}
	}
	s.share = float64(values) / float64(s.rows*width)
	return s
}
