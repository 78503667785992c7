package table

import (
	"strings"

	"github.com/gpnb/gpnotes/gpnb/table/internal/parse"
	"github.com/gpnb/gpnotes/internal/atomicfile"
)

// CSV returns the table as comma-separated text, from which [ParseCSV] gives back the same names and values.
// A missing value is NA. Text that a spreadsheet would run as a formula, or that would read back as a
// number, a date or NA, stands behind an apostrophe, which reading removes.
func (t *Table) CSV() string {
	dates := make([][]string, len(t.columns))
	var b strings.Builder
	for j, c := range t.columns {
		if c.kind == Date {
			dates[j] = formatDates(c.values, missingMark)
		}
		b.WriteString(textCell(c.name))
		b.WriteByte(t.delimiterAfter(j))
	}
	for i := range t.Len() {
		for j, c := range t.columns {
			switch {
			case c.missing(i):
				b.WriteString(missingMark)
			case c.kind == Number:
				b.WriteString(exact(c.values[i]))
			case c.kind == Date:
				b.WriteString(dates[j][i])
			default:
				b.WriteString(textCell(c.labels[i]))
			}
			b.WriteByte(t.delimiterAfter(j))
		}
	}
	return b.String()
}

func (t *Table) delimiterAfter(column int) byte {
	if column == len(t.columns)-1 {
		return '\n'
	}
	return ','
}

// textCell quotes text that has any separator in it, since a reader may look for another than the comma.
func textCell(text string) string {
	text = parse.Guard(text)
	if strings.ContainsAny(text, ",;|\t \"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// WriteCSV writes [Table.CSV] to a file, in UTF-8. A file that is not all ASCII starts with a byte-order mark,
// without which Excel garbles it. An existing file is replaced only once the new one is complete.
func (t *Table) WriteCSV(path string) error {
	text := t.CSV()
	if strings.ContainsFunc(text, func(r rune) bool { return r > '\x7f' }) {
		text = "\ufeff" + text
	}
	return atomicfile.Write(path, []byte(text))
}
