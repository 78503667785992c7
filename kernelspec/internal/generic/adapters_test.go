package generic

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	ourcmp "github.com/gpnb/gpnotes/kernelspec/internal/generic/cmp"
	ourerrors "github.com/gpnb/gpnotes/kernelspec/internal/generic/errors"
	ouriter "github.com/gpnb/gpnotes/kernelspec/internal/generic/iter"
	ourmaps "github.com/gpnb/gpnotes/kernelspec/internal/generic/maps"
	ourslices "github.com/gpnb/gpnotes/kernelspec/internal/generic/slices"
	oursync "github.com/gpnb/gpnotes/kernelspec/internal/generic/sync"
)

type (
	s = []float64
	m = map[int]float64
	e = float64
)

// pairs holds each adapter before the function it stands in for.
var pairs = [][2]any{
	{ourcmp.Compare[e], cmp.Compare[e]}, {ourcmp.Less[e], cmp.Less[e]}, {ourcmp.Or[e], cmp.Or[e]},

	{ourmaps.Clone[m], maps.Clone[m]}, {ourmaps.Copy[m, m], maps.Copy[m, m]}, {ourmaps.Equal[m, m], maps.Equal[m, m]},
	{ourmaps.Collect[int, e], maps.Collect[int, e]}, {ourmaps.DeleteFunc[m], maps.DeleteFunc[m]},

	{ourslices.All[s], slices.All[s]}, {ourslices.Backward[s], slices.Backward[s]}, {ourslices.Values[s], slices.Values[s]},
	{ourslices.Chunk[s], slices.Chunk[s]}, {ourslices.AppendSeq[s], slices.AppendSeq[s]}, {ourslices.Collect[e], slices.Collect[e]},
	{ourslices.Sorted[e], slices.Sorted[e]}, {ourslices.SortedFunc[e], slices.SortedFunc[e]},
	{ourslices.SortedStableFunc[e], slices.SortedStableFunc[e]},
	{ourslices.Index[s], slices.Index[s]}, {ourslices.IndexFunc[s], slices.IndexFunc[s]},
	{ourslices.Contains[s], slices.Contains[s]}, {ourslices.ContainsFunc[s], slices.ContainsFunc[s]},
	{ourslices.Compare[s], slices.Compare[s]}, {ourslices.CompareFunc[s, s], slices.CompareFunc[s, s]},
	{ourslices.Equal[s], slices.Equal[s]}, {ourslices.EqualFunc[s, s], slices.EqualFunc[s, s]},
	{ourslices.Sort[s], slices.Sort[s]}, {ourslices.SortFunc[s], slices.SortFunc[s]},
	{ourslices.SortStableFunc[s], slices.SortStableFunc[s]},
	{ourslices.IsSorted[s], slices.IsSorted[s]}, {ourslices.IsSortedFunc[s], slices.IsSortedFunc[s]},
	{ourslices.BinarySearch[s], slices.BinarySearch[s]}, {ourslices.BinarySearchFunc[s, e, e], slices.BinarySearchFunc[s, e, e]},
	{ourslices.Min[s], slices.Min[s]}, {ourslices.Max[s], slices.Max[s]},
	{ourslices.MinFunc[s], slices.MinFunc[s]}, {ourslices.MaxFunc[s], slices.MaxFunc[s]},
	{ourslices.Replace[s], slices.Replace[s]}, {ourslices.Insert[s], slices.Insert[s]},
	{ourslices.Delete[s], slices.Delete[s]}, {ourslices.DeleteFunc[s], slices.DeleteFunc[s]},
	{ourslices.Compact[s], slices.Compact[s]}, {ourslices.CompactFunc[s], slices.CompactFunc[s]},
	{ourslices.Reverse[s], slices.Reverse[s]}, {ourslices.Clone[s], slices.Clone[s]}, {ourslices.Clip[s], slices.Clip[s]},
	{ourslices.Grow[s], slices.Grow[s]}, {ourslices.Concat[s], slices.Concat[s]}, {ourslices.Repeat[s], slices.Repeat[s]},
}

func TestAdaptersDoWhatTheStandardLibraryDoes(t *testing.T) {
	for _, pair := range pairs {
		for seed := range uint64(300) {
			if got, want := effects(pair[0], seed), effects(pair[1], seed); got != want {
				t.Errorf("%s, seed %d:\n got %s\nwant %s", runtime.FuncForPC(reflect.ValueOf(pair[1]).Pointer()).Name(), seed, got, want)
				break
			}
		}
	}
}

// effects calls f on random arguments, and describes its results and what became of the arguments.
func effects(f any, seed uint64) (description string) {
	defer func() {
		if p := recover(); p != nil {
			description = fmt.Sprint(p)
			if _, ok := p.(runtime.Error); ok {
				description = "runtime error"
			}
		}
	}()
	rng := rand.New(rand.NewPCG(seed, 0))
	fn := reflect.ValueOf(f)
	var args []reflect.Value
	for t := range fn.Type().Ins() {
		args = append(args, reflect.ValueOf(random(rng, reflect.Zero(t).Interface())).Convert(t))
	}
	call := fn.Call
	if fn.Type().IsVariadic() {
		call = fn.CallSlice
	}
	for _, v := range append(call(args), args...) {
		description += describe(v.Interface()) + " "
	}
	return description
}

func random(rng *rand.Rand, like any) any {
	switch like.(type) {
	case int:
		return rng.IntN(6) - 1
	case e:
		return s{0, 1, 1.5, 2, 2.5, 3, -1, math.NaN()}[rng.IntN(8)]
	case s:
		if rng.IntN(10) == 0 {
			return s(nil)
		}
		values := make(s, []int{1, 3, 5, 40}[rng.IntN(4)])
		for i := range values {
			values[i] = random(rng, e(0)).(e)
		}
		return values[:rng.IntN(len(values)+1)]
	case []s:
		return []s{random(rng, s{}).(s), random(rng, s{}).(s)}
	case m:
		return []m{nil, {}, {1: 2}, {1: 2, 3: 0}, {1: 2, 4: 0}}[rng.IntN(5)]
	case iter.Seq[e]:
		return slices.Values(random(rng, s{}).(s))
	case iter.Seq2[int, e]:
		return slices.All(random(rng, s{}).(s))
	case func(e) bool:
		return func(x e) bool { return x > 2 }
	case func(int, e) bool:
		return func(_ int, x e) bool { return x > 1 }
	case func(e, e) bool:
		return func(x, y e) bool { return x-y < 1 }
	}
	return func(x, y e) int { return 5 * cmp.Compare(math.Floor(x), math.Floor(y)) }
}

func describe(v any) string {
	switch v := v.(type) {
	case s:
		return fmt.Sprintf("%#v of %v", v, v[:cap(v)])
	case iter.Seq[e]:
		return describe(slices.Collect(v))
	case iter.Seq[s]:
		return fmt.Sprint(slices.Collect(v))
	case iter.Seq2[int, e]:
		var start s
		for i, x := range v {
			if start = append(start, e(i), x); len(start) > 4 {
				break
			}
		}
		return fmt.Sprint(start)
	}
	if reflect.TypeOf(v).Kind() == reflect.Func {
		return "func"
	}
	return fmt.Sprintf("%#v", v)
}

func TestPullGivesZerosAfterTheEnd(t *testing.T) {
	next, stop := ouriter.Pull2(slices.Backward([]string{"a", "b"}))
	defer stop()
	got := fmt.Sprintln(next()) + fmt.Sprintln(next()) + fmt.Sprintln(next())
	if want := "1 b true\n0 a true\n0  false\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnceValuesCallsOnce(t *testing.T) {
	calls := 0
	f := oursync.OnceValues(func() (int, string) { calls++; return calls, "x" })
	f()
	if n, text := f(); n != 1 || text != "x" {
		t.Errorf("got %d, %q", n, text)
	}
}

func TestAsTypeLooksThroughWrapping(t *testing.T) {
	inner := &fs.PathError{Err: errors.New("no")}
	if got, ok := ourerrors.AsType[*fs.PathError](fmt.Errorf("outer: %w", inner)); !ok || got != inner {
		t.Errorf("got %v, %t", got, ok)
	}
}
