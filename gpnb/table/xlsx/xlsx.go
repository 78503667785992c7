// Package xlsx reads tables from Excel workbooks.
//
// It stands apart from package table because excelize adds megabytes, and net/http, to a program.
package xlsx

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/gpnb/gpnotes/gpnb/progress"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// Read reads the one visible sheet that holds a table, as [table.ReadCSV] would read it saved as text,
// but with every digit of its numbers. If several sheets do, the error lists them for [ReadSheet].
// A workbook that unpacks to more than [table.MaxFileSize] is refused.
func Read(path string, options ...table.Option) (*table.Table, error) {
	return ReadSheet(path, "", options...)
}

// ReadSheet is like [Read] for the sheet of that name.
func ReadSheet(path, sheet string, options ...table.Option) (*table.Table, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > table.MaxFileSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, table.MaxFileSize>>20)
	}
	book, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true, UnzipSizeLimit: table.MaxFileSize})
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as an .xlsx workbook: %w", path, err)
	}
	defer func() { _ = book.Close() }() // only read
	t, err := read(book, sheet, append(slices.Clip(options), table.Separator(',')))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func read(book *excelize.File, sheet string, options []table.Option) (*table.Table, error) {
	sheets := book.GetSheetList()
	if sheet != "" {
		if !slices.Contains(sheets, sheet) {
			return nil, fmt.Errorf("no sheet %q; the sheets are %q", sheet, sheets)
		}
		return readSheet(book, sheet, options)
	}
	// A sheet of notes beside the data has no numbers; one that cannot be read may well be the data.
	var candidates []string
	var chosen *table.Table
	failure := errors.New("the workbook is empty")
	for _, name := range sheets {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		t, err := readSheet(book, name, options)
		if errors.Is(err, errEmpty) {
			continue
		}
		hasData := err != nil || t.Len() > 0 && len(t.NumericNames()) > 0
		if hasData || len(candidates) == 0 && chosen == nil {
			chosen, failure = t, err
		}
		if hasData {
			candidates = append(candidates, name)
		}
	}
	if len(candidates) > 1 {
		return nil, fmt.Errorf("the sheets %q all hold data; choose one with xlsx.ReadSheet", candidates)
	}
	return chosen, failure
}

var errEmpty = errors.New("it is empty")

func readSheet(book *excelize.File, sheet string, options []table.Option) (t *table.Table, err error) {
	text, err := sheetText(book, sheet)
	if err == nil {
		t, err = table.ParseCSV(text, options...)
	}
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", sheet, err)
	}
	return t, nil
}

// sheetText writes a sheet as CSV, so that one reader finds the header and the kinds of every file.
func sheetText(book *excelize.File, sheet string) (string, error) {
	rows, err := book.GetRows(sheet)
	if err != nil {
		return "", err
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return "", errEmpty
	}
	if width*len(rows) > table.MaxFileSize/8 {
		return "", fmt.Errorf("its %d rows by %d columns are too many cells; delete any stray cell far from the table", len(rows), width)
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return "", err
	}
	cells := cellReader{book, sheet, properties.Date1904 != nil && *properties.Date1904, map[int]bool{}}
	var text strings.Builder
	w := csv.NewWriter(&text)
	for i, row := range rows {
		record := make([]string, width)
		for j, cell := range row {
			if record[j], err = cells.text(i, j, cell); err != nil {
				return "", err
			}
		}
		if err := errors.Join(w.Write(record), progress.Context().Err()); err != nil {
			return "", err
		}
	}
	w.Flush()
	return text.String(), w.Error()
}

// cellReader tells dates from numbers, which a workbook stores alike and only formats apart.
type cellReader struct {
	book      *excelize.File
	sheet     string
	from1904  bool
	dateStyle map[int]bool
}

func (c cellReader) text(row, column int, raw string) (string, error) {
	name, err := excelize.CoordinatesToCellName(column+1, row+1)
	if err != nil {
		return "", err
	}
	if raw == "" && c.lacksResult(name) {
		if raw, err = c.book.CalcCellValue(c.sheet, name); err != nil {
			return "", fmt.Errorf("the formula in %s has no saved result and fails (%w); open the workbook and save it again", name, err)
		}
	}
	v, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return raw, nil
	}
	if kind, err := c.book.GetCellType(c.sheet, name); err != nil || kind == excelize.CellTypeSharedString || kind == excelize.CellTypeInlineString {
		return raw, err
	}
	style, err := c.book.GetCellStyle(c.sheet, name)
	if err != nil {
		return "", err
	}
	if c.isDate(style) {
		t, err := excelize.ExcelDateToTime(v, c.from1904)
		return t.Format(time.DateTime + ".999"), err
	}
	if _, decimals, _ := strings.Cut(raw, "."); len(decimals) == 3 {
		raw += "0" // so that no decimal mark, given for cells of text, makes thousands of it
	}
	return raw, nil
}

// lacksResult reports whether an empty cell has a formula that was never worked out, as programs write them.
func (c cellReader) lacksResult(cell string) bool {
	formula, _ := c.book.GetCellFormula(c.sheet, cell)
	return formula != ""
}

var (
	literalInFormat = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	dateInFormat    = regexp.MustCompile(`(?i)[dy]`)
)

func (c cellReader) isDate(style int) bool {
	is, known := c.dateStyle[style]
	if known {
		return is
	}
	if s, err := c.book.GetStyle(style); err == nil && s.CustomNumFmt != nil {
		is = dateInFormat.MatchString(literalInFormat.ReplaceAllString(*s.CustomNumFmt, ""))
	} else if err == nil { // the built-in date formats of ECMA-376, East Asian ones included
		n := s.NumFmt
		is = 14 <= n && n <= 17 || n == 22 || 27 <= n && n <= 31 || 34 <= n && n <= 36 || 50 <= n && n <= 58
	}
	c.dateStyle[style] = is
	return is
}
