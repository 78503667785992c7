// Command csv times table.ReadCSV on one file, for compare.py.
package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/gpnb/gpnotes/gpnb/table"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: csv FILE")
	}
	best, check := math.Inf(1), 0.0
	for range 3 {
		runtime.GC()
		start := time.Now()
		d, err := table.ReadCSV(os.Args[1])
		if err != nil {
			log.Fatal(err)
		}
		best, check = min(best, time.Since(start).Seconds()), sumOfNumbers(d)
	}
	fmt.Println(best, check)
}

func sumOfNumbers(d *table.Table) float64 {
	sum := 0.0
	for _, name := range d.Names() {
		if d.Kind(name) != table.Number {
			continue
		}
		for _, v := range d.View(name) {
			if !math.IsNaN(v) {
				sum += v
			}
		}
	}
	return sum
}
