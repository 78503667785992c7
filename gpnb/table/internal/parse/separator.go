package parse

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// The sample is this many records or, in a wide file, as many as reach this many cells.
const sampleRecords, sampleCells, fewestSampled = 200, 20_000, 10

// separatorLine is a first line that tells Excel the separator.
var separatorLine = regexp.MustCompile(`^"?sep=([,;|\t])"?[\r\n]`)

// sample returns the first records that are not blank. Those that may be comments or prose do not count towards its size.
func (f *file) sample(separator byte) []record {
	if records, ok := f.samples[separator]; ok {
		return records
	}
	records := make([]record, 0, sampleRecords+1)
	s, buffer := newScanner(f.text, f.start, separator), []string(nil)
	for n, cells := 0, 0; s.pos < len(f.text) && n < sampleRecords && (cells < sampleCells || n < fewestSampled); {
		r := s.next(buffer)
		if buffer = r.cells; r.used() == 0 {
			continue
		}
		r.cells = slices.Clone(r.cells)
		records = append(records, r)
		if !r.hashed && strings.ContainsAny(f.text[r.start:r.end], "0123456789") || len(records) > 10*sampleRecords {
			n, cells = n+1, cells+len(r.cells)
		}
	}
	f.samples[separator] = records
	return records
}

// evident returns the records that are surely no comments or prose. If too few are no comments to show the shape
// of a table, its rows begin with #, and only those that begin with "# " are left out.
func (f *file) evident(records []record, separator byte) []record {
	rows := slices.DeleteFunc(slices.Clone(records), func(r record) bool { return r.hashed })
	if len(rows) < 2 {
		rows = slices.DeleteFunc(slices.Clone(records), func(r record) bool { return strings.HasPrefix(r.cells[0], "# ") })
	}
	body := f.lastData(rows)
	if body == nil {
		return rows
	}
	return slices.DeleteFunc(rows, func(r record) bool {
		return r.start > rows[0].start && len(r.cells) != len(body[1].cells) &&
			(!slices.ContainsFunc(r.cells, f.isValue) || (separator == spaces || len(r.cells) == 1) && !f.isData(r))
	})
}

// isData reports whether a record is mostly values, whatever parts them.
func (f *file) isData(r record) bool {
	fields := strings.FieldsFunc(f.text[r.start:r.end], func(c rune) bool { return strings.ContainsRune("\t;,| \"\r\n", c) })
	fields = fields[:min(len(fields), 20)]
	return 2*count(fields, func(field string) bool { return f.isValue(field) || f.isMissing(field) }) > len(fields)
}

// lastData returns two adjacent rows of data near the end of the records, or nil. However long a preamble is,
// they show the table's shape.
func (f *file) lastData(records []record) []record {
	for i := len(records) - 2; i >= max(0, len(records)-6); i-- {
		if f.isData(records[i]) && f.isData(records[i+1]) {
			return slices.Clone(records[i : i+2])
		}
	}
	return nil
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

func (f *file) findSeparator() {
	if match := separatorLine.FindStringSubmatch(f.text); match != nil {
		f.separator, f.start = match[1][0], len(match[0])
	}
	if f.separator = cmp.Or(byte(f.Separator), f.separator); f.separator != 0 {
		return
	}
	lines := f.sample(noSeparator)
	f.separator = noSeparator
	best, body := split{}, f.lastData(lines)
	if body == nil {
		body = lines
	}
	for _, separator := range []byte{'\t', ';', ',', '|', spaces} {
		if !slices.ContainsFunc(body, func(r record) bool { return strings.IndexByte(f.text[r.start:r.end], separator) >= 0 }) {
			continue
		}
		s := f.split(f.evident(f.sample(separator), separator))
		// Labels, titles and times of day have spaces too, so a split at those must bring out more values.
		if separator == spaces && (s.share == 0 || best.rows > 1 && (best.fromTop && s.share < 1 || !best.fromTop && s.share <= best.share)) {
			continue
		}
		if s.rows > best.rows || s.rows == best.rows && s.share > best.share {
			best, f.separator = s, separator
		}
	}
	// The lines may be better left whole: a name above 1,5 and 2,5 heads one column.
	lines = f.evident(lines, noSeparator)
	whole := func(r record) bool { return f.isValue(r.cells[0]) || f.isMissing(r.cells[0]) }
	if f.separator == f.decimal && count(lines, whole) == len(lines) ||
		!best.fromTop && count(lines, whole) >= best.rows && count(body, whole) >= min(2, len(lines)-1) {
		f.separator = noSeparator
	}
}

func (f *file) split(records []record) split {
	width := commonWidth(slices.DeleteFunc(slices.Clone(records), func(r record) bool { return len(r.cells) == 1 }))
	top, rows, values := slices.IndexFunc(records, func(r record) bool { return len(r.cells) == width }), 0, 0
	for _, r := range records {
		if len(r.cells) == width {
			rows, values = rows+1, values+count(r.cells, f.isValue)
		}
	}
	// The character may only happen to stand in some labels, or inside quotes.
	if top < 0 || top > 0 && 2*rows <= len(records)-top || strings.HasPrefix(records[top].cells[0], `"`) {
		return split{}
	}
	return split{rows, float64(values) / float64(rows*width), top == 0}
}
