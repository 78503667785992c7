// Package jobs is this project's side of the benchmark, written against the
// public API as a user would. The peers' scripts define each job and its check value.
//
// The same source runs compiled, in bench/ours, and in a cell, from compare.py.
package jobs

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// Run does a job once, from tables in memory, and returns its check value.
type Run func() float64

// Prepare reads the inputs that peers.py has written to dir. It and the job panic on any error.
func Prepare(dir, job string) Run {
	in := inputs{dir, job}
	name := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(job, "-small"), "-medium"), "-large")
	if run := processJob(name, in); run != nil {
		return run
	}
	if run := mixtureJob(name, in); run != nil {
		return run
	}
	panic(fmt.Errorf("there is no job %q", job))
}

type inputs struct{ dir, job string }

// table reads one input, and names its columns x0, x1, ….
func (in inputs) table(name string) *table.Table {
	t, err := table.ReadCSV(filepath.Join(in.dir, in.job+"."+name+".csv"), table.NoHeader(), table.Separator(','))
	check(err)
	return table.FromMatrix(t.Matrix(t.Names()...), variables(len(t.Names()))...)
}

func (in inputs) values(name string) []float64 { return in.table(name).Col("x0") }

func variables(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("x", i)
	}
	return names
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
