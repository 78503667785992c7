package gauss

import (
	"fmt"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/table"
)

// String returns each variable's mean and standard deviation, and the correlations, as aligned text.
func (n *Normal) String() string { return n.report().String() }

// HTML returns what [Normal.String] shows as HTML.
func (n *Normal) HTML() string { return n.report().HTML() }

func (n *Normal) report() table.Report {
	moments := table.New(table.Labels("variable", n.names...), table.Numbers("mean", n.mean...), table.Numbers("sd", n.SD()...))
	r := table.Report{Title: "Normal distribution", Sections: []table.Section{{Table: moments}}}
	if len(n.names) > 1 {
		r.Sections = append(r.Sections, table.Section{Caption: "Correlations", Table: n.correlations()})
	}
	if fixed := condition.Rest(len(n.names), n.root().Free); len(fixed) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Constant, or determined by the other variables: %s.",
			condition.List(condition.Take(n.names, fixed))))
	}
	return r
}

func (n *Normal) correlations() *table.Table {
	heading := "with"
	for slices.Contains(n.names, heading) {
		heading += "_"
	}
	columns := []table.Column{table.Labels(heading, n.names...)}
	for j, name := range n.names {
		corr := make([]float64, len(n.names))
		for i := range corr {
			corr[i] = n.corr(i, j)
		}
		columns = append(columns, table.Numbers(name, corr...))
	}
	return table.New(columns...)
}
