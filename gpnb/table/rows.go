package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// Row is one row of a table, as [Table.Filter] and [Table.Derive] hand it to a function.
type Row struct {
	table *Table
	index int
}

// Index returns the row's position, counted from 0.
func (r Row) Index() int { return r.index }

// Num returns the row's value in a numeric column. It panics where [Table.Col] would.
func (r Row) Num(name string) float64 { return r.table.View(name)[r.index] }

// Label returns the row's value in a column of any kind as text. It panics if there is no such column.
func (r Row) Label(name string) string {
	c := r.table.Column(name)
	if c.kind == Label {
		return c.labels[r.index]
	}
	return c.pick([]int{r.index}).text()[0]
}

// Row returns row i, counted from 0. It panics if there is no such row.
func (t *Table) Row(i int) Row {
	if i < 0 || i >= t.Len() {
		panic(fmt.Errorf("table: no row %d in a table of %s, counted from 0", i, count(t.Len(), "row")))
	}
	return Row{t, i}
}

// Rows returns the given rows, counted from 0, in that order. It panics if one is not there.
func (t *Table) Rows(rows ...int) *Table {
	for _, i := range rows {
		t.Row(i)
	}
	columns := make([]Column, len(t.columns))
	for j, c := range t.columns {
		columns[j] = c.pick(rows)
	}
	return own(columns)
}

// Head returns the first n rows, or all if there are fewer.
func (t *Table) Head(n int) *Table { return t.Rows(indices(max(0, min(n, t.Len())))...) }

// Filter returns the rows for which keep is true.
func (t *Table) Filter(keep func(Row) bool) *Table {
	if keep == nil {
		panic(errors.New("table: the function given to Filter is nil"))
	}
	return t.Rows(slices.DeleteFunc(indices(t.Len()), func(i int) bool { return !keep(Row{t, i}) })...)
}

// Complete returns the rows with no value missing in the named columns, or in any column if none are named.
func (t *Table) Complete(names ...string) *Table {
	columns := t.columns
	if len(names) > 0 {
		columns = t.Select(names...).columns
	}
	return t.Filter(func(r Row) bool {
		return !slices.ContainsFunc(columns, func(c Column) bool { return c.missing(r.index) })
	})
}

// Distinct returns the first of each set of rows that agree in the named columns, or in every column if none
// are named. Missing values agree with each other.
func (t *Table) Distinct(names ...string) *Table {
	columns := t.columns
	if len(names) > 0 {
		columns = t.Select(names...).columns
	}
	seen := make(map[string]bool, t.Len())
	var key []byte
	return t.Filter(func(r Row) bool {
		key = key[:0]
		for _, c := range columns {
			if c.kind == Label {
				key = strconv.AppendQuote(key, c.labels[r.index])
			} else { // adding 0 turns −0 into 0
				key = append(strconv.AppendFloat(key, c.values[r.index]+0, 'b', -1, 64), ',')
			}
		}
		first := !seen[string(key)]
		seen[string(key)] = true
		return first
	})
}

// Sort returns the rows in rising order of a column. Ties keep their order, and missing values come last.
func (t *Table) Sort(name string) *Table { return t.sorted(name, 1) }

// SortDescending is like [Table.Sort] in falling order.
func (t *Table) SortDescending(name string) *Table { return t.sorted(name, -1) }

func (t *Table) sorted(name string, direction int) *Table {
	c := t.Column(name)
	var present, missing []int
	for i := range t.Len() {
		if c.missing(i) {
			missing = append(missing, i)
		} else {
			present = append(present, i)
		}
	}
	slices.SortFunc(present, func(a, b int) int {
		if c.kind == Label {
			return cmp.Or(direction*cmp.Compare(c.labels[a], c.labels[b]), a-b)
		}
		return cmp.Or(direction*cmp.Compare(c.values[a], c.values[b]), a-b)
	})
	return t.Rows(append(present, missing...)...)
}

// Seed chooses among the random outcomes of a call, and is its last argument.
type Seed uint64

// Split sets aside a random share of the rows for testing. Both parts keep the table's order.
// The choice is the same on every call; give a [Seed] for another.
// It panics unless the share is between 0 and 1.
func (t *Table) Split(testShare float64, seed ...Seed) (train, test *Table) {
	if !(testShare >= 0 && testShare <= 1) || len(seed) > 1 {
		panic(fmt.Errorf("table: Split takes a share between 0 and 1 and at most one seed; got %g and %s", testShare, count(len(seed), "seed")))
	}
	source := rand.NewPCG(0, 0)
	if len(seed) == 1 {
		source.Seed(uint64(seed[0]), 0)
	}
	rows := rand.New(source).Perm(t.Len())
	n := int(math.Round(testShare * float64(len(rows))))
	slices.Sort(rows[:n])
	slices.Sort(rows[n:])
	return t.Rows(rows[n:]...), t.Rows(rows[:n]...)
}

// indices returns 0, 1, …, n-1.
func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
