// Command ours times this project on the inputs that peers.py wrote, and prints a
// line of JSON for each job. scripts/bench runs it.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/gpnb/gpnotes/bench/jobs"
)

var mainJobs = []string{
	"predict-small", "predict-medium", "predict-large", "gradient-small", "gradient-large",
	"fit-small", "fit-large", "em-small", "em-large", "gmr",
}

type result struct {
	Job     string  `json:"job"`
	Peer    string  `json:"peer"`
	Seconds float64 `json:"seconds"`
	Check   float64 `json:"check"`
}

// measure takes the fastest of at least two runs, repeated until the budget is spent.
func measure(dir, job string, budget time.Duration) result {
	defer func() {
		if p := recover(); p != nil {
			log.Fatalf("%s: %v", job, p)
		}
	}()
	run, best := jobs.Prepare(dir, job), result{Job: job, Peer: "gpnb", Seconds: math.Inf(1)}
	runtime.GC()
	for runs := 0; runs < 2 || budget > 0; runs++ {
		start := time.Now()
		best.Check = run()
		spent := time.Since(start)
		best.Seconds, budget = min(best.Seconds, spent.Seconds()), budget-spent
		if spent > 20*time.Millisecond {
			runtime.GC() // as Python frees a run's arrays before the next
		}
	}
	return best
}

func main() {
	log.SetFlags(0)
	budget := flag.Duration("budget", 1500*time.Millisecond, "how long to repeat each job")
	profile := flag.String("profile", "", "write a CPU profile to this `file`")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: scripts/bench [-budget TIME] [-profile FILE] DIR [JOB...]")
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err == nil {
			err = pprof.StartCPUProfile(file)
		}
		if err != nil {
			log.Fatal(err)
		}
		defer pprof.StopCPUProfile()
	}
	chosen := flag.Args()[1:]
	if len(chosen) == 0 {
		chosen = mainJobs
	}
	for _, job := range chosen {
		if err := json.NewEncoder(os.Stdout).Encode(measure(flag.Arg(0), job, *budget)); err != nil {
			log.Fatal(err)
		}
	}
}
