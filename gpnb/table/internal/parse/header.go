package parse

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// unitCell is a cell in a row of units, or in a rule under the header.
var unitCell = regexp.MustCompile(`^(|:?-+:?|\[.*\]|\(\pL.*\)|\(%\))$`)

// profile is what the sample shows of the columns.
type profile struct {
	*file
	cells   int    // in a row, blank ones at its end included
	filled  []bool // some row has something in the column
	numeric []bool // most of the column is numbers or dates
}

// findHeader settles the names and where the rows start, and returns the first rows.
func (f *file) findHeader() ([]record, error) {
	records := slices.DeleteFunc(f.sample(f.separator), func(r record) bool { return isFence(r.cells[0]) })
	rows := evident(records)
	if len(rows) == 0 {
		return nil, errors.New("the file is empty, or has only comments")
	}
	if f.separator != noSeparator && f.Separator == 0 {
		rows = slices.DeleteFunc(rows, func(r record) bool { return len(r.cells) == 1 && len(rows) > 1 })
	}
	p := f.profile(rows)
	header, first, err := p.locate(records)
	if err != nil {
		return nil, err
	}
	top := first
	if header >= 0 {
		top, first = header, header+1
	}
	if top == len(records) {
		return nil, errors.New("the file has no row that could begin a table")
	}
	if top > 0 {
		f.note("The table starts at line %d; what stands above it was skipped.", f.lineAt(records[top].start))
	}
	if header >= 0 && first < len(records) && p.isUnits(records[first]) {
		f.note("Line %d holds units or a rule, and was skipped.", f.lineAt(records[first].start))
		first++
	}
	f.start = len(f.text)
	if first < len(records) {
		f.start = records[first].start
	}
	if header < 0 {
		return records[first:], f.nameWithoutHeader()
	}
	return records[first:], p.nameFrom(records[header])
}

// isFence reports whether a line is the fence of Markdown code, as is pasted along with a table.
func isFence(line string) bool { return strings.HasPrefix(line, "```") }

func (f *file) profile(rows []record) profile {
	width := commonWidth(rows)
	p := profile{f, width, make([]bool, width), make([]bool, width)}
	values, words := make([]int, width), make([]int, width)
	f.width = 1
	for _, r := range rows {
		if len(r.cells) != width {
			continue
		}
		f.width = max(f.width, r.used())
		for j, cell := range r.cells {
			if cell = trim(cell); f.isValue(cell) {
				values[j]++
			} else if !f.isMissing(cell) && values[j] > 0 { // words above the first value may be headings
				words[j]++
			}
			p.filled[j] = p.filled[j] || cell != ""
		}
	}
	for j := range width {
		p.numeric[j] = values[j] > words[j]
	}
	p.filled, p.numeric = p.filled[:f.width], p.numeric[:f.width]
	return p
}

// tally counts the values and the words that a record has in the numeric columns.
func (p profile) tally(r record) (values, words int) {
	for j, cell := range r.cells[:min(len(r.cells), len(p.numeric))] {
		switch cell = trim(cell); {
		case !p.numeric[j] || p.isMissing(cell):
		case p.isValue(cell):
			values++
		default:
			words++
		}
	}
	return values, words
}

// locate returns the positions of the header, or -1, and of the first record that is surely data.
func (p profile) locate(records []record) (header, first int, err error) {
	if p.HeaderLine > 0 {
		if p.lineAt(records[0].start) != p.HeaderLine {
			return 0, 0, fmt.Errorf("line %d, given as the header, is empty", p.HeaderLine)
		}
		return 0, 1, nil
	}
	if p.NoHeader {
		return -1, p.firstWhere(records, func(r record) bool { return r.fits(p.width) && !p.isComment(r) }), nil
	}
	first = p.firstWhere(records, func(r record) bool {
		values, words := p.tally(r)
		return r.fits(p.width) && !p.isComment(r) && words == 0 && 2*values > countTrue(p.numeric)
	})
	if header = p.bestHeader(records, first); header >= 0 {
		return header, first, nil
	}
	// With no header, rows with many gaps are data too.
	first = p.firstWhere(records, func(r record) bool {
		values, _ := p.tally(r)
		return r.fits(p.width) && !p.isComment(r) && (values > 0 || p.isMissing(trim(r.cells[0])))
	})
	if first == len(records) {
		return p.firstWhere(records, func(r record) bool { return r.fits(p.width) }), first, nil
	}
	if first > 0 {
		above := records[first-1]
		if _, words := p.tally(above); words > 0 && above.hashed && uncommented(above).fits(p.width) {
			records[first-1] = uncommented(above)
			return first - 1, first, nil
		}
		if !above.hashed && above.used() > 1 && above.end == records[first].start {
			return first - 1, first, nil // a header of the wrong width, which nameFrom explains
		}
	}
	return p.numericHeader(records, first)
}

func (profile) firstWhere(records []record, test func(record) bool) int {
	if i := slices.IndexFunc(records, test); i >= 0 {
		return i
	}
	return len(records)
}

// bestHeader returns which of the records above the first row of data names most columns, or -1 if none names half.
// Of equals it takes the first, unless an empty line parts that from a later one that stands on the table.
func (p profile) bestHeader(records []record, first int) int {
	best, most := -1, 0
	for i, r := range records[:first] {
		lacksCorner := len(r.cells) == p.width-1 && r.used() > 1 && !p.numeric[0] && best < 0
		if !r.fits(p.width) && !lacksCorner || p.isComment(r) {
			continue
		}
		names := p.distinctNames(r)
		if names > 0 && countTrue(p.numeric) == 0 {
			return i // in a table of labels, every row looks like a header
		}
		values, words := p.tally(r)
		opensBlock := i > 0 && records[i-1].end < r.start && i+1 < len(records) && r.end == records[i+1].start
		strayInData := values > 0 && best >= 0 && !opensBlock
		if words > 0 && names > 0 && !strayInData && (names > most || names == most && opensBlock) {
			best, most = i, names
		}
	}
	return best
}

// distinctNames counts a record's different cells, or returns 0 if it leaves half the columns without one, as a title does.
func (p profile) distinctNames(r record) int {
	names, n := map[string]bool{}, 0
	for j, cell := range r.cells {
		if cell = trim(cell); cell != "" || j == 0 { // a column of row labels has no name
			names[cell] = true
			n++
		}
	}
	if 2*n <= countTrue(p.filled) {
		return 0
	}
	return len(names)
}

// uncommented returns a header that was written as a comment, as NumPy does, without its #.
func uncommented(r record) record {
	r.cells = slices.Clone(r.cells)
	if r.cells[0] = strings.TrimLeft(r.cells[0], "# "); r.cells[0] == "" {
		r.cells = r.cells[1:]
	}
	return r
}

// numericHeader decides whether a first row of numbers, such as years or wavelengths, names the columns.
func (p profile) numericHeader(records []record, first int) (header, next int, err error) {
	r, rest := records[first], records[first+1:]
	corner := trim(r.cells[0]) == "" && p.filled[0]
	if corner && !p.numeric[0] {
		return first, first + 1, nil
	}
	step, values := p.evenStep(r)
	regular := step != 0 && (corner || len(rest) > 3 && (len(values) > 2 || step == 1 && values[0] > 1800))
	if !regular || slices.ContainsFunc(rest, func(r record) bool { s, _ := p.evenStep(r); return s == step }) {
		return -1, first, nil
	}
	if corner {
		return first, first + 1, nil
	}
	line := p.lineAt(r.start)
	return 0, 0, fmt.Errorf("line %d has evenly spaced numbers, which could be names or data; "+
		"say which with table.HeaderLine(%[1]d) or table.NoHeader()", line)
}

// evenStep returns a record's numbers and the step between them, which is 0 unless there is just one.
func (p profile) evenStep(r record) (step float64, values []float64) {
	for _, cell := range r.cells {
		if v, ok := number(trim(cell), '.'); ok {
			values = append(values, v)
		}
	}
	for i := 1; i < len(values); i++ {
		if step = values[1] - values[0]; values[i]-values[i-1] != step {
			return 0, values
		}
	}
	return step, values
}

func (p profile) isUnits(r record) bool {
	_, words := p.tally(r)
	return words > 0 && !r.has(func(cell string) bool { return !unitCell.MatchString(cell) })
}

// nameFrom takes the names from the header.
func (p profile) nameFrom(header record) error {
	cells := header.cells
	p.width = max(p.width, min(header.used(), p.cells))
	// R leaves out the name of its column of row labels.
	if len(cells) == p.width-1 && (!p.numeric[0] || strings.HasPrefix(p.text[p.start:], `"`)) {
		cells = append([]string{""}, cells...)
	} else if !header.fits(p.width) {
		return fmt.Errorf("line %d has %d names, but the rows below it have %d cells%s; if it is no header, say table.NoHeader()",
			p.lineAt(header.start), header.used(), p.width, p.separatorHint())
	}
	p.names = make([]string, p.width)
	for j := range p.names {
		p.names[j] = unguard(cells[j])
	}
	return nil
}

func (f *file) nameWithoutHeader() error {
	if len(f.Names) > 0 && len(f.Names) != f.width {
		return fmt.Errorf("table.NoHeader has %d names, but the rows have %d cells", len(f.Names), f.width)
	}
	if !f.NoHeader {
		f.note("The file has no header row; table.NoHeader names its columns.")
	}
	f.names = make([]string, f.width)
	copy(f.names, f.Names)
	return nil
}

// nameColumns gives each column that holds anything a name of its own. The rest stay nameless.
func (f *file) nameColumns(columns []rawColumn) {
	taken, copies := map[string]bool{}, map[string]int{}
	for _, name := range f.names {
		taken[name] = true
	}
	for j, given := range f.names {
		if given == "" && columns[j].isEmpty(f) {
			continue
		}
		base := cmp.Or(given, fmt.Sprintf("column%d", j+1))
		if f.isCorner(j) {
			base = "row"
		}
		name := base
		for (given == "" || copies[base] > 0) && taken[name] {
			copies[base] = max(2, copies[base]+1)
			name = fmt.Sprintf("%s_%d", base, copies[base])
		}
		copies[base] = max(1, copies[base])
		if given != "" && name != given {
			f.note("Two columns are named %q; the later one is now %q.", given, name)
		}
		taken[name], columns[j].name = true, name
	}
}

// isCorner reports whether a column is the first, and the header names the next but not it.
func (f *file) isCorner(j int) bool {
	return j == 0 && f.width > 1 && f.names[0] == "" && f.names[1] != ""
}

func countTrue(flags []bool) int {
	n := 0
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}
