package progen

import "fmt"

// declareFunc declares a function with effects. It can call only those before it.
func (g *generator) declareFunc() {
	f := function{name: g.name(g.prefix + "F")}
	for range 1 + g.rng.IntN(3) {
		f.params = append(f.params, g.someType())
	}
	for range 1 + g.rng.IntN(2) {
		f.results = append(f.results, g.someType())
	}
	g.decls = append(g.decls, g.nested(func() string {
		declared := func(t *typ) string { return g.bind(t) + " " + t.name }
		params, results, opening := list(f.params, declared), list(f.results, func(t *typ) string { return t.name }), ""
		if g.chance(0.6) {
			start := g.values(f.results) // before any use, since a result might be nil
			results = list(f.results, declared)
			opening = fmt.Sprintf("%s = %s\ndefer func() { %s }()",
				list(g.vars[len(f.params):], func(v variable) string { return v.name }), start, g.assign())
		}
		g.results = f.results
		return fmt.Sprintf("func %s(%s) (%s) {\n%s\n%s\nreturn %s\n}", f.name, params, results, opening, g.stmts(1), g.values(f.results))
	}))
	g.funcs = append(g.funcs, f)
}

func (g *generator) call() string {
	if len(g.funcs) == 0 {
		return g.define()
	}
	f := pick(g, g.funcs...)
	args := g.values(f.params)
	names := list(f.results, g.bind)
	return fmt.Sprintf("%s := %s(%s); %s = %[1]s", names, f.name, args, list(f.results, func(*typ) string { return "_" }))
}

// deferring runs statements in a function of their own, with a deferred call
// whose argument is evaluated early.
func (g *generator) deferring(depth int) string {
	g.loops, g.results = nil, nil
	t := g.someType()
	early, body := g.loose(t, 2), g.stmts(depth)
	v := g.bind(t)
	format := pick(g, "func() {\n%s\n}()", "{\ndone := make(chan bool)\ngo func() {\ndefer close(done)\n%s\n}()\n<-done\n}")
	return fmt.Sprintf(format, fmt.Sprintf("defer func(%s %s) {\n%s\n%s\n}(%s)\n%s", v, t.name, g.print(v, t), g.stmts(depth), early, body))
}

// recovering runs a statement that may panic, and prints what it recovers.
func (g *generator) recovering(depth int) string {
	g.loops, g.results = nil, nil
	risk := fmt.Sprintf(pick(g,
		"fmt.Println(6 / at(%s, 3))",
		"fmt.Println([]int{1, 2}[at(%s, 5)-1])",
		"fmt.Println([]int{1, 2}[at(%s, 4):])",
		"fmt.Println(1 << (at(%s, 3) - 1))",
		"fmt.Println(*[]*int{nil, new(3)}[at(%s, 2)])",
		"fmt.Println([]any{1, 2.5}[at(%s, 2)].(int))",
		"[]map[int]int{nil, {}}[at(%s, 2)][0]++",
		"if n := %s; n%%2 == 0 { panic(n) }",
	), g.expr(intType, 2))
	return fmt.Sprintf("func() {\ndefer func() { fmt.Println(recover()) }()\n%s\n%s\n%s\n}()", g.stmts(depth), risk, g.stmts(depth))
}
