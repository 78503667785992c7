// Command tour times what users do with the default models, each as far as showing its result.
// tour.py runs the same jobs in a cell and in the live book too.
//
//	go run ./bench/tour [-profile FILE] [PATTERN]
//
// It prints each job's name and seconds. A name ends in its number of rows, as in gp-fit-30.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"runtime/pprof"
)

func main() {
	profile := flag.String("profile", "", "write a CPU profile to this `file`")
	flag.Parse()
	if *profile != "" {
		file := must(os.Create(*profile))
		check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	folder := must(os.MkdirTemp("", "tour"))
	defer func() { check(os.RemoveAll(folder)) }()
	check(os.Chdir(folder))
	for _, name := range names() {
		if chosen, err := path.Match(flag.Arg(0), name); err != nil {
			log.Panic(err)
		} else if chosen || flag.NArg() == 0 {
			fmt.Println(name, seconds(name))
		}
	}
}
