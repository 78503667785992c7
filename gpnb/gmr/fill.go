package gmr

import (
	"math"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// Filled is a table whose missing values have been predicted from the rest of their rows.
type Filled struct {
	table, sd, cells *table.Table
}

// Fill predicts the missing values in x's columns for the mixture's variables,
// each by its mean given the rest of its row.
func (m *Mixture) Fill(x *table.Table) (*Filled, error) {
	q, err := m.queryPresent(x)
	if err != nil {
		return nil, err
	}
	values, sd, outside := make([][]float64, len(m.names)), make([][]float64, len(m.names)), make([]bool, q.n)
	for _, i := range q.inputs {
		values[i], sd[i] = slices.Clone(q.columns[i]), make([]float64, q.n)
	}
	if err := q.eachGap(m.flagging(outside, func(b *batch) {
		for i, variable := range b.b {
			mean, spread := b.moments(i)
			b.put(values[variable], mean)
			b.put(sd[variable], spread)
		}
	})); err != nil {
		return nil, err
	}
	var filled, spreads []table.Column
	for _, i := range q.inputs {
		spreads = append(spreads, table.Numbers(m.names[i], sd[i]...))
		if slices.ContainsFunc(q.columns[i], math.IsNaN) {
			filled = append(filled, table.Numbers(m.names[i], values[i]...))
		}
	}
	return &Filled{x.WithColumns(filled...), table.New(spreads...), q.gapTable(values, sd, outside)}, nil
}

func (q *query) gapTable(values, sd [][]float64, outside []bool) *table.Table {
	var rows, means, spreads []float64
	var names []string
	var flags []bool
	for row := range q.n {
		for _, i := range q.inputs {
			if math.IsNaN(q.columns[i][row]) {
				rows, names, flags = append(rows, float64(row)), append(names, q.m.names[i]), append(flags, outside[row])
				means, spreads = append(means, values[i][row]), append(spreads, sd[i][row])
			}
		}
	}
	return table.New(table.Numbers("row", rows...), table.Labels("column", names...),
		table.Numbers("value", means...), table.Numbers("sd", spreads...), table.Labels("data", insideOrOutside(flags)...))
}

// Table returns the whole table, with its gaps filled.
func (f *Filled) Table() *table.Table { return f.table }

// SD returns the standard deviation of every value of the mixture's variables: 0 where it was not missing.
func (f *Filled) SD() *table.Table { return f.sd }

// Cells lists the values that were filled, in the columns "row", "column",
// "value", "sd" and "data", which says whether the rest of the row is "inside" or "outside".
func (f *Filled) Cells() *table.Table { return f.cells }
