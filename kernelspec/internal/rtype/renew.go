package rtype

import (
	"go/types"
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
		if mentions(t, changed, map[*types.TypeName]bool{}) {
			b.retired = append(b.retired, retired{t, descriptor.(*Type)})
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

// mentions reports whether the descriptor of t refers to that of a target.
func mentions(t types.Type, targets []*types.Named, seen map[*types.TypeName]bool) bool {
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if slices.Contains(targets, t.Origin()) {
			return true
		}
		parts = slices.Collect(t.TypeArgs().Types())
		if obj := t.Obj(); obj.Pkg() != nil && obj.Pkg().Path() == CellPath && !seen[obj] {
			seen[obj] = true
			parts = append(parts, t.Origin().Underlying())
			for m := range t.Origin().Methods() {
				parts = append(parts, m.Type())
			}
		}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
	case *types.Interface:
		for m := range t.Methods() {
			parts = append(parts, m.Type())
		}
	}
	return slices.ContainsFunc(parts, func(part types.Type) bool { return mentions(part, targets, seen) })
}
