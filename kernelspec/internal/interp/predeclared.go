package interp

import (
	"go/token"
	"go/types"
	"os"
	"strings"
	"sync"

	"github.com/gpnb/gpnotes/gpnb"
	"github.com/gpnb/gpnotes/kernelspec/internal/lower"
)

const displayPath = "github.com/gpnb/gpnotes/kernelspec/display"

var errorType = types.Universe.Lookup("error").Type()

// hideArguments lets a pasted program see that it was given no arguments.
var hideArguments = sync.OnceFunc(func() { os.Args = os.Args[:1] })

func (in *Interp) predeclare() {
	hideArguments()
	declare := func(name string, compiled any, param types.Type, results ...*types.Var) {
		params := types.NewTuple(types.NewParam(token.NoPos, in.pkg, "v", param))
		f := types.NewFunc(token.NoPos, in.pkg, name, types.NewSignatureType(nil, nil, nil, params, types.NewTuple(results...), false))
		in.names[name] = f
		in.program.Predeclare(f, compiled)
	}
	declare("Display", in.display, types.Universe.Lookup("any").Type(), types.NewParam(token.NoPos, in.pkg, "", errorType))
	for name, command := range in.host.Commands {
		declare(name, func(line string) {
			if err := command(line); err != nil {
				panic(lower.ReturnedError{Err: err})
			}
		}, types.Typ[types.String])
	}
	in.names["display"] = nil // imported when it is first needed, which shortens start-up
}

// lookup returns what a name has meant since the last cell, or nil.
func (in *Interp) lookup(name string) types.Object {
	if name == "display" && in.names[name] == nil {
		pkg, err := in.importer.Import(displayPath)
		if err != nil {
			panic(err)
		}
		in.names[name] = types.NewPkgName(token.NoPos, in.pkg, name, pkg)
	}
	return in.names[name]
}

func (in *Interp) importPackage(path string) (*types.Package, error) {
	switch path {
	case "unsafe":
		return types.Unsafe, nil
	case "display", "github.com/gopherdata/gophernotes":
		path = displayPath
	}
	return in.importer.Import(path)
}

func (in *Interp) display(v any) error {
	bundle, err := gpnb.Render(v)
	if err == nil {
		in.host.Display(bundle)
	}
	return err
}

// render returns the values of a cell's last expression as its result. Plain ones
// share a line. Otherwise all but the last are displayed first.
func (in *Interp) render(values []any) gpnb.Bundle {
	bundles, texts := make([]gpnb.Bundle, len(values)), []string(nil)
	for i, v := range values {
		var err error
		if bundles[i], err = gpnb.Render(v); err != nil {
			panic(lower.ReturnedError{Err: err})
		}
		if text, ok := bundles[i].Data["text/plain"].(string); ok && len(bundles[i].Data) == 1 {
			texts = append(texts, text)
		}
	}
	last := len(bundles) - 1
	if len(texts) == len(values) {
		bundles[last].Data["text/plain"] = strings.Join(texts, " ")
	} else {
		for _, bundle := range bundles[:last] {
			in.host.Display(bundle)
		}
	}
	return bundles[last]
}
