package progen

import (
	"fmt"
	"strconv"
)

// operand is an expression that reads a variable or a part of one.
type operand struct {
	text        string
	typ         *typ
	assignable  bool
	addressable bool
}

// someOperand walks from a variable in scope into its parts.
func (g *generator) someOperand(depth int) operand {
	v := pick(g, g.vars...)
	o := operand{v.name, v.typ, true, true}
	for g.chance(0.7) {
		switch t := o.typ; {
		case t.kind == array:
			o.text, o.typ = fmt.Sprintf("%s[%s]", o.text, pick(g, "0", "1", "at("+g.expr(intType, depth-1)+", 2)")), t.elem
		case t.kind == slice:
			o = operand{fmt.Sprintf("%s[at(%s, len(%[1]s))]", o.text, g.expr(intType, depth-1)), t.elem, true, true}
		case t.kind == mapping:
			o = operand{fmt.Sprintf("%s[%s]", o.text, g.expr(t.key, depth-1)), t.elem, true, false}
		case t.kind == record:
			f := pick(g, t.fields...)
			o.text, o.typ = o.text+"."+f.name, f.typ
		case t.kind == pointer && t.elem.kind == record:
			f := pick(g, t.elem.fields...)
			o = operand{o.text + "." + f.name, f.typ, true, true}
		case t.kind == pointer:
			o = operand{"(*" + o.text + ")", t.elem, true, true}
		case t.kind == thunk && !g.noThunks:
			o = operand{o.text + "()", t.elem, false, false}
		}
	}
	return o
}

// find looks a few times for an operand that suits.
func (g *generator) find(depth int, suits func(operand) bool) (operand, bool) {
	for try := 0; try < 8 && len(g.vars) > 0 && depth >= -1; try++ {
		if o := g.someOperand(min(depth, 0)); suits(o) {
			return o, true
		}
	}
	return operand{}, false
}

// expr returns an expression of exactly type t that is not constant.
func (g *generator) expr(t *typ, depth int) string {
	if depth <= 0 || g.chance(0.3) {
		if o, ok := g.find(depth, func(o operand) bool { return o.typ == t }); ok {
			return o.text
		}
	}
	switch {
	case depth <= 0 && t.kind <= text:
		return fmt.Sprintf("(*ptr[%s](%s))", t.name, g.constant(t))
	case depth > 0 && g.chance(0.05):
		return fmt.Sprintf("either(%s, %s, %s)", g.expr(boolType, depth-1), g.expr(t, depth-1), g.expr(t, depth-1))
	case depth > 0 && g.chance(0.03):
		return fmt.Sprintf("(box[%s]{%s}).get()", t.name, g.loose(t, depth-1))
	case t.numeric():
		return g.number(t, depth-1)
	case t.kind == boolean:
		return g.condition(depth - 1)
	case t.kind == text:
		return g.words(depth - 1)
	}
	return g.compound(t, depth-1)
}

// loose returns an expression that is assignable to t, and may be constant.
func (g *generator) loose(t *typ, depth int) string {
	if t.kind <= text && (depth < 0 || g.chance(0.35)) {
		return g.constant(t)
	}
	return g.expr(t, depth)
}

// constant returns an untyped constant that t can hold. The small powers of two,
// zero and minus one are those that evaluators like to take short cuts with.
func (g *generator) constant(t *typ) string {
	switch {
	case t.kind == boolean:
		return pick(g, "true", "false")
	case t.kind == text:
		return strconv.Quote(pick(g, "", "a", "b", "go", "σ²", "x y"))
	case t.kind == float:
		return pick(g, "0", "1", "(-1)", "2", "0.5", "0.1", "(-2.75)", "3", "1e10", "(1/2)", "(1/3.0)", "1e-30")
	case t.unsigned || g.chance(0.7):
		return pick(g, "0", "1", "2", "3", "4", "7", "8", "100", "127", "'a'", "(1<<5)", "2.0")
	}
	return pick(g, "(-1)", "(-2)", "(-4)", "(-7)", "(-128)")
}

// operation returns an operator for t, and a right side that cannot make it panic.
func (g *generator) operation(t *typ, depth int) (op, right string) {
	if t.kind == float {
		if op = pick(g, "+", "-", "*", "/"); op == "/" {
			return op, pick(g, "3", "2", "(-1)", "0.1", g.expr(t, depth))
		}
		return op, g.loose(t, depth)
	}
	switch op = pick(g, "+", "-", "*", "/", "%", "&", "|", "^", "&^", "<<", ">>"); op {
	case "/", "%":
		return op, pick(g, "1", "2", "3", "8", "("+g.expr(t, depth)+" | 1)")
	case "<<", ">>":
		return op, pick(g, "0", "1", "7", "at("+g.expr(intType, depth)+", 70)")
	}
	return op, g.loose(t, depth)
}

func (g *generator) number(t *typ, depth int) string {
	switch g.rng.IntN(10) {
	case 0:
		from := g.typeWhere((*typ).numeric)
		if from.kind == float && t.kind == integer { // out of range, the result is the machine's choice
			return fmt.Sprintf("%s(int(tame(float64(%s))))", t.name, g.expr(from, depth))
		}
		return fmt.Sprintf("%s(%s)", t.name, g.expr(from, depth))
	case 1:
		if t.kind == integer && g.chance(0.5) {
			return "(^" + g.expr(t, depth) + ")"
		}
		return "(-" + g.expr(t, depth) + ")"
	case 2:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), g.expr(t, depth), g.loose(t, depth))
	case 3:
		return fmt.Sprintf("%s(%s %s %s)", t.name, g.constant(t), pick(g, "+", "-", "*"), g.expr(t, depth))
	case 4:
		switch from := g.someType(); {
		case from.scores || from.kind == scorer:
			return fmt.Sprintf("%s(%s.Score())", t.name, g.expr(from, depth))
		case from.kind == slice || from.kind == mapping || from.kind == text:
			return fmt.Sprintf("%s(len(%s))", t.name, g.expr(from, depth))
		}
	}
	left := g.expr(t, depth)
	op, right := g.operation(t, depth)
	if t.kind == float { // the conversion forbids a fused multiply-add
		return fmt.Sprintf("%s(%s %s %s)", t.name, left, op, right)
	}
	return fmt.Sprintf("(%s %s %s)", left, op, right)
}

func (g *generator) condition(depth int) string {
	if g.chance(0.25) {
		return fmt.Sprintf("(%s %s %s%s)", g.expr(boolType, depth), pick(g, "&&", "||"), pick(g, "", "!"), g.loose(boolType, depth))
	}
	t := g.typeWhere((*typ).comparable)
	op := pick(g, "==", "!=")
	if t.numeric() || t.kind == text {
		op = pick(g, op, "<", "<=", ">", ">=")
	}
	return fmt.Sprintf("(%s %s %s)", g.expr(t, depth), op, g.loose(t, depth))
}

func (g *generator) words(depth int) string {
	switch g.rng.IntN(4) {
	case 0:
		return "cut(fmt.Sprint(" + g.expr(g.typeWhere((*typ).printable), depth) + "))"
	case 1:
		return fmt.Sprintf("string([]%s(%s))", pick(g, "byte", "rune"), g.expr(stringType, depth))
	case 2:
		return "string(" + g.expr(runeType, depth) + ")"
	}
	return fmt.Sprintf("cut(%s + %s)", g.expr(stringType, depth), g.loose(stringType, depth))
}

func (g *generator) compound(t *typ, depth int) string {
	elem := func() string { return g.loose(t.elem, depth) }
	switch t.kind {
	case slice:
		if o, ok := g.find(depth, func(o operand) bool { return o.typ == t }); ok {
			return pick(g,
				fmt.Sprintf("%s[at(%s, len(%[1]s)):]", o.text, g.expr(intType, depth)),
				fmt.Sprintf("append(%s[:min(len(%[1]s), 4):min(len(%[1]s), 4)], %s)", o.text, elem()))
		}
		return fmt.Sprintf("(%s{%s, %s, %s})", t.name, elem(), elem(), elem())
	case array:
		return fmt.Sprintf(pick(g, "(%s{%s, %s})", "(%s{1: %s, 0: %s})"), t.name, elem(), elem())
	case mapping:
		return fmt.Sprintf("(%s{%s: %s})", t.name, g.loose(t.key, depth), elem())
	case record:
		keyed := g.chance(0.5)
		return "(" + t.name + "{" + list(t.fields, func(f variable) string {
			if keyed {
				return f.name + ": " + g.loose(f.typ, depth)
			}
			return g.loose(f.typ, depth)
		}) + "})"
	case pointer:
		if o, ok := g.find(depth, func(o operand) bool { return o.typ == t.elem && o.addressable }); ok {
			return "(&" + o.text + ")"
		}
		return pick(g, "new(", "ptr(") + g.expr(t.elem, depth) + ")"
	case thunk:
		return g.nested(func() string {
			g.noThunks = true
			return fmt.Sprintf("(%s { return %s })", t.name, elem())
		})
	case scorer:
		inner := g.typeWhere(func(t *typ) bool { return t.scores })
		if o, ok := g.find(depth, func(o operand) bool { return o.typ == inner && o.addressable }); ok {
			return fmt.Sprintf("%s(%s%s)", t.name, pick(g, "", "&"), o.text)
		}
		return fmt.Sprintf("%s(%s)", t.name, g.expr(inner, depth))
	}
	return "any(" + g.expr(g.typeWhere(func(t *typ) bool { return t.printable() && t != anyType }), depth) + ")"
}
