package notebook

import (
	"strings"
	"testing"
)

func TestEncodeGivesJupytersOwnBytes(t *testing.T) {
	f, err := Read("testdata/written-by-nbformat.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := f.Encode(); err != nil || string(got) != string(f.Contents) {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestParseNamesTheTrouble(t *testing.T) {
	for contents, want := range map[string]string{
		"":                                  "empty",
		"x,y\n1,2\n":                        "not a Jupyter notebook",
		"{\n\"cells\": [\n<<<<<<< HEAD\n":   "line 3",
		`{"nbformat": 4, "cells": [{`:       "cut short",
		`{"nbformat": 3, "worksheets": []}`: "format 3",
		`{"name": "package.json"}`:          `"cells"`,
		`{"nbformat": 4, "cells": [null]}`:  "cell 1",
		`[]`:                                "the whole file cannot be a JSON array",
		`{"nbformat": 4, "cells": []} {}`:   "after its end",
	} {
		if _, err := Parse([]byte(contents)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q in it", contents, err, want)
		}
	}
}

func TestParseAcceptsByteOrderMarkAndUnsplitSource(t *testing.T) {
	nb, err := Parse([]byte("\uFEFF{\r\n" + `"nbformat": 4, "cells": [{"cell_type": "code", "source": "a\nb"}]}`))
	if err != nil || nb.Cells[0].Source != "a\nb" {
		t.Errorf("got %v, %v", nb, err)
	}
}
