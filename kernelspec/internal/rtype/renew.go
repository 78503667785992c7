package rtype

import (
	"go/types"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

// A later cell may give a type another method. Its descriptor cannot change,
// because the runtime remembers which interfaces a type does not implement. So
// the type, and every type made of it, gets a new descriptor of the same layout,
// and code that holds the old one finds its way with [Type.Latest].
var (
	successors sync.Map // from *Type to *Type
	renewed    atomic.Bool
)

type retired struct {
	typ        types.Type
	descriptor *Type
}

// Renewed reports whether any descriptor has ever been replaced.
func Renewed() bool { return renewed.Load() }

// Latest returns the descriptor that has replaced t, or t.
func (t *Type) Latest() *Type {
	if !renewed.Load() {
		return t
	}
	return t.follow()
}

func (t *Type) follow() *Type {
	for {
		next, ok := successors.Load(t)
		if !ok {
			return t
		}
		t = next.(*Type)
	}
}

// Renew gives new descriptors to the types whose methods have changed, and to
// all that mention them. It must come before any call of [Builder.Of] for a cell.
func (b *Builder) Renew(changed []*types.Named) {
	if len(changed) == 0 {
		return
	}
	b.known.Iterate(func(t types.Type, descriptor any) {
		for named := range Mentioned(t) {
			if slices.Contains(changed, named.Origin()) {
				b.retired = append(b.retired, retired{t, descriptor.(*Type)})
				break
			}
		}
	})
	for _, r := range b.retired {
		b.known.Delete(r.typ)
	}
	for _, r := range b.retired {
		b.Of(r.typ)
	}
}

// Commit keeps the descriptors made since the last call of it.
func (b *Builder) Commit() {
	for _, r := range b.retired {
		if next := b.Of(r.typ); next != r.descriptor {
			successors.Store(r.descriptor, next)
			renewed.Store(true)
		}
	}
	b.added, b.retired = nil, nil
}

// Rollback forgets the descriptors made since the last [Builder.Commit].
func (b *Builder) Rollback() {
	for _, t := range b.added {
		b.known.Delete(t)
	}
	for _, r := range b.retired {
		b.known.Set(r.typ, r.descriptor)
	}
	b.added, b.retired = nil, nil
}

// Mentioned yields the named types that the descriptor of t refers to, at any depth.
func Mentioned(t types.Type) iter.Seq[*types.Named] {
	return func(yield func(*types.Named) bool) {
		seen := map[*types.TypeName]bool{}
		for queue := []types.Type{t}; len(queue) > 0; queue = queue[1:] {
			named, ok := types.Unalias(queue[0]).(*types.Named)
			if !ok {
				queue = append(queue, parts(queue[0])...)
				continue
			}
			if !yield(named) {
				return
			}
			queue = slices.AppendSeq(queue, named.TypeArgs().Types())
			if obj := named.Obj(); obj.Pkg() != nil && obj.Pkg().Path() == CellPath && !seen[obj] {
				seen[obj] = true
				queue = append(queue, named.Origin().Underlying())
				for m := range named.Origin().Methods() {
					queue = append(queue, m.Type())
				}
			}
		}
	}
}

// parts returns the types that an unnamed type is made of.
func parts(t types.Type) (list []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		return []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			list = append(list, v.Type())
		}
	case *types.Struct:
		for f := range t.Fields() {
			list = append(list, f.Type())
		}
	case *types.Interface:
		for m := range t.Methods() {
			list = append(list, m.Type())
		}
	}
	return list
}

// Reinstantiate returns t with none of its methods expanded. An instance does not
// notice when its generic type gains a method.
func Reinstantiate(t *types.Named) *types.Named {
	if t.TypeArgs().Len() == 0 {
		return t
	}
	fresh, _ := types.Instantiate(nil, t.Origin(), slices.Collect(t.TypeArgs().Types()), false) // fails only when validating
	return fresh.(*types.Named)
}
