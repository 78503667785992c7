// Command long measures Gaussian processes on long series and long tables.
//
//	go run ./bench/long likelihood
//	go run ./bench/long [-rows N] [-exact | -neighbours] [-write DIR] hourly|smooth|rough|FILE.csv
//	go run ./bench/long -ahead FILE.csv
//
// The second form fits made rows, or those of a file whose last column is the
// target, and predicts held-out ones. -write saves them for peers.py instead.
// Memory is how far the heap had to grow, the table included.
//
// The third form forecasts a series. bench/long/fetch writes real files for both.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gpnb/gpnotes/gpnb/cov"
	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/table"
)

var (
	rows       = flag.Int("rows", 100_000, "made rows to fit")
	exact      = flag.Bool("exact", false, "fit with gp.Exact")
	neighbours = flag.Bool("neighbours", false, "fit with gp.Neighbours")
	ahead      = flag.Bool("ahead", false, "score forecasts of a series")
	write      = flag.String("write", "", "a folder in which to save the rows")
)

const heldOut = 5000

// made holds problems as their inputs, their noise sd and their function.
var made = map[string]struct {
	inputs int
	noise  float64
	f      func(x []float64) float64
}{
	"hourly": {1, 0.5, func(h []float64) float64 { return 5*math.Sin(2*math.Pi*h[0]/24) + 10*math.Sin(2*math.Pi*h[0]/8766) }},
	"smooth": {5, 1, func(x []float64) float64 { // Friedman's
		return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
	}},
	"rough": {5, 0.1, func(x []float64) float64 {
		return math.Sin(9*x[0]*x[1]+3*x[2]) + 2*math.Abs(x[2]-x[3]) + math.Cos(7*x[4]+5*x[3]*x[0])
	}},
}

func main() {
	flag.Parse()
	run := fit
	if flag.Arg(0) == "likelihood" {
		run = likelihood
	} else if *ahead {
		run = forecast
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

// likelihood times that of a Matérn 3/2 kernel at a million uneven times, from the user's slices.
func likelihood(string) error {
	const n = 1_000_000
	random, times, y := rand.New(rand.NewPCG(1, 2)), make([]float64, n), make([]float64, n)
	for i := 1; i < n; i++ {
		times[i], y[i] = times[i-1]+0.1*random.ExpFloat64(), random.NormFloat64()
	}
	x, best := table.Of("t", times...), time.Hour
	for range 20 {
		began := time.Now()
		if _, err := gp.New(cov.Matern32(3)).Given(gp.Observe(x, y).NoiseSD(0.3)); err != nil {
			return err
		}
		best = min(best, time.Since(began))
	}
	fmt.Printf("likelihood: %.1f ms\n", best.Seconds()*1000)
	return nil
}

// split returns the rows to fit and those to predict.
func split(name string) (train, test *table.Table, err error) {
	var all *table.Table
	if problem, ok := made[name]; ok {
		random, n := rand.New(rand.NewPCG(1, 2)), *rows+heldOut
		columns, x := make([][]float64, problem.inputs+1), make([]float64, problem.inputs)
		for i := range n {
			for d := range x {
				if x[d] = random.Float64(); problem.inputs == 1 {
					x[d] = float64(i)
				}
				columns[d] = append(columns[d], x[d])
			}
			columns[len(x)] = append(columns[len(x)], problem.f(x)+problem.noise*random.NormFloat64())
		}
		all = table.Of("x1", columns[0]...)
		for d := 1; d < len(x); d++ {
			all = all.With(fmt.Sprint("x", d+1), columns[d]...)
		}
		all = all.With("y", columns[len(x)]...)
	} else if all, err = table.ReadCSV(name); err != nil {
		return nil, nil, err
	}
	train, test = all.Split(min(heldOut/float64(all.Len()), 0.5))
	return train, test, nil
}

func fit(name string) error {
	train, test, err := split(name)
	if err != nil {
		return err
	}
	if name = strings.TrimSuffix(filepath.Base(name), ".csv"); *write != "" {
		return errors.Join(train.WriteCSV(filepath.Join(*write, name+"-train.csv")), test.WriteCSV(filepath.Join(*write, name+"-test.csv")))
	}
	var option gp.Option
	if *exact {
		option = gp.Exact()
	} else if *neighbours {
		option = gp.Neighbours()
	}
	target, began := train.Names()[len(train.Names())-1], time.Now()
	model, err := gp.Fit(train, target, option)
	if err != nil {
		return err
	}
	fitting := time.Since(began)
	at, err := model.Predict(test)
	if err != nil {
		return err
	}
	mean, squares, inside := at.Mean(), 0.0, 0.0
	lower, upper := at.ObservationBand(0.95)
	predicting := time.Since(began) - fitting
	for i, y := range test.Col(target) {
		if squares += (y - mean[i]) * (y - mean[i]); lower[i] <= y && y <= upper[i] {
			inside++
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	n := float64(test.Len())
	fmt.Printf("%s, %d rows: RMSE %.5g, %.1f%% in the band, noise %.4g; %.2f s to fit, %.2f s to predict %d rows, %d MB\n",
		name, train.Len(), math.Sqrt(squares/n), 100*inside/n, model.Value("noise"), fitting.Seconds(), predicting.Seconds(), test.Len(), memory.HeapSys>>20)
	fmt.Println(strings.Join(model.Notes(), "\n"))
	return nil
}
