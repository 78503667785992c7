package book

import (
	"slices"
	"testing"
)

func TestFormulasAreFoundAsInJupyter(t *testing.T) {
	for source, want := range map[string][]string{
		"$a_1$ and $b_2$":                     {"a_1", "b_2"},
		"$$\na\n=\n- b\n$$":                   {"\na\n=\n- b\n"},
		"> $$a\n> > b$$\n\n$$a\n> b$$":        {"a\n > b", "a\n> b"},
		"| $|x|$ | y |":                       {"|x|"},
		`$f \text{if $x$} \$$`:                {`f \text{if $x$} \$`},
		`$\{$ and $\\[2pt]$`:                  {`\{`, `\\[2pt]`},
		`\\(a\\) \\[b\\]`:                     {"a", "b"},
		`\begin{align}a\\b\end{align}`:        {`\begin{align}a\\b\end{align}`},
		`$$\begin{cases}a\end{cases}$$`:       {`\begin{cases}a\end{cases}`},
		"`$ ls` and $a$ and ``$`$``":          {"a"},
		"```sh\n$ a\n\n$ b $\n```\n$c$":       {"c"},
		"```\r\n$a$\r\n```\r\n$c$":            {"c"},
		"````\n```\n$a$\n```\n````\n$b$":      {"b"},
		"~~~\n$a$\n~~~\n$b$":                  {"b"},
		"- item\n  ```\n  $a$\n  ```\n  $b$":  {"b"},
		"```$a$``` $b$":                       {"b"},
		"a stray ` then $a$":                  {"a"},
		`costs \$5, or \\$6`:                  nil,
		"costs $5\n\nor $6":                   nil,
		"```\nnever closed $a$\n\nstill $b$ ": nil,
	} {
		_, formulas := hideMath(source)
		var got []string
		for _, f := range formulas {
			got = append(got, f.tex)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
