// Package slices stands in for the standard package. Its results have the same
// elements, share the same memory, and are nil in the same cases.
package slices

import (
	"cmp"
	"iter"
	"math"
	"sort"
)

// Searching and comparing.

// IndexFunc returns the first place where f holds, or -1.
func IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	i := 0
	for i < len(s) && !f(s[i]) {
		i++
	}
	if i == len(s) {
		return -1
	}
	return i
}

// Index returns the first place of v, or -1.
func Index[S ~[]E, E comparable](s S, v E) int { return IndexFunc(s, func(e E) bool { return e == v }) }

// Contains reports whether v is in s.
func Contains[S ~[]E, E comparable](s S, v E) bool { return Index(s, v) != -1 }

// ContainsFunc reports whether f holds anywhere in s.
func ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool { return IndexFunc(s, f) != -1 }

// CompareFunc orders two slices as a dictionary would.
func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, compare func(E1, E2) int) int {
	for i := range min(len(s1), len(s2)) {
		if order := compare(s1[i], s2[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(s1), len(s2))
}

// Compare is [CompareFunc] in the natural order.
func Compare[S ~[]E, E cmp.Ordered](s1, s2 S) int { return CompareFunc(s1, s2, cmp.Compare[E]) }

// EqualFunc reports whether eq holds for each pair of elements.
func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, eq func(E1, E2) bool) bool {
	same := len(s1) == len(s2)
	for i := 0; same && i < len(s1); i++ {
		same = eq(s1[i], s2[i])
	}
	return same
}

// Equal reports whether two slices have the same elements.
func Equal[S ~[]E, E comparable](s1, s2 S) bool { return EqualFunc(s1, s2, equal[E]) }

func equal[E comparable](a, b E) bool { return a == b }

// Order.

// SortFunc sorts x by compare.
func SortFunc[S ~[]E, E any](x S, compare func(a, b E) int) { sort.Slice(x, lessAt(x, compare)) }

// SortStableFunc sorts x by compare, keeping the order of equal elements.
func SortStableFunc[S ~[]E, E any](x S, compare func(a, b E) int) {
	sort.SliceStable(x, lessAt(x, compare))
}

// IsSortedFunc reports whether x is sorted by compare.
func IsSortedFunc[S ~[]E, E any](x S, compare func(a, b E) int) bool {
	return sort.SliceIsSorted(x, lessAt(x, compare))
}

func lessAt[S ~[]E, E any](x S, compare func(a, b E) int) func(i, j int) bool {
	return func(i, j int) bool { return compare(x[i], x[j]) < 0 }
}

// Sort sorts x, with NaN first.
func Sort[S ~[]E, E cmp.Ordered](x S) { SortFunc(x, cmp.Compare[E]) }

// IsSorted reports whether x is sorted.
func IsSorted[S ~[]E, E cmp.Ordered](x S) bool { return IsSortedFunc(x, cmp.Compare[E]) }

// BinarySearchFunc returns where target is or belongs in the sorted x.
func BinarySearchFunc[S ~[]E, E, T any](x S, target T, compare func(E, T) int) (int, bool) {
	return sort.Find(len(x), func(i int) int { return cmp.Compare(0, compare(x[i], target)) })
}

// BinarySearch is [BinarySearchFunc] in the natural order.
func BinarySearch[S ~[]E, E cmp.Ordered](x S, target E) (int, bool) {
	return BinarySearchFunc(x, target, cmp.Compare[E])
}

// Min returns the least element, or NaN if there is one.
func Min[S ~[]E, E cmp.Ordered](x S) E { return best("Min", x, func(a, b E) E { return min(a, b) }) }

// Max returns the greatest element, or NaN if there is one.
func Max[S ~[]E, E cmp.Ordered](x S) E { return best("Max", x, func(a, b E) E { return max(a, b) }) }

// MinFunc returns the first of the least elements.
func MinFunc[S ~[]E, E any](x S, compare func(a, b E) int) E {
	return best("MinFunc", x, func(held, next E) E { return choose(compare(next, held) < 0, next, held) })
}

// MaxFunc returns the first of the greatest elements.
func MaxFunc[S ~[]E, E any](x S, compare func(a, b E) int) E {
	return best("MaxFunc", x, func(held, next E) E { return choose(compare(next, held) > 0, next, held) })
}

func best[S ~[]E, E any](caller string, x S, better func(held, next E) E) E {
	if len(x) == 0 {
		panic("slices." + caller + ": empty list")
	}
	held := x[0]
	for _, next := range x[1:] {
		held = better(held, next)
	}
	return held
}

func choose[E any](first bool, a, b E) E {
	if first {
		return a
	}
	return b
}

// Editing.

// Replace puts v in the place of s[i:j].
func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j:len(s)]
	rest := Concat(v, s[j:]) // a copy, since v may be part of s
	if i+len(rest) > cap(s) {
		return append(s[:i], rest...)
	}
	return shorten(s, append(s[:i], rest...))
}

// shorten returns kept, the start of s's memory, after zeroing what s has beyond it.
func shorten[S ~[]E, E any](s, kept S) S {
	clear(s[min(len(kept), len(s)):])
	return kept
}

// Insert puts v before s[i].
func Insert[S ~[]E, E any](s S, i int, v ...E) S { return Replace(s, i, i, v...) }

// Delete removes s[i:j].
func Delete[S ~[]E, E any](s S, i, j int) S { return Replace(s, i, j) }

// DeleteFunc removes the elements that del picks.
func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := s[:0]
	for _, e := range s {
		if !del(e) {
			kept = append(kept, e)
		}
	}
	return shorten(s, kept)
}

// CompactFunc removes each element that eq finds equal to the one before it.
func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	var before E
	started := false
	return DeleteFunc(s, func(e E) bool {
		repeated := started && eq(e, before)
		before, started = e, true
		return repeated
	})
}

// Compact keeps one of each run of equal elements.
func Compact[S ~[]E, E comparable](s S) S { return CompactFunc(s, equal[E]) }

// Reverse turns s round.
func Reverse[S ~[]E, E any](s S) {
	last := len(s) - 1
	for i := range len(s) / 2 {
		s[i], s[last-i] = s[last-i], s[i]
	}
}

// Making.

// Clone copies s, keeping nil.
func Clone[S ~[]E, E any](s S) S { return choose(s == nil, nil, append(make(S, 0), s...)) }

// Clip drops the spare capacity of s.
func Clip[S ~[]E, E any](s S) S {
	n := len(s)
	return s[:n:n]
}

// Grow makes room for n more elements.
func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	lacking := max(0, n-(cap(s)-len(s)))
	return append(s[:cap(s)], make(S, lacking)...)[:len(s)]
}

// Concat joins slices into a new one.
func Concat[S ~[]E, E any](slices ...S) S {
	total := 0
	for _, s := range slices {
		total += len(s)
	}
	joined := Grow(S(nil), total)
	for _, s := range slices {
		joined = append(joined, s...)
	}
	return joined
}

// Repeat joins count copies of x.
func Repeat[S ~[]E, E any](x S, count int) S {
	switch {
	case count < 0:
		panic("cannot be negative")
	case count > 0 && len(x) > math.MaxInt/count:
		panic("the result of (len(x) * count) overflows")
	}
	repeated := make(S, len(x)*count)
	for filled := copy(repeated, x); filled < len(repeated); filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}

// Sequences.

// All yields each index of s with its element.
func All[Slice ~[]E, E any](s Slice) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); i++ {
		}
	}
}

// Backward is [All] from the end.
func Backward[Slice ~[]E, E any](s Slice) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := len(s) - 1; i >= 0 && yield(i, s[i]); i-- {
		}
	}
}

// Values yields the elements of s.
func Values[Slice ~[]E, E any](s Slice) iter.Seq[E] {
	return func(yield func(E) bool) { All(s)(func(_ int, e E) bool { return yield(e) }) }
}

// Chunk yields s in parts of n elements, and then what is left.
func Chunk[Slice ~[]E, E any](s Slice, n int) iter.Seq[Slice] {
	if n < 1 {
		panic("cannot be less than 1")
	}
	return func(yield func(Slice) bool) {
		for rest := s; len(rest) > 0; rest = rest[min(n, len(rest)):] {
			if !yield(Clip(rest[:min(n, len(rest))])) {
				break
			}
		}
	}
}

// AppendSeq appends the values of seq to s.
func AppendSeq[Slice ~[]E, E any](s Slice, seq iter.Seq[E]) Slice {
	seq(func(e E) bool {
		s = append(s, e)
		return true
	})
	return s
}

// Collect makes a slice of the values of seq.
func Collect[E any](seq iter.Seq[E]) []E { return AppendSeq[[]E](nil, seq) }

// Sorted collects and sorts seq.
func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E { return SortedFunc(seq, cmp.Compare[E]) }

// SortedFunc collects seq and sorts it by compare.
func SortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	values := Collect(seq)
	SortFunc(values, compare)
	return values
}

// SortedStableFunc is [SortedFunc], keeping the order of equal values.
func SortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	values := Collect(seq)
	SortStableFunc(values, compare)
	return values
}
