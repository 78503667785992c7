// Command memory measures how much memory exact Gaussian processes and
// predictions take, and prints a Markdown table.
//
// Each case runs in a process of its own. Its peak is how far the heap had to
// grow, garbage not yet collected included; the inputs and 4 MB steps blur it a little.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

type problem struct {
	x, q *table.Table
	y    []float64
}

func (p problem) posterior() (*gp.Process, error) {
	return gp.New(cov.SE()).Given(gp.Observe(p.x, p.y).NoiseSD(0.3))
}

func (p problem) predict() error {
	post, err := p.posterior()
	if err == nil {
		_, err = post.Predict(p.q)
	}
	return err
}

func (p problem) optimize() error {
	post, err := p.posterior()
	if err == nil {
		_, err = post.Optimize(gp.Restarts(0))
	}
	return err
}

func (p problem) fit() error {
	_, err := gp.Fit(p.x.With("y", p.y...), "y")
	return err
}

var cases = []struct {
	name                  string
	run                   func(problem) error
	rows, inputs, queries int
}{
	{"Given, Predict", problem.predict, 4000, 8, 2000},
	{"Given, Predict", problem.predict, 4000, 8, 20_000},
	{"Given, Predict", problem.predict, 200, 8, 300_000},
	{"Given, Predict", problem.predict, 200, 8, 3_000_000},
	{"Given, Optimize", problem.optimize, 2000, 2, 0},
	{"Given, Optimize", problem.optimize, 2000, 30, 0},
	{"Fit", problem.fit, 2000, 3, 0},
}

func random(r *rand.Rand, rows, inputs int) *table.Table {
	t, values := &table.Table{}, make([]float64, rows)
	for d := range inputs {
		for i := range values {
			values[i] = 4 * r.Float64() / math.Sqrt(float64(inputs))
		}
		t = t.With(fmt.Sprint("x", d), values...)
	}
	return t
}

func measure(index int) error {
	c, r := cases[index], rand.New(rand.NewPCG(1, 2))
	p := problem{x: random(r, c.rows, c.inputs), q: random(r, c.queries, c.inputs)}
	for _, x := range p.x.Col("x0") {
		p.y = append(p.y, math.Sin(4*x)+0.2*r.NormFloat64())
	}
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	if err := c.run(p); err != nil {
		return err
	}
	seconds := time.Since(start).Seconds()
	runtime.ReadMemStats(&after)

	// The heap may have had room to spare, so the peak is also capped by all that was allocated.
	peak := float64(min(after.HeapSys-before.HeapInuse, after.TotalAlloc-before.TotalAlloc))
	working := peak - 16*float64(c.queries) // less the mean and the sd
	matrices := "–"                         // a small matrix is lost in the blur
	if c.rows > 1000 {
		matrices = fmt.Sprintf("%.2f", working/float64(8*c.rows*c.rows))
	}
	fmt.Printf("| %s | %d | %d | %d | %.2f s | %.0f MB | %s |\n", c.name, c.rows, c.inputs, c.queries, seconds, working/1e6, matrices)
	return nil
}

func main() {
	if len(os.Args) > 1 {
		index, err := strconv.Atoi(os.Args[1])
		if err == nil {
			err = measure(index)
		}
		if err != nil {
			log.Fatal(err)
		}
		return
	}
	fmt.Println("| Calls | Rows n | Inputs | Queries | Time | Peak, less the result | ÷ 8n² bytes |\n|---|--:|--:|--:|--:|--:|--:|")
	for index := range cases {
		child := exec.Command(os.Args[0], strconv.Itoa(index))
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Run(); err != nil {
			log.Fatal(err)
		}
	}
}
