// Package table holds data as named columns, reads and writes it as files, and shows it as text and HTML.
//
// A [Table] never changes after it is made: every operation returns a new one, which shares what it can
// with the old. A call that can never be right, such as asking for a column that is not there, panics
// with a message that names the cause; [Table.Check] gives the same message as an error.
package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Table is a list of named columns of equal length. The zero value has no columns and no rows.
type Table struct {
	columns []Column
	index   map[string]int // a column's position by its name, if there are many
	notes   []string       // what reading the file did on the user's behalf
	matrix  bool           // the columns are those of a bare matrix, and are rounded alike
}

// New returns the table of the given columns.
// It panics if their lengths differ or two have the same name.
func New(columns ...Column) *Table {
	return own(slices.Clone(columns))
}

// own is [New] for a slice that nothing else holds.
func own(columns []Column) *Table {
	t, err := join(columns)
	if err != nil {
		panic(fmt.Errorf("table: %w", err))
	}
	return t
}

func join(columns []Column) (*Table, error) {
	t := &Table{columns: columns}
	if len(columns) > fewColumns {
		t.index = make(map[string]int, len(columns))
		for j, c := range slices.Backward(columns) {
			t.index[c.name] = j
		}
	}
	for j, c := range columns {
		if first := columns[0]; c.len() != first.len() {
			return nil, fmt.Errorf("column %q has %s, but %q has %d", c.name, count(c.len(), "value"), first.name, first.len())
		}
		if first, _ := t.position(c.name); first < j {
			return nil, fmt.Errorf("two columns are named %q", c.name)
		}
	}
	return t, nil
}

// fewColumns are quicker to look through than to index.
const fewColumns = 8

// position finds the first column of a name.
func (t *Table) position(name string) (j int, ok bool) {
	if t.index != nil {
		j, ok = t.index[name]
		return j, ok
	}
	for j := range t.columns {
		if t.columns[j].name == name {
			return j, true
		}
	}
	return 0, false
}

// Of returns a table of one column of numbers.
func Of(name string, values ...float64) *Table { return New(Numbers(name, values...)) }

// With returns a table with that column of numbers, added last or in place of the one of that name.
// Give one value for each row, or a single value for all rows; anything else panics.
func (t *Table) With(name string, values ...float64) *Table {
	t.mustExist()
	if len(values) == 1 && len(t.columns) > 0 {
		values = slices.Repeat(values, t.Len())
	}
	return t.WithColumns(Numbers(name, values...))
}

// WithColumns is like [Table.With] for columns of any kind, each with one value for each row.
func (t *Table) WithColumns(columns ...Column) *Table {
	t.mustExist()
	all := slices.Clone(t.columns)
	for _, c := range columns {
		if len(t.columns) > 0 && c.len() != t.Len() {
			panic(fmt.Errorf("table: column %q has %s, but the table has %s", c.name, count(c.len(), "value"), count(t.Len(), "row")))
		}
		if j, ok := t.position(c.name); ok {
			all[j] = c
		} else {
			all = append(all, c)
		}
	}
	return own(all)
}

// mustExist panics if t is nil, as it is after a call whose error went unchecked.
func (t *Table) mustExist() {
	if t == nil {
		panic(errors.New("table: the table is nil; check the error of the call that made it, or start from table.New()"))
	}
}

// Len returns the number of rows.
func (t *Table) Len() int {
	t.mustExist()
	if len(t.columns) == 0 {
		return 0
	}
	return t.columns[0].len()
}

// Names returns the names of all columns, in order.
func (t *Table) Names() []string {
	t.mustExist()
	names := make([]string, len(t.columns))
	for j, c := range t.columns {
		names[j] = c.name
	}
	return names
}

// NumericNames returns the names of the [Number] and [Date] columns, in order.
func (t *Table) NumericNames() []string {
	return slices.DeleteFunc(t.Names(), func(name string) bool { return t.Kind(name) == Label })
}

// Has reports whether the table has a column of that name.
func (t *Table) Has(name string) bool {
	t.mustExist()
	_, ok := t.position(name)
	return ok
}

// Kind returns what the column holds. It panics if there is no such column.
func (t *Table) Kind(name string) Kind { return t.Column(name).kind }

// Column returns a column of any kind, for use in another table. It panics if there is no such column.
func (t *Table) Column(name string) Column {
	t.mustExist()
	j, ok := t.position(name)
	if !ok {
		panic(fmt.Errorf("table: %w", t.Check(name)))
	}
	return t.columns[j]
}

// Col returns a copy of a numeric column, with NaN where a value is missing and dates as decimal years.
// It panics if there is no such column or it holds labels.
func (t *Table) Col(name string) []float64 { return slices.Clone(t.View(name)) }

// View is like [Table.Col] without the copy. The caller must not change the values.
func (t *Table) View(name string) []float64 {
	c := t.Column(name)
	if c.kind == Label {
		panic(fmt.Errorf("table: %w", t.Check(name)))
	}
	return slices.Clip(c.values)
}

// Labels returns a column of any kind as text, with "" where a value is missing.
// It panics if there is no such column.
func (t *Table) Labels(name string) []string { return t.Column(name).text() }

// Check returns an error, which names the remedy, unless every name is that of a numeric column.
func (t *Table) Check(names ...string) error {
	for _, name := range names {
		j, ok := t.position(name)
		if !ok {
			return t.unknown(name)
		}
		if t.columns[j].kind == Label {
			return fmt.Errorf("column %q holds labels, not numbers; the numeric columns are %s", name, quoteAll(t.NumericNames()))
		}
	}
	return nil
}

func (t *Table) unknown(name string) error {
	for _, c := range t.columns {
		if strings.EqualFold(strings.TrimSpace(c.name), strings.TrimSpace(name)) {
			return fmt.Errorf("no column %q; did you mean %q?", name, c.name)
		}
	}
	return fmt.Errorf("no column %q; the columns are %s", name, quoteAll(t.Names()))
}

// quoteAll lists names for a message, cutting a long list short.
func quoteAll(names []string) string {
	const most = 20
	if len(names) == 0 {
		return "none"
	}
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

// count writes "1 row" or "2 rows".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
