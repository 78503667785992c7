package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

type cell struct {
	Type     string `json:"cell_type"`
	Source   string
	Metadata struct{ Tags []string }
	Outputs  []struct {
		Type string `json:"output_type"`
	}
}

// hasResult reports whether the kernel showed the value of the cell's last statement.
func (c cell) hasResult() bool {
	return len(c.Outputs) > 0 && c.Outputs[len(c.Outputs)-1].Type == "execute_result"
}

// lesson is a package in the making. Its cells are blocks of one function, each
// within the one before, so that a cell can declare a name again.
type lesson struct {
	imports      map[string]string // quoted paths, by name
	selected     map[string]bool   // the names that stand before a dot
	declarations strings.Builder   // what Go allows only outside a function
	body         strings.Builder
}

func convert(name, pkg string, cells []cell) (string, error) {
	l := &lesson{imports: map[string]string{}, selected: map[string]bool{}}
	depth := 0
	for i, c := range cells {
		if c.Type != "code" || slices.Contains(c.Metadata.Tags, "raises-exception") || slices.Contains(c.Metadata.Tags, "notebook-only") {
			continue
		}
		depth++
		fmt.Fprintf(&l.body, "{ beginCell(%d)\n", i+1)
		pieces := l.split(c.Source)
		for j, p := range pieces {
			position := fmt.Sprintf("//line %s-cell-%d:%d\n", name, i+1, p.line)
			if err := l.add(position, p.text, j == len(pieces)-1 && c.hasResult()); err != nil {
				return "", fmt.Errorf("%s, cell %d: %w", name, i+1, err)
			}
		}
	}
	var imports strings.Builder
	for _, name := range slices.Sorted(maps.Keys(l.imports)) {
		if l.selected[name] {
			fmt.Fprintf(&imports, "import %s %s\n", name, l.imports[name])
		}
	}
	return fmt.Sprintf("package %s\n%s%sfunc RunLesson(beginCell func(int), showResult func(...any)) {\n%s%s}\n",
		pkg, &imports, &l.declarations, &l.body, strings.Repeat("}", depth)), nil
}

// piece is one statement or declaration of a cell.
type piece struct {
	text string
	line int
}

// split cuts source at the semicolons, written or implied, that end a piece.
func (l *lesson) split(source string) (pieces []piece) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, []byte(source), nil, 0)
	var first, start, end, depth, previous = token.ILLEGAL, token.NoPos, 0, 0, ""
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		if start == token.NoPos {
			first, start = tok, pos
		}
		switch tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.PERIOD:
			l.selected[previous] = true
		case token.SEMICOLON:
			inHeader := literal == ";" && (first == token.FOR || first == token.IF || first == token.SWITCH)
			if depth == 0 && !inHeader {
				pieces = append(pieces, piece{source[file.Offset(start):end], file.Line(start)})
				start = token.NoPos
			}
		}
		previous, end = literal, file.Offset(pos)+len(cmp.Or(literal, tok.String()))
	}
	return pieces
}

var majorVersion = regexp.MustCompile(`/v[0-9]+$`)

// add puts one piece where Go wants it. shown marks the cell's result.
func (l *lesson) add(position, text string, shown bool) error {
	const header = "package p;"
	file, err := parser.ParseFile(token.NewFileSet(), "", header+text, 0)
	if err != nil || len(file.Decls) == 0 {
		return l.addStatement(position, text, shown)
	}
	at := func(pos token.Pos) int { return int(pos-file.FileStart) - len(header) }
	used := useVariables(text, file, at)
	for _, spec := range file.Imports {
		name := path.Base(majorVersion.ReplaceAllString(strings.Trim(spec.Path.Value, `"`), ""))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		l.imports[name] = spec.Path.Value
	}
	switch d := file.Decls[0].(type) {
	case *ast.FuncDecl:
		if d.Recv == nil && d.Type.TypeParams == nil {
			// As a variable, the function can use the variables of cells, and call itself.
			signature, body := used[at(d.Name.End()):at(d.Body.Pos())], used[at(d.Body.Pos()):]
			fmt.Fprintf(&l.body, "%svar %s func%s; %[2]s = func%[3]s%s\n_ = %[2]s\n", position, d.Name, signature, body)
			return nil
		}
	case *ast.GenDecl:
		if d.Tok == token.IMPORT {
			return nil
		} else if d.Tok != token.TYPE {
			return l.addStatement(position, text, false)
		}
	}
	fmt.Fprintf(&l.declarations, "%s%s\n", position, used)
	return nil
}

func (l *lesson) addStatement(position, text string, shown bool) error {
	const header = "func() {"
	if shown {
		text = "showResult(" + text + ")"
	}
	function, err := parser.ParseExpr(header + text + "}")
	if err != nil {
		return err
	}
	at := func(pos token.Pos) int { return int(pos-function.Pos()) - len(header) }
	fmt.Fprintf(&l.body, "%s%s\n", position, useVariables(text, function, at))
	return nil
}

// useVariables adds "; _ = x" after each statement that declares x, for a cell
// need not use its variables. at turns the tree's positions into the text's.
func useVariables(text string, tree ast.Node, at func(token.Pos) int) string {
	var statements []ast.Stmt
	for node := range ast.Preorder(tree) {
		switch n := node.(type) {
		case *ast.BlockStmt:
			statements = append(statements, n.List...)
		case *ast.CaseClause:
			statements = append(statements, n.Body...)
		case *ast.CommClause:
			statements = append(statements, n.Body...)
		}
	}
	slices.SortFunc(statements, func(a, b ast.Stmt) int { return cmp.Compare(b.End(), a.End()) })
	for _, statement := range statements {
		for _, name := range declared(statement) {
			if end := at(statement.End()); name.Name != "_" {
				text = text[:end] + "; _ = " + name.Name + text[end:]
			}
		}
	}
	return text
}

// declared returns the variables and constants that a statement declares.
func declared(statement ast.Stmt) (names []*ast.Ident) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		for _, left := range s.Lhs {
			if name, ok := left.(*ast.Ident); ok && s.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				names = append(names, values.Names...)
			}
		}
	}
	return names
}
