package table

import (
	"fmt"
	"slices"
)

// Select returns the named columns, in that order. It panics if one is not there.
func (t *Table) Select(names ...string) *Table {
	columns := make([]Column, len(names))
	for j, name := range names {
		columns[j] = t.Column(name)
	}
	return own(columns)
}

// Drop returns the table without the named columns. It panics if one is not there.
func (t *Table) Drop(names ...string) *Table {
	dropped := make(map[string]bool, len(names))
	for _, name := range names {
		dropped[t.Column(name).name] = true
	}
	return t.Select(slices.DeleteFunc(t.Names(), func(name string) bool { return dropped[name] })...)
}

// Rename returns the table with one column under a new name.
// It panics if the old name is not there or the new one is taken.
func (t *Table) Rename(from, to string) *Table {
	c := t.Column(from)
	c.name = to
	columns := slices.Clone(t.columns)
	j, _ := t.position(from)
	columns[j] = c
	return own(columns)
}

// Derive is like [Table.With], with each value computed from its row.
func (t *Table) Derive(name string, value func(Row) float64) *Table {
	if value == nil {
		panic(fmt.Errorf("table: the function given to Derive for column %q is nil", name))
	}
	values := make([]float64, t.Len())
	for i := range values {
		values[i] = value(Row{t, i})
	}
	return t.WithColumns(Column{name: name, values: values})
}
