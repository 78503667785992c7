package cov

import (
	"strings"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// Params returns the parameters, under the names by which package gp knows them.
func (k Kernel) Params() []Param {
	var params []Param
	for _, p := range k.tree().Params() {
		params = append(params, Param{p.Name, p.Value})
	}
	return params
}

// Inputs returns the columns that k reads by name.
func (k Kernel) Inputs() []string {
	names, _ := k.tree().Columns()
	return names
}

// Dim returns the number of inputs that k needs, or 0 if any number will do.
func (k Kernel) Dim() int { return k.tree().Dim() }

// Stationary reports whether k is known to depend on x − x′ alone.
func (k Kernel) Stationary() bool { return k.tree().Stationary() }

// Reach returns a distance over which k shows its shape: four length scales, or two periods.
func (k Kernel) Reach() float64 { return k.tree().Reach() }

// String returns k as a formula with the values of its parameters.
func (k Kernel) String() string { return "k(x, x′) = " + strings.Join(k.tree().Formula(), " + ") }

// HTML returns the formula above a table of the parameters.
func (k Kernel) HTML() string {
	var names []string
	var values []float64
	for _, p := range k.Params() {
		names, values = append(names, p.Name), append(values, p.Value)
	}
	params := table.New(table.Labels("parameter", names...), table.Numbers("value", values...))
	return table.Report{Sections: []table.Section{{Caption: k.String(), Table: params}}}.HTML()
}
