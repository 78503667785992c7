package assist

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec/bindings"
	"github.com/gpnb/gpnotes/kernelspec/internal/interp"
)

// placeholder stands for the name that is being typed.
const placeholder = "_typing_"

// maxOpenBrackets bounds the search for the end of a go or defer statement.
const maxOpenBrackets = 16

// tail is how some code ends.
type tail struct {
	closers   string // for the brackets that are open
	stringAt  int    // the opening quote of an unfinished string, or -1
	inComment bool
}

func tailOf(code string) tail {
	// The added letter becomes part of whatever is unfinished.
	source := code + "x"
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, []byte(source), nil, scanner.ScanComments)
	t := tail{stringAt: -1}
	for {
		pos, tok, text := s.Scan()
		switch tok {
		case token.EOF:
			return t
		case token.LPAREN:
			t.closers = ")" + t.closers
		case token.LBRACK:
			t.closers = "]" + t.closers
		case token.LBRACE:
			t.closers = "}" + t.closers
		case token.RPAREN, token.RBRACK, token.RBRACE:
			t.closers = t.closers[min(len(t.closers), 1):]
		}
		if tok != token.SEMICOLON {
			t.inComment, t.stringAt = tok == token.COMMENT, -1
			if tok == token.STRING && strings.HasSuffix(text, "x") {
				t.stringAt = file.Offset(pos)
			}
		}
	}
}

// site is a place in a cell, with the types of all that comes before it.
type site struct {
	pkg  *types.Package
	info *types.Info
	body *ast.FuncType // of the function that holds the cell's statements
	file *ast.File
	path []ast.Node // the nodes around the place, innermost first
}

// siteAt checks code that ends in a name or a string, and returns the place of that.
func (a *Assistant) siteAt(nb Notebook, code string) *site {
	s := &site{
		pkg:  types.NewPackage(nb.Package.Path(), nb.Package.Name()),
		body: &ast.FuncType{Params: &ast.FieldList{}},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Scopes: map[ast.Node]*types.Scope{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		},
	}
	var items []ast.Node
	closers := tailOf(code).closers
	// The parser drops go and defer without a call, which may belong after any of the brackets.
	items, s.path = parseUpTo(nb.Fset, code, closers)
	for i := 0; s.path == nil && i <= min(len(closers), maxOpenBrackets); i++ {
		items, s.path = parseUpTo(nb.Fset, code, closers[:i]+"()"+closers[i:])
	}
	s.file = s.asFile(items)
	a.inherit(nb, s)
	config := types.Config{
		Error:    func(error) {},
		Importer: importerFunc(func(path string) (*types.Package, error) { return a.load(nb, path) }),
	}
	_ = types.NewChecker(&config, nb.Fset, s.pkg, s.info).Files([]*ast.File{s.file}) // half-written code has errors
	return s
}

// parseUpTo parses code, continued by an ending that closes its brackets. The
// path is nil unless a name or a literal ends where code does.
func parseUpTo(fset *token.FileSet, code, ending string) (items, path []ast.Node) {
	syntax, _ := interp.Parse(fset, "", code+ending) // half-written code has errors
	for _, item := range syntax.Items {
		ast.PreorderStack(item, nil, func(n ast.Node, outer []ast.Node) bool {
			switch n.(type) {
			case *ast.Ident, *ast.BasicLit:
				if n.Pos().IsValid() && syntax.Offset(n.Pos())+int(n.End()-n.Pos()) == len(code) {
					path = append(slices.Clone(outer), n)
				}
			}
			return true
		})
	}
	slices.Reverse(path)
	return syntax.Items, path
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// asFile puts a cell's statements and variables in a function, after its other declarations.
func (s *site) asFile(items []ast.Node) *ast.File {
	file, body := &ast.File{Name: ast.NewIdent(s.pkg.Name())}, &ast.BlockStmt{}
	for _, item := range items {
		switch item := item.(type) {
		case ast.Stmt:
			body.List = append(body.List, item)
		case *ast.GenDecl:
			if item.Tok == token.VAR {
				body.List = append(body.List, &ast.DeclStmt{Decl: item})
			} else {
				file.Decls = append(file.Decls, item)
			}
		case *ast.FuncDecl:
			file.Decls = append(file.Decls, item)
		}
	}
	file.Decls = append(file.Decls, &ast.FuncDecl{Name: ast.NewIdent("_"), Type: s.body, Body: body})
	return file
}

// inherit declares the notebook's names that the cell does not declare anew, and
// the packages that it uses without having imported them yet.
func (a *Assistant) inherit(nb Notebook, s *site) {
	declared := map[string]bool{nb.Hidden: true}
	for _, decl := range s.file.Decls {
		for _, name := range declaredBy(decl) {
			declared[name] = true
		}
	}
	scope := s.pkg.Scope()
	for _, name := range nb.Package.Scope().Names() {
		obj := nb.Package.Scope().Lookup(name)
		if imported, ok := obj.(*types.PkgName); ok { // the checker accepts only its own package's
			obj = types.NewPkgName(token.NoPos, s.pkg, name, imported.Imported())
		}
		if !declared[name] {
			scope.Insert(obj)
		}
	}
	for n := range ast.Preorder(s.file) {
		selector, ok := n.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if x, ok := selector.X.(*ast.Ident); ok && !declared[x.Name] && scope.Lookup(x.Name) == nil {
			if paths := bindings.Named(x.Name); len(paths) > 0 {
				if pkg, err := a.load(nb, paths[len(paths)-1]); err == nil {
					scope.Insert(types.NewPkgName(token.NoPos, s.pkg, x.Name, pkg))
				}
			}
		}
	}
}

// declaredBy returns the names that a declaration or a statement declares, a
// method's as "Type.Method".
func declaredBy(item ast.Node) (names []string) {
	switch item := item.(type) {
	case *ast.FuncDecl:
		if item.Recv != nil && len(item.Recv.List) > 0 {
			receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(item.Recv.List[0].Type), "*"), "[")
			return []string{receiver + "." + item.Name.Name}
		}
		return []string{item.Name.Name}
	case *ast.GenDecl:
		for _, spec := range item.Specs {
			names = append(names, declaredBy(spec)...)
		}
	case *ast.TypeSpec:
		return []string{item.Name.Name}
	case *ast.ValueSpec:
		for _, name := range item.Names {
			names = append(names, name.Name)
		}
	case *ast.AssignStmt:
		for _, left := range item.Lhs {
			if item.Tok == token.DEFINE {
				names = append(names, types.ExprString(left))
			}
		}
	}
	return names
}

// at returns the node that is i steps out from the place, or nil.
func (s *site) at(i int) ast.Node {
	if i < len(s.path) {
		return s.path[i]
	}
	return nil
}

// selector returns the selector expression whose second part is at the place, or nil.
func (s *site) selector() *ast.SelectorExpr {
	if selector, ok := s.at(1).(*ast.SelectorExpr); ok && selector.Sel == s.at(0) {
		return selector
	}
	return nil
}

// call returns the innermost call that has the place among its arguments, or nil.
func (s *site) call() *ast.CallExpr {
	for i, n := range s.path {
		switch n := n.(type) {
		case *ast.CallExpr:
			if n.Fun != s.path[i-1] {
				return n
			}
		case *ast.FuncLit:
			return nil
		}
	}
	return nil
}

// scope returns the innermost scope at the place.
func (s *site) scope() *types.Scope {
	for _, n := range s.path {
		switch f := n.(type) {
		case *ast.FuncDecl:
			n = f.Type
		case *ast.FuncLit:
			n = f.Type
		}
		if scope := s.info.Scopes[n]; scope != nil {
			return scope
		}
	}
	return s.info.Scopes[s.body]
}

// recheck types an expression that the checker gave up on for a fault near it.
func (s *site) recheck(e ast.Expr) {
	if s.info.TypeOf(e) != nil {
		return
	}
	visible := types.NewPackage(s.pkg.Path(), s.pkg.Name())
	for _, obj := range s.visible() {
		if imported, ok := obj.(*types.PkgName); ok {
			obj = types.NewPkgName(token.NoPos, visible, obj.Name(), imported.Imported())
		}
		visible.Scope().Insert(obj)
	}
	_ = types.CheckExpr(token.NewFileSet(), visible, token.NoPos, e, s.info) // then its type stays unknown
}

// visible returns what can be named at the place, innermost first.
func (s *site) visible() (objects []types.Object) {
	for scope := s.scope(); scope != nil; scope = scope.Parent() {
		for _, name := range scope.Names() {
			objects = append(objects, scope.Lookup(name))
		}
	}
	return objects
}
