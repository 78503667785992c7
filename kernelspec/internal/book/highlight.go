package book

import (
	"fmt"
	"go/scanner"
	"go/token"
	"html/template"
	"strings"
)

// highlight returns code as HTML, in colour if it is Go.
func highlight(code, language string) template.HTML {
	code = strings.TrimRight(strings.ReplaceAll(code, "\r", ""), "\n") // the scanner drops carriage returns too
	if !strings.EqualFold(language, "go") && !strings.EqualFold(language, "golang") {
		return escape(code)
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(code), nil, scanner.ScanComments)
	var b strings.Builder
	written := 0
	for pos, tok, text := s.Scan(); tok != token.EOF; pos, tok, text = s.Scan() {
		start := file.Offset(pos)
		if class := tokenClass(tok, code[min(start+len(text), len(code)):]); class != "" {
			fmt.Fprintf(&b, `%s<span class="%s">%s</span>`, escape(code[written:start]), class, escape(text))
			written = start + len(text)
		}
	}
	return template.HTML(b.String()) + escape(code[written:])
}

// tokenClass returns the style of a token, given the code after it.
func tokenClass(tok token.Token, after string) string {
	switch {
	case tok == token.COMMENT:
		return "comment"
	case tok.IsKeyword():
		return "keyword"
	case tok == token.STRING || tok == token.CHAR:
		return "string"
	case tok == token.INT || tok == token.FLOAT || tok == token.IMAG:
		return "number"
	case tok == token.IDENT && strings.HasPrefix(after, "("):
		return "function"
	}
	return ""
}
