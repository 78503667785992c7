package progen

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	integer kind = iota
	float
	boolean
	text
	array
	slice   // never empty
	mapping // never nil
	record
	pointer // never nil
	thunk   // func() elem, never nil
	scorer  // an interface with Score() int, never nil
	anything
)

type typ struct {
	name      string
	kind      kind
	unsigned  bool
	key, elem *typ
	fields    []variable
	scores    bool // has the methods Score() int and, on its pointer, Bump(int)
}

var (
	intType    = &typ{name: "int", kind: integer}
	floatType  = &typ{name: "float64", kind: float}
	boolType   = &typ{name: "bool", kind: boolean}
	stringType = &typ{name: "string", kind: text}
	runeType   = &typ{name: "rune", kind: integer}
	anyType    = &typ{name: "any", kind: anything}
	rareTypes  = []*typ{
		{name: "int8", kind: integer}, {name: "int16", kind: integer}, {name: "int64", kind: integer},
		{name: "uint8", kind: integer, unsigned: true}, {name: "uint16", kind: integer, unsigned: true},
		{name: "uint32", kind: integer, unsigned: true}, {name: "uint64", kind: integer, unsigned: true},
		{name: "uint", kind: integer, unsigned: true}, {name: "float32", kind: float},
	}
)

func (t *typ) numeric() bool { return t.kind == integer || t.kind == float }

// holds reports whether a value of t has a part of one of the kinds.
func (t *typ) holds(kinds ...kind) bool {
	return slices.Contains(kinds, t.kind) || t.elem != nil && t.elem.holds(kinds...) ||
		slices.ContainsFunc(t.fields, func(f variable) bool { return f.typ.holds(kinds...) })
}

// printable reports whether fmt shows t without an address.
func (t *typ) printable() bool { return !t.holds(pointer, thunk, scorer) }

func (t *typ) comparable() bool { return !t.holds(slice, mapping, thunk, scorer, anything) }

func (g *generator) someType() *typ { return pick(g, g.types...) }

func (g *generator) typeWhere(ok func(*typ) bool) *typ {
	for {
		if t := g.someType(); ok(t) {
			return t
		}
	}
}

func (g *generator) declareTypes() {
	first := g.rng.IntN(len(rareTypes))
	g.types = []*typ{intType, floatType, boolType, stringType, runeType, rareTypes[first], rareTypes[(first+4)%len(rareTypes)]}
	g.addType(g.declareNamed(g.typeWhere((*typ).numeric)))
	for range 7 {
		g.addType(g.composite())
	}
	g.addType(g.declareRecord())
	face := &typ{name: g.name(g.prefix + "I"), kind: scorer}
	g.declare("type %s interface{ Score() int }", face.name)
	g.types = append(g.types, face, anyType)
}

func (g *generator) addType(t *typ) {
	if !slices.ContainsFunc(g.types, func(u *typ) bool { return u.name == t.name }) {
		g.types = append(g.types, t)
	}
}

func (g *generator) composite() *typ {
	elem := g.someType()
	switch pick(g, array, slice, slice, mapping, record, pointer, thunk) {
	case array:
		return &typ{name: "[2]" + elem.name, kind: array, elem: elem}
	case slice:
		return &typ{name: "[]" + elem.name, kind: slice, elem: elem}
	case mapping:
		key := pick(g, intType, stringType)
		elem = g.typeWhere(func(t *typ) bool { return t.kind <= text }) // a missing key gives the zero value
		return &typ{name: "map[" + key.name + "]" + elem.name, kind: mapping, key: key, elem: elem}
	case pointer:
		return &typ{name: "*" + elem.name, kind: pointer, elem: elem}
	case thunk:
		return &typ{name: "func() " + elem.name, kind: thunk, elem: elem}
	default:
		return g.declareRecord()
	}
}

func (g *generator) declareNamed(under *typ) *typ {
	t := *under
	t.name = g.name(g.prefix + "N")
	g.declare("type %s %s", t.name, under.name)
	if g.chance(0.5) {
		g.declare(`func (n %s) String() string { return fmt.Sprint("<", %s(n), ">") }`, t.name, under.name)
	}
	g.declareMethods(&t)
	return &t
}

func (g *generator) declareRecord() *typ {
	t := &typ{name: g.name(g.prefix + "S"), kind: record}
	var lines []string
	if inner := g.someType(); inner.scores {
		t.fields, t.scores = []variable{{inner.name, inner}}, true // promoted, unless declared again below
		lines = append(lines, inner.name)
	}
	for range 1 + g.rng.IntN(3) {
		f := variable{g.name(pick(g, "F", "f")), g.someType()}
		t.fields, lines = append(t.fields, f), append(lines, f.name+" "+f.typ.name)
	}
	g.declare("type %s struct { %s }", t.name, strings.Join(lines, "; "))
	if !t.scores || g.chance(0.3) {
		g.declareMethods(t)
	}
	return t
}

func (g *generator) declareMethods(t *typ) {
	t.scores = false // so that the bodies do not call themselves
	score := g.nested(func() string {
		g.noThunks = true
		return fmt.Sprintf("func (%s %s) Score() int { %s; return %s }", g.bind(t), t.name, g.assignOwn(t), g.expr(intType, 2))
	})
	bump := g.nested(func() string {
		g.vars = []variable{{"(*r)", t}, {"by", intType}}
		return fmt.Sprintf("func (r *%s) Bump(by int) { %s }", t.name, g.assign())
	})
	g.decls, t.scores = append(g.decls, score, bump), true
}

// assignOwn changes the receiver in scope, which the caller must not see.
func (g *generator) assignOwn(t *typ) string { return g.vars[0].name + " = " + g.expr(t, 2) }
