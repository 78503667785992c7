// Bindgen writes, for go generate, the bindings of the packages named by its
// arguments into the current folder.
package main

import (
	"log"
	"os"

	"github.com/gpnb/gpnotes/kernelspec/bindings/generate"
)

func main() {
	set := generate.Set{
		Dir:      ".",
		Package:  os.Getenv("GOPACKAGE"),
		Patterns: os.Args[1:],
		Env:      []string{"GOOS=linux", "GOARCH=amd64"}, // the same bytes from every machine
	}
	if err := set.Write(); err != nil {
		log.Fatal(err)
	}
}
