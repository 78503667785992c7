package xlsx_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/gpnb/gpnotes/gpnb/table/xlsx"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workbook has a sheet of remarks, and a sheet "data" with a title and a table that starts at B3.
func workbook(t *testing.T) *excelize.File {
	book := excelize.NewFile()
	must(t, book.SetCellValue("Sheet1", "A1", "Read me first"))
	_, err := book.NewSheet("data")
	must(t, err)
	must(t, book.SetCellValue("data", "A1", "Trial 7"))
	must(t, book.SetSheetRow("data", "B3", &[]any{"day", "name", "x"}))
	must(t, book.SetSheetRow("data", "B4", &[]any{time.Date(2020, 3, 4, 0, 0, 0, 0, time.UTC), "a, b"}))
	must(t, book.SetSheetRow("data", "B5", &[]any{time.Date(2020, 3, 5, 6, 30, 0, 0, time.UTC), "c"}))
	must(t, book.SetCellFloat("data", "D4", math.Pi, 15, 64))
	rounded, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`0.0" days"`)})
	must(t, err)
	must(t, book.SetCellStyle("data", "D4", "D4", rounded))
	return book
}

func save(t *testing.T, book *excelize.File) string {
	path := filepath.Join(t.TempDir(), "book.xlsx")
	must(t, book.SaveAs(path))
	return path
}

func TestRead(t *testing.T) {
	got, err := xlsx.Read(save(t, workbook(t)))
	must(t, err)
	if want := "day,name,x\n2020-03-04 00:00:00,\"a, b\",3.141592653589793\n2020-03-05 06:30:00,c,NA\n"; got.CSV() != want {
		t.Errorf("got\n%s", got.CSV())
	}
}

func TestFormulaWithoutASavedResult(t *testing.T) {
	book := workbook(t)
	must(t, book.SetCellFormula("data", "D5", "3/4"))
	got, err := xlsx.Read(save(t, book))
	must(t, err)
	if x := got.Col("x"); x[0] != math.Pi || x[1] != 0.75 {
		t.Errorf("got %v", x)
	}
}

func TestTwoSheetsOfData(t *testing.T) {
	book := workbook(t)
	must(t, book.SetSheetCol("Sheet1", "A1", &[]any{"z", 1.234, 2}))
	path := save(t, book)
	if _, err := xlsx.Read(path); err == nil || !strings.Contains(err.Error(), `["Sheet1" "data"]`) {
		t.Errorf("got %v", err)
	}
	got, err := xlsx.ReadSheet(path, "Sheet1")
	must(t, err)
	if got.CSV() != "z\n1.234\n2\n" {
		t.Errorf("got\n%s", got.CSV())
	}
	if _, err := xlsx.ReadSheet(path, "other"); err == nil || !strings.Contains(err.Error(), "data") {
		t.Errorf("got %v", err)
	}
}

func TestStrayWordIsReportedWithItsRow(t *testing.T) {
	book := workbook(t)
	must(t, book.SetCellValue("data", "D5", "broken"))
	if _, err := xlsx.Read(save(t, book)); err == nil || !strings.Contains(err.Error(), `sheet "data": line 5`) {
		t.Errorf("got %v", err)
	}
}
