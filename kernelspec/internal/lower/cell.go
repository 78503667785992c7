package lower

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/gpnb/gpnotes/kernelspec/internal/machine"
	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

// Cell is a type-checked cell.
type Cell struct {
	Info *types.Info
	// Variables are the top-level variables that the cell declares, in order.
	Variables []Variable
	// Steps are what the cell does, in order.
	Steps []Step
	// Changed are the types that gain a method, or the signature of whose method changes.
	Changed []*types.Named
	// Unexamined are the calls whose last result, an error, stops the cell.
	Unexamined map[*ast.CallExpr]bool
}

// Variable is a top-level variable.
type Variable struct {
	New    *types.Var
	Shares *types.Var // an earlier variable of the same type whose memory it takes, or nil
}

// Step is one of [Define], [Run], [Initialize], [Call], [Show], [Exit] and [Notify].
type Step interface{ lower(*compiler) }

// Define declares a function or a method.
type Define struct {
	Func     *types.Func
	Syntax   *ast.FuncDecl
	Replaces *types.Func // one of the same signature whose callers call Func from now on, or nil
}

// Run executes a statement.
type Run struct{ ast.Stmt }

// Initialize sets package-level variables. Without a right side it zeroes one.
type Initialize struct{ *types.Initializer }

// Call calls a function that has no parameters.
type Call struct{ Func *types.Func }

// Show evaluates an expression and hands its first N values to Receive.
type Show struct {
	Expr    ast.Expr
	N       int
	Receive func([]any)
}

// Exit ends the cell and its goroutines, as returning from main ends a program.
type Exit struct{}

// Notify is called when the cell has come so far.
type Notify func()

// Lower returns the function that runs a cell. If it refuses the cell, the
// program is as it was.
func (p *Program) Lower(cell *Cell) (main *machine.Function, refusal *Refusal) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
			p.types.Commit()
		case *Refusal:
			refusal = problem
		default:
			refusal = &Refusal{p.latest, fmt.Sprintf("the kernel cannot run this code (%v); try writing it in simpler steps", problem)}
		}
		if refusal != nil {
			for i := len(p.undo) - 1; i >= 0; i-- {
				p.undo[i]()
			}
			p.types.Rollback()
		}
		p.queue, p.undo, p.depth = nil, nil, 0
	}()
	src := source{info: cell.Info, escaping: map[*types.Var]bool{}, unexamined: cell.Unexamined}
	c := p.newCompiler(src, &machine.Function{}, types.NewSignatureType(nil, nil, nil, nil, nil, false))
	for _, step := range cell.Steps {
		if define, ok := step.(Define); ok {
			c.register(define)
		}
	}
	p.types.Renew(cell.Changed)
	for _, v := range cell.Variables {
		p.latest = v.New.Pos()
		if p.globals[v.New] = p.globals[v.Shares]; p.globals[v.New] == nil {
			p.globals[v.New] = rtype.New(c.storable(v.New.Type()))
		}
		p.undo = append(p.undo, func() { delete(p.globals, v.New) })
	}
	for _, step := range cell.Steps {
		step.lower(c)
	}
	c.finish()
	for ; len(p.queue) > 0; p.queue = p.queue[1:] {
		p.queue[0]() // which may add more
	}
	return c.function, nil
}

// register makes a function known before any code that mentions it is lowered.
func (c *compiler) register(d Define) {
	before, existed := c.functions[d.Func]
	c.undo = append(c.undo, func() {
		if c.functions[d.Func] = before; !existed {
			delete(c.functions, d.Func)
		}
	})
	if c.functions[d.Func] = c.functions[d.Replaces]; c.functions[d.Func] == nil {
		c.functions[d.Func] = &declared{syntax: d.Syntax, source: c.source}
	}
}

func (d Define) lower(c *compiler) {
	f := c.functions[d.Func]
	if f.syntax != d.Syntax {
		before := *f
		c.undo = append(c.undo, func() { f.syntax, f.source = before.syntax, before.source })
		f.syntax, f.source = d.Syntax, c.source
		for _, known := range f.instances {
			replacement := c.enqueue(f, known.args)
			c.do(func(*frame) { known.Store(replacement) })
		}
	}
	if t := d.Func.Signature(); t.TypeParams() == nil && t.RecvTypeParams() == nil {
		c.instance(f, nil)
		return
	}
	for n := range ast.Preorder(d.Syntax.Body) {
		if name, ok := n.(*ast.Ident); ok {
			c.kept[c.info.Uses[name]] = true
		}
	}
}

func (r Run) lower(c *compiler) {
	c.findEscaping(r.Stmt)
	c.statements([]ast.Stmt{r.Stmt})
}

func (i Initialize) lower(c *compiler) {
	if i.Rhs == nil {
		c.clear(c.variable(i.Lhs[0]))
		return
	}
	defer c.begin(i.Rhs)()
	c.findEscaping(i.Rhs)
	targets := make([]value, len(i.Lhs))
	for k, v := range i.Lhs {
		if v.Name() != "_" {
			targets[k] = c.variable(v)
		}
	}
	c.assignAll(targets, c.exprs([]ast.Expr{i.Rhs}, len(targets)))
}

func (call Call) lower(c *compiler) {
	c.invoke(c.funcInstance(call.Func, call.Func.Signature(), nil), nil)
}

func (s Show) lower(c *compiler) {
	defer c.begin(s.Expr)()
	c.findEscaping(s.Expr)
	var shown []func(*frame) rtype.Interface
	for _, v := range c.allValues(s.Expr)[:s.N] {
		shown = append(shown, eval[rtype.Interface](c.convert(v, anyType)))
	}
	c.do(func(fr *frame) {
		values := make([]any, len(shown))
		for i, get := range shown {
			values[i] = latest(get(fr))
		}
		s.Receive(values)
	})
}

func (Exit) lower(c *compiler) { c.do(func(fr *frame) { fr.Thread.Abort(machine.Exit(0)) }) }

func (n Notify) lower(c *compiler) { c.do(func(*frame) { n() }) }
