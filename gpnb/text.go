package gpnb

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Limits on a value's text. A browser stalls on megabytes, and nobody reads them.
const (
	maxTextBytes = 100_000
	maxElements  = 200 // a longer slice or map shows only its ends
	endElements  = 10
	maxDepth     = 20 // also ends a slice or map that contains itself
)

// plainText is fmt.Sprint(v) with the middle of long slices, maps and strings
// left out and their size stated.
func plainText(v any) string {
	var w textWriter
	w.value(reflect.ValueOf(v), 0)
	text := w.String()
	if len(text) > maxTextBytes {
		return strings.ToValidUTF8(text[:maxTextBytes], "") + "… (the rest is not shown)"
	}
	return text
}

type textWriter struct{ strings.Builder }

func (w *textWriter) value(v reflect.Value, depth int) {
	switch {
	case w.Len() > maxTextBytes:
	case !v.IsValid():
		w.WriteString("<nil>")
	case depth > maxDepth:
		w.WriteString("…")
	case printsItself(v):
		fmt.Fprint(w, v)
	default:
		w.parts(v, depth)
	}
}

func printsItself(v reflect.Value) bool {
	if !v.CanInterface() {
		return false
	}
	switch v.Interface().(type) {
	case fmt.Formatter, fmt.Stringer, error:
		return true
	}
	return false
}

func (w *textWriter) parts(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Interface:
		w.value(v.Elem(), depth)
	case reflect.Slice, reflect.Array:
		w.list("[", "]", v.Len(), func(i int) { w.value(v.Index(i), depth+1) })
	case reflect.Struct:
		w.list("{", "}", v.NumField(), func(i int) { w.value(v.Field(i), depth+1) })
	case reflect.Map:
		entries := sortedEntries(v)
		w.list("map[", "]", len(entries), func(i int) {
			w.value(entries[i][0], depth+1)
			w.WriteByte(':')
			w.value(entries[i][1], depth+1)
		})
	case reflect.Pointer:
		composite := []reflect.Kind{reflect.Struct, reflect.Slice, reflect.Array, reflect.Map}
		switch {
		case v.IsNil():
			w.WriteString("<nil>")
		case depth == 0 && slices.Contains(composite, v.Elem().Kind()):
			w.WriteByte('&')
			w.value(v.Elem(), depth+1)
		default:
			fmt.Fprintf(w, "%#x", v.Pointer())
		}
	default:
		fmt.Fprint(w, v)
	}
}

func (w *textWriter) list(opening, closing string, n int, element func(i int)) {
	w.WriteString(opening)
	for i := 0; i < n; i++ {
		if i > 0 {
			w.WriteByte(' ')
		}
		if n > maxElements && i == endElements {
			w.WriteString("… ")
			i = n - endElements
		}
		element(i)
	}
	w.WriteString(closing)
	if n > maxElements {
		fmt.Fprintf(w, " (%d elements)", n)
	}
}

// sortedEntries returns the keys and values of a map, in the order of the keys.
func sortedEntries(m reflect.Value) [][2]reflect.Value {
	entries := make([][2]reflect.Value, 0, m.Len())
	for key, value := range m.Seq2() {
		entries = append(entries, [2]reflect.Value{key, value})
	}
	slices.SortFunc(entries, func(x, y [2]reflect.Value) int {
		switch a, b := x[0], y[0]; {
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		case a.CanFloat():
			return cmp.Compare(a.Float(), b.Float())
		case a.Kind() == reflect.String:
			return cmp.Compare(a.String(), b.String())
		default:
			return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
		}
	})
	return entries
}
