package session

import (
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"

	"github.com/gpnb/gpnotes/kernelspec/bindings/registry"
	"github.com/gpnb/gpnotes/kernelspec/internal/stdio"
)

// Cells get versions of fmt's functions that keep the order of stdout and stderr.
func init() {
	bound, _ := registry.Lookup("fmt")
	maps.Copy(bound.Values, map[string]reflect.Value{
		"Print":   reflect.ValueOf(func(a ...any) (int, error) { return fmt.Fprint(stdio.Ordered(os.Stdout), a...) }),
		"Println": reflect.ValueOf(func(a ...any) (int, error) { return fmt.Fprintln(stdio.Ordered(os.Stdout), a...) }),
		"Printf": reflect.ValueOf(func(format string, a ...any) (int, error) {
			return fmt.Fprintf(stdio.Ordered(os.Stdout), format, a...)
		}),
		"Fprint":   reflect.ValueOf(func(w io.Writer, a ...any) (int, error) { return fmt.Fprint(stdio.Ordered(w), a...) }),
		"Fprintln": reflect.ValueOf(func(w io.Writer, a ...any) (int, error) { return fmt.Fprintln(stdio.Ordered(w), a...) }),
		"Fprintf": reflect.ValueOf(func(w io.Writer, format string, a ...any) (int, error) {
			return fmt.Fprintf(stdio.Ordered(w), format, a...)
		}),
	})
}
