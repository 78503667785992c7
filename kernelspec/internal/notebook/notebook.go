// Package notebook reads, runs and writes Jupyter's .ipynb files.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Notebook is a document in version 4 of Jupyter's notebook format.
//
// Running a notebook changes only outputs, execution counts and the note of the
// kernel's language. [Notebook.Encode] writes all else back as it was read,
// whether or not this package knows of it.
type Notebook struct {
	Cells []*Cell
	// Language is the language that the notebook names, in lower case, or "".
	Language string
	// Book and Part are the titles of the book that the notebook belongs to and
	// of its part in it, from "book" and "part" under "gpnb" in its metadata.
	Book, Part string

	original object
}

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
)

// Cell is one cell of a notebook.
type Cell struct {
	Type     string `json:"cell_type"`
	Source   Text   `json:"source"`
	Metadata struct {
		Tags []string `json:"tags"`
		Alt  any      `json:"alt"` // if a string, it describes the cell's figure
	} `json:"metadata"`
	// Attachments are the pictures pasted into a Markdown cell, by name.
	Attachments map[string]Bundle `json:"attachments"`
	// Count says when a code cell was run, from 1, or is nil if it was not.
	Count   *int      `json:"execution_count"`
	Outputs []*Output `json:"outputs"`

	original object
}

// Tagged reports whether the cell carries tag.
func (c *Cell) Tagged(tag string) bool { return slices.Contains(c.Metadata.Tags, tag) }

// object is a JSON object with its numbers kept as they were spelt.
type object = map[string]any

// Parse reads a notebook from the contents of its file.
func Parse(data []byte) (*Notebook, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF")) // left by some editors on Windows
	var known struct {
		Version  int     `json:"nbformat"`
		Cells    []*Cell `json:"cells"`
		Metadata struct {
			Kernelspec   struct{ Language string }
			LanguageInfo struct{ Name string } `json:"language_info"`
			Gpnb         struct{ Book, Part string }
		} `json:"metadata"`
	}
	if err := decode(data, &known); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the whole file"), wrong.Value)
		} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the file is empty or cut short")
		}
		return nil, fmt.Errorf("not a Jupyter notebook: %w", err)
	}
	switch {
	case known.Version != 0 && known.Version != 4:
		return nil, fmt.Errorf("the notebook is in format %d; save it from JupyterLab to get format 4", known.Version)
	case known.Version == 0 || known.Cells == nil:
		return nil, errors.New(`not a Jupyter notebook: it needs "nbformat" and "cells"`)
	}
	nb := &Notebook{
		Cells:    known.Cells,
		Language: strings.ToLower(cmp.Or(known.Metadata.Kernelspec.Language, known.Metadata.LanguageInfo.Name)),
		Book:     known.Metadata.Gpnb.Book,
		Part:     known.Metadata.Gpnb.Part,
	}
	if err := decode(data, &nb.original); err != nil {
		return nil, err
	}
	originals, _ := nb.original["cells"].([]any)
	for i, c := range nb.Cells {
		if c == nil || len(originals) != len(nb.Cells) || slices.Contains(c.Outputs, nil) {
			return nil, fmt.Errorf("not a Jupyter notebook: cell %d is damaged", i+1)
		}
		c.original, _ = originals[i].(object)
	}
	return nb, nil
}

// Encode returns the contents of the notebook's file. The layout is Jupyter's
// own, so that saving from either program makes a small difference.
func (nb *Notebook) Encode() ([]byte, error) {
	cells := make([]object, len(nb.Cells))
	for i, c := range nb.Cells {
		cells[i] = maps.Clone(c.original)
		if c.Type == Code {
			cells[i]["execution_count"] = c.Count
			cells[i]["outputs"] = append([]*Output{}, c.Outputs...) // [] and never null
		}
	}
	whole := maps.Clone(nb.original)
	whole["cells"] = cells
	return encode(whole)
}

// setMetadata sets one entry of the notebook's metadata.
func (nb *Notebook) setMetadata(key string, value any) error {
	metadata, ok := nb.original["metadata"].(object)
	if !ok {
		metadata = object{}
		nb.original["metadata"] = metadata
	}
	var sorted any
	if err := convert(value, &sorted); err != nil {
		return err
	}
	metadata[key] = sorted
	return nil
}

func decode(data []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if err := d.Decode(into); err != nil {
		return err
	}
	if d.More() {
		return errors.New("there is text after its end")
	}
	return nil
}

func encode(value any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", " ")
	err := e.Encode(value)
	return b.Bytes(), err
}

// convert gives into the value that from would have after a trip through JSON.
func convert(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return decode(data, into)
}
