package parse

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

var (
	// bracketed is a unit in brackets, or a cell of a rule under the header.
	bracketed = regexp.MustCompile(`^(:?-+:?|\[.*\]|\(\pL.*\)|\(%\))$`)
	// bareUnit is a common unit, or a product or ratio that begins with one.
	bareUnit = regexp.MustCompile(`^(.*[%°℃Ω].*|(1/)?([pnuµμmcdhkMG]?(m|g|s|A|K|mol|M|Hz|N|Nm|Pa|J|Wh?|V|S|[lL]|bar|eV|cal)|[CFh]|` +
		`(?i:sec|min|hr|hour|day|year|deg[cf]?|rpm|pp[mb]|psi|atm|ft|in|lb|count|a\.?u\.?)s?)([-/^*· 23²³].*)?)$`)
	// leader may stand before the names, as in "# x y" and "Data: x y".
	leader = regexp.MustCompile(`^([#%/!*;]+|\pL+:$) *`)
)

// profile is what the sample shows of the columns.
type profile struct {
	*file
	cells   int          // in a row, blank ones at its end included
	filled  map[int]bool // the columns in which some row has something
	numeric map[int]bool // and those that are mostly numbers or dates
}

// findHeader settles the names and where the rows start, and returns the first rows.
func (f *file) findHeader() ([]record, error) {
	records := slices.DeleteFunc(slices.Clone(f.sample(f.separator)), func(r record) bool { return strings.HasPrefix(r.cells[0], "```") })
	p := f.profile(f.evident(records, f.separator))
	top, named, err := p.locate(records)
	if err != nil {
		return nil, err
	}
	if top > 0 {
		f.note("The table starts at line %d; what stands above it was skipped.", f.lineAt(records[top].start))
	}
	if f.start = records[top].start; !named {
		return records[top:], f.nameWithoutHeader()
	}
	header, rows := records[top], records[top+1:]
	if f.start = header.end; len(rows) > 0 && p.isUnits(rows[0]) {
		f.note("Line %d holds units or a rule, and was skipped.", f.lineAt(rows[0].start))
		f.start, rows = rows[0].end, rows[1:]
	}
	if len(rows) > 0 && f.Labels == nil && p.distinctNames(rows[0]) == rows[0].used() {
		if values, words := p.tally(rows[0]); values == 0 && words > 1 {
			return nil, fmt.Errorf("line %d has words above the numbers, as line %d does; say table.HeaderLine(%[1]d) if it has the names, "+
				"or table.SkipLines(%[1]d)", f.lineAt(rows[0].start), f.lineAt(header.start))
		}
	}
	return rows, p.nameFrom(header)
}

// findEnd settles where the rows end: above any empty lines and remarks.
func (f *file) findEnd() {
	for f.end = len(f.text); f.end > f.start; {
		rest := strings.TrimRight(f.text[f.start:f.end], "\r\n")
		start := strings.LastIndexAny(rest, "\r\n") + 1
		line := trim(rest[start:])
		r := newScanner(line, 0, f.separator).next(nil)
		remark := start > 0 && len(r.cells) == 1 && f.width > 1 && !f.isValue(line)
		if r.used() > 0 && !remark || strings.Contains(line, `"`) {
			f.end = nextLine(f.text, f.start+len(rest))
			break
		}
		f.end = f.start + start
	}
	if strings.Trim(f.text[f.end:], "`,;| \t\r\n") != "" {
		f.note("The remarks from line %d on were skipped.", f.lineAt(f.end))
	}
}

func (f *file) profile(rows []record) profile {
	if f.separator != noSeparator && f.Separator == 0 && len(rows) > 1 {
		rows = slices.DeleteFunc(rows, func(r record) bool { return len(r.cells) == 1 })
	}
	p := profile{f, commonWidth(rows), map[int]bool{}, map[int]bool{}}
	rows = slices.DeleteFunc(rows, func(r record) bool { return len(r.cells) != p.cells })
	f.width = 1
	for j := range p.cells {
		values, words := 0, 0
		for _, r := range rows {
			if f.isValue(r.cells[j]) {
				values++
			} else if !f.isMissing(r.cells[j]) && values > 0 { // words above the first value may be headings
				words++
			}
		}
		if slices.ContainsFunc(rows, func(r record) bool { return trim(r.cells[j]) != "" }) {
			p.filled[j], f.width = true, j+1
		}
		if values > words {
			p.numeric[j] = true
		}
	}
	return p
}

// tally counts the values and the words that a record has in the numeric columns.
func (p profile) tally(r record) (values, words int) {
	for j, cell := range r.cells {
		if counts := p.numeric[j] && !p.isMissing(cell); counts && p.isValue(cell) {
			values++
		} else if counts {
			words++
		}
	}
	return values, words
}

// locate returns the position of the table's first record, and whether that is a header.
func (p profile) locate(records []record) (top int, named bool, err error) {
	if p.HeaderLine > 0 && (len(records) == 0 || p.lineAt(records[0].start) != p.HeaderLine) {
		return 0, false, fmt.Errorf("line %d, given as the header, is empty", p.HeaderLine)
	} else if p.HeaderLine > 0 {
		return 0, true, nil
	}
	if header := p.bestHeader(records); header >= 0 && !p.NoHeader {
		return header, true, nil
	}
	// With no header, rows with many gaps are data too.
	top = slices.IndexFunc(records, func(r record) bool {
		values, words := p.tally(r)
		return p.isRow(r) && (values > 0 || p.isMissing(r.cells[0]) || p.NoHeader) && (words == 0 || p.separator != spaces)
	})
	if top < 0 && !slices.ContainsFunc(records, p.isRow) {
		return 0, false, errors.New("the file is empty, or has only comments")
	} else if top < 0 {
		return slices.IndexFunc(records, p.isRow), !p.NoHeader, nil
	}
	if top > 0 && !p.NoHeader {
		above := records[top-1]
		if _, words := p.tally(above); words > 0 && above.hashed && withoutLeader(above).fits(p.width) {
			records[top-1] = withoutLeader(above)
			return top - 1, true, nil
		} else if !above.hashed && above.used() > 1 && above.end == records[top].start {
			return top - 1, true, nil // of another width, which nameFrom mends or explains
		}
	}
	// Numbers, such as years or doses, may name the columns.
	r := records[top]
	corner := trim(r.cells[0]) == "" && p.filled[0]
	apart := p.standsApart(r, slices.DeleteFunc(slices.Clone(records[top+1:]), func(r record) bool { return !p.isRow(r) }))
	if apart && !corner && !p.NoHeader {
		return 0, false, fmt.Errorf("line %d is unlike the rows below it, so its numbers could be names or data; "+
			"say which with table.HeaderLine(%[1]d) or table.NoHeader()", p.lineAt(r.start))
	}
	return top, corner && !p.NoHeader && (apart || !p.numeric[0] || p.step(r) != 0), nil
}

// bestHeader returns which record names most columns, in the nearest block of lines above the data that has any
// names, or -1. Of equals it takes the first, so that a row with words in it is refused and does not become the header.
func (p profile) bestHeader(records []record) int {
	first := slices.IndexFunc(records, func(r record) bool {
		values, words := p.tally(r)
		return p.isRow(r) && words == 0 && 2*values > len(p.numeric)
	})
	if len(p.numeric) == 0 { // in a table of labels, every row looks like a header
		return slices.IndexFunc(records, func(r record) bool { return p.distinctNames(r) > 0 })
	} else if first < 0 {
		first = len(records)
	}
	best, most := -1, 0
	for i, r := range slices.Backward(records[:first]) {
		values, words := p.tally(r)
		prose := p.separator == spaces && len(r.cells) > p.width
		if !r.hashed && (prose || most > 0 && (r.end < records[i+1].start || !r.fits(p.width) || values > 0)) {
			break
		}
		if words > 0 && p.distinctNames(r) >= max(1, most) {
			if best = i; values == 0 && !p.isUnits(r) {
				most = p.distinctNames(r)
			}
		}
	}
	return best
}

// distinctNames counts a record's different cells. It returns 0 if they do not fit, or leave half the columns out,
// as a title does. A column of row labels needs no name.
func (p profile) distinctNames(r record) int {
	lacksCorner := len(r.cells) == p.width-1 && r.used() > 1 && !p.numeric[0]
	names := append(slices.DeleteFunc(slices.Clone(r.cells[1:]), func(cell string) bool { return trim(cell) == "" }), r.cells[0])
	if !r.fits(p.width) && !lacksCorner || p.isComment(r) || 2*len(names) <= len(p.filled) {
		return 0
	}
	slices.Sort(names)
	return len(slices.Compact(names))
}

func withoutLeader(r record) record {
	r.cells = slices.Clone(r.cells)
	if r.cells[0] = leader.ReplaceAllString(r.cells[0], ""); r.cells[0] == "" {
		r.cells = r.cells[1:]
	}
	return r
}

// standsApart reports whether most of a row's numbers lie far from the rest, or it alone has its even step,
// or begins with a word that no other row does.
func (p profile) standsApart(r record, rest []record) bool {
	far, step := 0, p.step(r)
	for j := range p.width {
		var below totals
		for _, other := range rest {
			below.add(p.value(other.cells[j]))
		}
		if v := p.value(r.cells[j]); below.n > 2 && max(v-below.hi, below.lo-v) > 3*(below.hi-below.lo) {
			far++
		}
	}
	label := r.cells[0]
	return 2*far > len(p.numeric) ||
		len(rest) > 0 && !isSerial(label) && !p.isMissing(label) && !slices.ContainsFunc(rest, func(r record) bool { return r.cells[0] == label }) ||
		len(rest) > 3 && len(p.numeric) > 2 && step != 0 && !slices.ContainsFunc(rest, func(r record) bool { return p.step(r) == step })
}

// step returns the step between a record's numbers, which is 0 unless there is just one.
func (p profile) step(r record) (step float64) {
	for j := 1; j < len(r.cells); j++ {
		if d := p.value(r.cells[j]) - p.value(r.cells[j-1]); d == 0 || step != 0 && d != step {
			return 0
		} else if !math.IsNaN(d) {
			step = d
		}
	}
	return step
}

// isUnits reports whether a record has words, mostly units, and no values in the numeric columns.
func (p profile) isUnits(r record) bool {
	values, words := p.tally(r)
	units := count(r.cells, func(cell string) bool { return bracketed.MatchString(trim(cell)) || bareUnit.MatchString(trim(cell)) })
	return values == 0 && words > 0 && 2*units > words
}

// nameFrom takes the names from the header.
func (p profile) nameFrom(header record) error {
	if bare := withoutLeader(header); !header.fits(p.width) && bare.fits(p.width) {
		header = bare
	}
	p.width = max(p.width, min(header.used(), p.cells))
	// R leaves out the name of its column of row labels.
	if len(header.cells) == p.width-1 && (!p.numeric[0] || strings.HasPrefix(p.text[p.start:], `"`)) {
		header.cells = append([]string{""}, header.cells...)
	} else if !header.fits(p.width) {
		return fmt.Errorf("line %d has %d names, but the rows below it have %d cells, parted by %q; put a cell that has this "+
			"in quotes or, if the line is no header, say table.NoHeader()", p.lineAt(header.start), header.used(), p.width, p.separator)
	}
	for _, cell := range header.cells[:p.width] {
		p.names = append(p.names, unguard(cell))
	}
	return nil
}

func (f *file) nameWithoutHeader() error {
	if len(f.Names) > 0 && len(f.Names) != f.width {
		return fmt.Errorf("table.NoHeader has %d names, but the rows have %d cells", len(f.Names), f.width)
	} else if !f.NoHeader {
		f.note("The file has no header row; table.NoHeader names its columns.")
	}
	f.names = append(slices.Clip(f.Names), make([]string, f.width-len(f.Names))...)
	return nil
}

// nameColumns gives each column that holds anything a name of its own. The rest stay nameless.
func (f *file) nameColumns(columns []rawColumn) {
	owner, copies := map[string]int{}, map[string]int{} // owners count from 1
	for j, name := range slices.Backward(f.names) {
		owner[name] = j + 1
	}
	for j, given := range f.names {
		base := cmp.Or(given, fmt.Sprintf("column%d", j+1))
		if given == "" && columns[j].isEmpty(f) {
			continue
		} else if f.isCorner(j) {
			base = "row"
		}
		name := base
		for ; owner[name] != 0 && owner[name] != j+1; copies[base]++ {
			name = fmt.Sprintf("%s_%d", base, copies[base]+2)
		}
		if given != "" && name != given {
			f.note("Two columns are named %q; the later one is now %q.", given, name)
		}
		owner[name], columns[j].name = j+1, name
	}
}

// isCorner reports whether a column is the first, and the header names the next but not it.
func (f *file) isCorner(j int) bool {
	return j == 0 && f.width > 1 && f.names[0] == "" && f.names[1] != ""
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}
