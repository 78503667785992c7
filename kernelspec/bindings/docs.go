package bindings

import (
	"compress/gzip"
	"encoding/json"

	"github.com/gpnb/gpnotes/kernelspec/bindings/registry"
)

// Doc returns the doc comment of name, which is "Name", "Type.Method",
// "Type.Field", or "" for the package itself. It is empty where there is none.
func Doc(path, name string) string {
	bound, ok := registry.Lookup(path)
	if !ok {
		return ""
	}
	file, err := bound.Data.Open(registry.DocsFile(path))
	if err != nil {
		return ""
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return ""
	}
	var docs map[string]string
	if json.NewDecoder(text).Decode(&docs) != nil {
		return ""
	}
	return docs[name]
}
