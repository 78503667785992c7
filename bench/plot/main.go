// Command plot times the figure of a posterior, for compare.py.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"math"
	"os"
	"time"

	"github.com/gpnb/gpnotes/gpnb"
	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

type job struct {
	X, Y, Grid    []float64
	Noise         float64
	Paths, Repeat int
}

func main() {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		log.Fatal(err)
	}
	post, err := gp.New(cov.SE(1)).Given(gp.Observe(table.Of("x", j.X...), j.Y).NoiseSD(j.Noise))
	seconds := map[string]float64{}
	for _, format := range []string{"png", "svg", "notebook"} {
		seconds[format] = math.Inf(1)
		for i := 0; i < j.Repeat && err == nil; i++ {
			start := time.Now()
			f := gpnb.Plot(post, table.Of("x", j.Grid...), gpnb.Paths(j.Paths)).Size(640, 380)
			if format == "notebook" {
				_, err = gpnb.Render(f)
			} else {
				_, err = f.Encode(format)
			}
			seconds[format] = min(seconds[format], time.Since(start).Seconds())
		}
	}
	if err := errors.Join(err, json.NewEncoder(os.Stdout).Encode(seconds)); err != nil {
		log.Fatal(err)
	}
}
