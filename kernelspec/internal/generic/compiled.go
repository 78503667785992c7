package generic

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// Compiled returns the compiled instance of a generic function that has the
// given signature, if there is one.
func Compiled(stdPath, name string, signature reflect.Type) (reflect.Value, bool) {
	f, ok := compiled()[instance{stdPath, name, signature}]
	return f, ok
}

type instance struct {
	path, name string
	signature  reflect.Type
}

type instances map[instance]reflect.Value

var compiled = sync.OnceValue(func() instances {
	all := instances{}
	addInstances[int](all)
	addInstances[float64](all)
	addInstances[string](all)
	return all
})

// addInstances adds the functions that loop over many values of type E.
func addInstances[E cmp.Ordered](all instances) {
	for path, funcs := range map[string]map[string]any{
		"cmp": {"Compare": cmp.Compare[E], "Less": cmp.Less[E]},
		"maps": {
			"Clone": maps.Clone[map[string]E],
			"Copy":  maps.Copy[map[string]E, map[string]E],
			"Equal": maps.Equal[map[string]E, map[string]E],
		},
		"slices": {
			"BinarySearch":   slices.BinarySearch[[]E],
			"Clone":          slices.Clone[[]E],
			"Compact":        slices.Compact[[]E],
			"Compare":        slices.Compare[[]E],
			"Concat":         slices.Concat[[]E],
			"Contains":       slices.Contains[[]E],
			"Delete":         slices.Delete[[]E],
			"Equal":          slices.Equal[[]E],
			"Index":          slices.Index[[]E],
			"Insert":         slices.Insert[[]E],
			"IsSorted":       slices.IsSorted[[]E],
			"Max":            slices.Max[[]E],
			"Min":            slices.Min[[]E],
			"Reverse":        slices.Reverse[[]E],
			"Sort":           slices.Sort[[]E],
			"SortFunc":       slices.SortFunc[[]E],
			"SortStableFunc": slices.SortStableFunc[[]E],
		},
	} {
		for name, f := range funcs {
			all[instance{path, name, reflect.TypeOf(f)}] = reflect.ValueOf(f)
		}
	}
}
