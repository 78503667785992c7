package magic

import (
	"fmt"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for cell, want := range map[string]string{
		"%help":                             "1 %help()",
		"  $ ls -l\r\n%cd  my dir \r\n":     "1 $(ls -l); 2 %cd(my dir)",
		"x := 1 // note\n$echo `\n$echo 'a": "2 $(echo `); 3 $(echo 'a)",
		"for {\n\t$ date\n}\n%who":          "2 $(date) nested; 4 %who()",
		"switch {\ncase true:\n$ date\n}":   "3 $(date) nested",
		"%time s := `\n%who`\n%who":         "1 %time(s := `); 3 %who()",
		"f(func() {\n$ date\n})":            "2 $(date) nested",
		"s := `\n$ rm x\n%reset\n`":         "",
		"/*\n$ rm x\n*/":                    "",
		"// $ rm x":                         "",
		`fmt.Printf("%d $x", 7 % 2)`:        "",
		"x := 7 +\n%reset":                  "",
		"f(7,\n$ rm x\n)":                   "",
		"x := 1; $ rm x":                    "",
		"s := `never closed\n$ rm x":        "",
		"x := []int{1,\n%reset\n}":          "",
		"/* a */ %reset":                    "",
		"x := 1 /* a\nb */\n%who":           "3 %who()",
		"x := 1 // 100%":                    "",
		"x := #\n$ rm x":                    "",
	} {
		var found []string
		for _, line := range Find(cell) {
			text := fmt.Sprintf("%d %s(%s)", line.Number, line.Name, line.Argument)
			if line.Nested {
				text += " nested"
			}
			found = append(found, text)
		}
		if got := strings.Join(found, "; "); got != want {
			t.Errorf("%q: got %q, want %q", cell, got, want)
		}
	}
}

func TestBlankKeepsPlaces(t *testing.T) {
	if got, want := Blank("$ é\n%time f()\nx"), "    \n      f()\nx"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
