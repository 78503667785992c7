package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec/bindings"
	"github.com/gpnb/gpnotes/kernelspec/internal/interp"
	"github.com/gpnb/gpnotes/kernelspec/internal/magic"
)

// Inspect returns the declaration and doc comment of the name at the cursor or,
// among a call's arguments, of the function called. It returns "" if there is none.
func (a *Assistant) Inspect(nb Notebook, code string, cursor int) string {
	code = magic.Blank(code)
	start, end := nameAround(code, cursor)
	head := code[:end]
	switch t := tailOf(code[:cursor]); {
	case t.inComment:
		return ""
	case t.stringAt >= 0:
		head = code[:t.stringAt] + placeholder
	case start == end && strings.HasSuffix(head, ")"): // just after a call
		head = strings.TrimSuffix(head, ")")
		if !strings.HasSuffix(head, "(") {
			head += ","
		}
		fallthrough
	case start == end:
		head += placeholder
	}
	s := a.siteAt(nb, head)
	subject, _ := s.at(0).(ast.Expr)
	if selector := s.selector(); selector != nil {
		subject = selector
	}
	obj := s.objectOf(subject)
	if call := s.call(); obj == nil && call != nil {
		subject = call.Fun
		obj = s.objectOf(subject)
	}
	if obj == nil {
		return ""
	}
	nb.Sources = append(slices.Clip(nb.Sources), code)
	paragraphs := []string{s.declaration(obj), s.doc(nb, obj, subject)}
	switch obj.(type) {
	case *types.Var:
		if columns := columnsOf(nb, obj.Name()); columns != nil && s.selector() == nil {
			paragraphs = append(paragraphs, "Columns: "+strings.Join(columns, ", "))
		}
		if named, ok := deref(obj.Type()).(*types.Named); ok {
			paragraphs = append(paragraphs, s.doc(nb, named.Obj(), nil), s.listMethods(obj.Type()))
		}
	case *types.TypeName:
		paragraphs = append(paragraphs, s.listMethods(obj.Type()))
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}

func (s *site) objectOf(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if obj := s.info.Uses[e]; obj != nil {
			return obj
		}
		// A name that is being declared was cut off from its type; an earlier cell may have it.
		for _, obj := range s.visible() {
			_, typeless := obj.(*types.PkgName)
			if obj.Name() == e.Name && (typeless || obj.Parent() == types.Universe || obj.Type() != types.Typ[types.Invalid]) {
				return obj
			}
		}
	case *ast.SelectorExpr:
		for _, member := range s.members(e.X) {
			if member.Name() == e.Sel.Name {
				return member
			}
		}
	case *ast.IndexExpr: // with type arguments
		return s.objectOf(e.X)
	}
	return nil
}

func (s *site) declaration(obj types.Object) string {
	text := types.ObjectString(obj, Qualifier(s.pkg))
	switch obj := obj.(type) {
	case *types.Builtin:
		return builtins[obj.Name()]
	case *types.Const:
		return text + " = " + obj.Val().String()
	case *types.TypeName:
		if record, ok := obj.Type().Underlying().(*types.Struct); ok {
			head, _, _ := strings.Cut(text, "struct{")
			text = head + "struct {"
			for field := range record.Fields() {
				if len(s.accessible([]types.Object{field})) > 0 {
					text += "\n    " + field.Name() + " " + types.TypeString(field.Type(), Qualifier(s.pkg))
				}
			}
			return strings.Replace(text+"\n}", "{\n}", "{ … }", 1)
		}
	}
	return text
}

func (s *site) listMethods(t types.Type) string {
	var names []string
	for _, method := range s.accessible(methods(t)) {
		names = append(names, method.Name())
	}
	if names == nil {
		return ""
	}
	return "Methods: " + strings.Join(names, ", ")
}

// doc returns the doc comment of obj, which the cell has called by the expression.
func (s *site) doc(nb Notebook, obj types.Object, by ast.Expr) string {
	if imported, ok := obj.(*types.PkgName); ok {
		return strings.TrimSpace(bindings.Doc(imported.Imported().Path(), ""))
	}
	if obj.Pkg() == nil {
		return ""
	}
	name := obj.Name()
	if owner, ok := s.owner(obj, by).(*types.Named); ok {
		name = owner.Obj().Name() + "." + name
	}
	if obj.Pkg().Path() != s.pkg.Path() {
		return strings.TrimSpace(bindings.Doc(obj.Pkg().Path(), name))
	}
	for _, source := range slices.Backward(nb.Sources) {
		if !strings.Contains(source, obj.Name()) {
			continue
		}
		syntax, _ := interp.Parse(token.NewFileSet(), "", source) // the cell being written may have errors
		for _, item := range syntax.Items {
			if slices.Contains(declaredBy(item), name) {
				return commentBefore(source[:syntax.Offset(item.Pos())])
			}
		}
	}
	return ""
}

// owner returns the type that declares a method or a field, or nil.
func (s *site) owner(obj types.Object, by ast.Expr) types.Type {
	if method, ok := obj.(*types.Func); ok && method.Signature().Recv() != nil {
		return deref(method.Signature().Recv().Type())
	}
	selector, ok := by.(*ast.SelectorExpr)
	if field, isVar := obj.(*types.Var); !ok || !isVar || !field.IsField() {
		return nil
	}
	t := s.info.TypeOf(selector.X)
	_, steps, _ := types.LookupFieldOrMethod(t, true, obj.Pkg(), obj.Name())
	for _, embedded := range steps[:max(len(steps)-1, 0)] {
		t = deref(t).Underlying().(*types.Struct).Field(embedded).Type()
	}
	return types.Unalias(deref(t))
}

// commentBefore returns the text of the // lines above the last line of code.
func commentBefore(code string) string {
	lines := strings.Split(code, "\n")
	var comment []string
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		text, ok := strings.CutPrefix(strings.TrimSpace(line), "//")
		if !ok {
			break
		}
		comment = append(comment, strings.TrimPrefix(text, " "))
	}
	slices.Reverse(comment)
	return strings.Join(comment, "\n")
}
