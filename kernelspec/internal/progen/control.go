package progen

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) ifElse(depth int) string {
	shadow := ""
	if v := pick(g, g.vars...); g.chance(0.3) {
		shadow = fmt.Sprintf("%s := %s; any(&%[1]s) != nil && ", v.name, g.expr(v.typ, 2))
	}
	return fmt.Sprintf("if %s%s {\n%s\n} else {\n%s\n}", shadow, g.expr(boolType, 2), g.stmts(depth), g.stmts(depth))
}

func (g *generator) loop(depth int) string {
	var header, first string
	switch over := g.someType(); {
	case over.kind == array || over.kind == slice:
		values := g.expr(over, 2)
		if over.kind == slice && g.chance(0.4) {
			values = "each(" + values + ")"
		}
		header, first = g.rangeOver(values, intType, over.elem)
	case over.kind == text:
		header, first = g.rangeOver(g.expr(over, 1), intType, runeType)
	case g.chance(0.4):
		header, first = g.rangeOver("at("+g.expr(intType, 1)+", 4)", intType)
	default: // the body may change every variable but n, so the loop ends
		start := g.expr(intType, 1)
		i := g.bind(intType)
		header = fmt.Sprintf("for n, %s := 0, %s; n < 3; n, %[1]s = n+1, %[1]s+2", i, start)
	}
	label := g.name("L")
	g.loops = append(slices.Clip(g.loops), label)
	body := fmt.Sprintf("%s {\n%s\n%s\n}", header, first, g.stmts(depth))
	if strings.Contains(body, " "+label+" ") {
		return label + ":\n" + body
	}
	return body
}

// rangeOver returns a loop's header, and a statement that uses its variables.
func (g *generator) rangeOver(values string, yields ...*typ) (header, use string) {
	yields = yields[:1+g.rng.IntN(len(yields))]
	names := list(yields, g.bind)
	return fmt.Sprintf("for %s := range %s", names, values), list(yields, func(*typ) string { return "_" }) + " = " + names
}

func (g *generator) jump() string {
	switch {
	case len(g.loops) > 0:
		return fmt.Sprintf("if %s { %s %s }", g.expr(boolType, 1), pick(g, "break", "continue"), pick(g, "", pick(g, g.loops...)))
	case g.results != nil:
		return fmt.Sprintf("if %s { return %s }", g.expr(boolType, 1), g.values(g.results))
	}
	return g.show()
}

func (g *generator) values(types []*typ) string {
	return list(types, func(t *typ) string { return g.loose(t, 2) })
}

func (g *generator) valueSwitch(depth int) string {
	tag, cases := "at("+g.expr(intType, 2)+", 5)", []string{"case 0", "case 1, 3", "default"}
	if g.chance(0.4) {
		tag, cases = "", []string{"case " + g.expr(boolType, 2), "case " + g.expr(boolType, 2), "default"}
	}
	g.rng.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	body := ""
	for i, c := range cases {
		body += c + ":\n" + g.stmts(depth) + "\n"
		if i < len(cases)-1 && g.chance(0.25) {
			body += "fallthrough\n"
		}
	}
	return "switch " + tag + " {\n" + body + "}"
}

func (g *generator) typeSwitch(depth int) string {
	t := g.typeWhere(func(t *typ) bool { return t != anyType })
	subject := "any(" + g.expr(pick(g, t, anyType, g.someType()), 2) + ")"
	otherwise := g.stmts(depth)
	v := g.bind(t)
	if g.chance(0.3) {
		return fmt.Sprintf("if %s, ok := %s.(%s); ok {\n%s\n%s\n}", v, subject, t.name, g.print(v, t), g.stmts(depth))
	}
	return fmt.Sprintf("switch %s := %s.(type) {\ncase %s:\n%s\n%s\ncase fmt.Stringer:\nfmt.Println(%[1]s.String())\ndefault:\n%[6]s\n}",
		v, subject, t.name, g.print(v, t), g.stmts(depth), otherwise)
}

func (g *generator) selecting(depth int) string {
	t := g.someType()
	ch := g.name("ch")
	prepare := fmt.Sprintf("%s := make(chan %s, 1)\nif %s { %[1]s <- %[4]s } else if %s { close(%[1]s) }",
		ch, t.name, g.expr(boolType, 1), g.loose(t, 2), g.expr(boolType, 1))
	otherwise := g.stmts(depth)
	v := g.bind(t)
	return fmt.Sprintf("{\n%s\nselect {\ncase %s, ok := <-%s:\nif !ok { fmt.Println(\"closed\"); break }\n%s\n%s\ndefault:\n%s\n}\n}",
		prepare, v, ch, g.print(v, t), g.stmts(depth), otherwise)
}
