package book

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// highlight returns code as HTML, in colour if the language is known.
func highlight(code, language string) template.HTML {
	code = strings.TrimRight(code, "\n")
	lexer := lexers.Get(language)
	if lexer == nil {
		return escape(code)
	}
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, code)
	if err != nil {
		return escape(code)
	}
	var b strings.Builder
	for token := range tokens.Stdlib() {
		if class := tokenClass(token.Type); class != "" {
			fmt.Fprintf(&b, `<span class="%s">%s</span>`, class, escape(token.Value))
		} else {
			b.WriteString(string(escape(token.Value)))
		}
	}
	return template.HTML(b.String())
}

func tokenClass(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InCategory(chroma.Keyword):
		return "keyword"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber):
		return "number"
	case t == chroma.NameFunction || t == chroma.NameBuiltin:
		return "function"
	}
	return ""
}
