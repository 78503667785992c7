package parse

import (
	"math"
	"slices"
	"strings"
)

// summaryWords begin the rows that people add under a table in a spreadsheet.
var summaryWords = []string{"total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt", "合計", "計", "平均"}

func isSummaryWord(cell string) bool {
	return len(cell) < 16 && slices.Contains(summaryWords, strings.ToLower(strings.TrimSuffix(cell, ":")))
}

// readAboveFooter reads the columns without the remarks and the totals that stand below the rows.
func (f *file) readAboveFooter(sample []record) ([]Column, error) {
	summaries, end := f.findFooter()
	if len(summaries) > 0 {
		above := *f
		above.end = summaries[len(summaries)-1].start
		columns, err := above.readColumns(sample)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(summaries, func(r record) bool { return !summarises(r, columns) }) {
			*f = above
			f.note("The totals or means from line %d on were skipped.", f.lineAt(f.end))
			return columns, nil
		}
	}
	f.end = end
	return f.readColumns(sample)
}

// findFooter returns the rows at the end that are labelled as totals, last first, and where the table ends with them.
func (f *file) findFooter() (summaries []record, end int) {
	end, remarks := len(f.text), false
	for pos := end; pos > f.start; {
		rest := strings.TrimRight(f.text[f.start:pos], "\r\n")
		start := f.start + strings.LastIndexAny(rest, "\r\n") + 1
		line := rest[start-f.start:]
		r := newScanner(f.text[:pos], start, f.separator).next(nil)
		first := trim(r.cells[0])
		remark := len(r.cells) == 1 && f.width > 1 && !f.isValue(first) && !strings.Contains(line, `"`)
		switch {
		case r.used() == 0:
		case r.fits(f.width) && isSummaryWord(first) && strings.Count(line, `"`)%2 == 0:
			summaries = append(summaries, r)
		case len(summaries) == 0 && start > f.start && (remark || isFence(line) && !r.fits(f.width)):
			end, remarks = start, remarks || !isFence(line)
		default:
			start = f.start
		}
		pos = start
	}
	if remarks {
		f.note("The remarks from line %d on were skipped.", f.lineAt(end))
	}
	return summaries, end
}

// summarises reports whether most of a record's numbers are their column's sum or mean, rounding aside.
func summarises(r record, columns []Column) bool {
	agree := 0
	for j, c := range columns {
		cell := trim(r.cells[j])
		if c.Labels != nil || !isNumber(cell) {
			continue
		}
		sum, n := 0.0, 0.0
		for _, v := range c.Values {
			if !math.IsNaN(v) {
				sum, n = sum+v, n+1
			}
		}
		matches := func(mark byte) bool {
			v, _ := number(cell, mark)
			return math.Abs(v-sum) <= 0.01*math.Abs(sum) || math.Abs(v-sum/n) <= 0.01*math.Abs(sum/n)
		}
		if matches('.') || matches(',') {
			agree += 2
		}
		agree--
	}
	return agree > 0
}
