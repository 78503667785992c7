// Command gpnb is a Go kernel for Jupyter, and the tools for its lessons.
package main

import "github.com/gpnb/gpnotes/kernelspec/cli"

func main() { cli.Main() }
