package progen

import (
	"fmt"
	"strings"
)

func (g *generator) stmt(depth int) string {
	if depth > 0 && g.chance(0.45) {
		write := pick(g, g.ifElse, g.loop, g.loop, g.valueSwitch, g.typeSwitch, g.deferring, g.recovering, g.selecting)
		return g.nested(func() string { return write(depth - 1) })
	}
	return pick(g, g.define, g.assign, g.assign, g.update, g.update, g.swap, g.call, g.bump, g.builtin, g.jump, g.show, g.show)()
}

func (g *generator) stmts(depth int) string {
	return g.nested(func() string {
		var lines []string
		for range 1 + g.rng.IntN(3) {
			lines = append(lines, g.stmt(depth))
		}
		return strings.Join(lines, "\n")
	})
}

func (g *generator) define() string {
	t := g.someType()
	if g.chance(0.3) {
		value := g.loose(t, 2)
		return fmt.Sprintf("var %s %s = %s; _ = %[1]s", g.bind(t), t.name, value)
	}
	value := g.expr(t, 2)
	return fmt.Sprintf("%s := %s; _ = %[1]s", g.bind(t), value)
}

func (g *generator) target(suits func(*typ) bool) (operand, bool) {
	return g.find(1, func(o operand) bool { return o.assignable && suits(o.typ) })
}

func (g *generator) assign() string {
	if o, ok := g.target(func(*typ) bool { return true }); ok {
		return o.text + " = " + g.loose(o.typ, 3)
	}
	return "{}"
}

func (g *generator) update() string {
	o, ok := g.target((*typ).numeric)
	if !ok {
		return g.define()
	}
	if g.chance(0.2) {
		return o.text + pick(g, "++", "--")
	}
	op, right := g.operation(o.typ, 2)
	if o.typ.kind == float && op == "*" { // this product could be fused with a later sum
		return fmt.Sprintf("%s = %s(%[1]s * %[3]s)", o.text, o.typ.name, right)
	}
	return fmt.Sprintf("%s %s= %s", o.text, op, right)
}

func (g *generator) swap() string {
	if a, ok := g.target(func(*typ) bool { return true }); ok {
		if b, ok := g.target(func(t *typ) bool { return t == a.typ }); ok {
			return fmt.Sprintf("%s, %s = %[2]s, %s", a.text, b.text, pick(g, a.text, g.loose(a.typ, 2)))
		}
	}
	return g.define()
}

func (g *generator) bump() string {
	o, ok := g.find(1, func(o operand) bool { return o.typ.scores && o.addressable })
	if !ok {
		return g.define()
	}
	by := g.loose(intType, 2)
	return fmt.Sprintf(pick(g,
		"%[1]s.Bump(%[3]s)",
		"(*%[2]s).Bump(&%[1]s, %[3]s)",
		"{ score, bump := %[1]s.Score, %[1]s.Bump; bump(%[3]s); fmt.Println(score()) }",
	), o.text, o.typ.name, by)
}

func (g *generator) builtin() string {
	o, ok := g.find(1, func(o operand) bool { return o.typ.kind == slice || o.typ.kind == mapping })
	switch {
	case !ok:
		return g.define()
	case o.typ.kind == slice:
		return fmt.Sprintf(pick(g, "_ = copy(%s, %s)", "_ = append(%s[:0], %s[0])"), o.text, g.expr(o.typ, 2))
	}
	return fmt.Sprintf(pick(g, "delete(%s, %s)", "if v, ok := %s[%s]; ok { fmt.Println(v) }"), o.text, g.loose(o.typ.key, 1))
}

func (g *generator) show() string {
	t := g.someType()
	return g.print(g.expr(t, 3), t)
}

// print shows as much of a value as has no address in it.
func (g *generator) print(value string, t *typ) string {
	switch {
	case t.printable():
		return fmt.Sprintf(`fmt.Printf("%s\n", %s)`, pick(g, "%v", "%v", "%+v", "%T %[1]v", "%#v"), value)
	case t.kind == pointer:
		return g.print("(*"+value+")", t.elem)
	case t.kind == thunk:
		return g.print(value+"()", t.elem)
	case t.kind == scorer:
		return "fmt.Println(" + value + ".Score())"
	case t.kind == record:
		f := pick(g, t.fields...)
		return g.print(value+"."+f.name, f.typ)
	}
	return g.print(value+"[0]", t.elem)
}
