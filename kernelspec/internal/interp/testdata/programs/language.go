// Order of evaluation, panics, iterators and generics.
package main

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v ...T) { s.items = append(s.items, v...) }
func (s *stack[T]) pop() T {
	v := s.items[len(s.items)-1]
	s.items = s.items[:len(s.items)-1]
	return v
}

func (s *stack[T]) all() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		defer fmt.Println("done")
		for i, v := range s.items {
			if !yield(i, v) {
				return
			}
		}
	}
}

func mean[T ~int | ~float32 | ~float64](x ...T) (m T) {
	for _, v := range x {
		m += v
	}
	return m / T(len(x)) * 3 / 2
}

func size[T any]() uintptr { return unsafe.Sizeof(*new(T)) }

func find(s *stack[string], want string) (at int) {
	defer func() { at *= 10 }()
outer:
	for range 2 {
		for i, v := range s.all() {
			defer fmt.Println("deferred", i)
			if v == "" {
				continue outer
			}
			if v == want {
				return i
			}
		}
	}
	return -1
}

func try(f func()) {
	defer func() {
		p := recover()
		_, isRuntime := p.(runtime.Error)
		fmt.Println(p, isRuntime)
	}()
	f()
}

type named struct{ n int }

func (v named) get() int { return v.n }

func stale(first bool) (n int, x float64) {
	var a [2]int
	if first {
		n, x, a[1] = 7, 8, 9
	}
	n += a[1]
	return
}

type person struct {
	name string
	age  int
}

func main() {
	s := &stack[int]{}
	s.push(1, 2, 3, 4)
	fmt.Println(len(s.items), s.items[1:], s.pop(), s.items, len(s.items) > 2, s.pop())
	x := 1.5
	bump := func() float64 { x++; return 1 }
	fmt.Println(x, x == 1.5, bump(), x*bump(), [1]float64{x}, [2]float64{x}, bump())
	fmt.Println(mean(1, 2, 4), mean[float32](0.1, 0.2), mean(0.1, 0.2), size[person](), size[[3]int16]())
	fmt.Println(find(&stack[string]{[]string{"a", "b"}}, "b"), find(&stack[string]{[]string{""}}, "b"))
	fmt.Println(stale(true))
	fmt.Println(stale(false))

	nan, zero, minus, big := math.NaN(), 0.0, -1, 5
	fmt.Println(nan*0, nan != nan, nan <= nan, nan >= 1, -zero, zero*-1, 0-zero, min(nan, 1), max(-zero, zero))
	var nothing map[string]int
	var p *named
	var held any = "text"
	list, array := []int{1, 2}, [2]int{}
	for _, f := range []func(){
		func() { _ = list[big] }, func() { _ = list[minus] }, func() { _ = list[1:big] }, func() { _ = array[:big] },
		func() { _ = list[big:] }, func() { _ = "ab"[big%7] }, func() { nothing["a"]++ }, func() { _ = p.n },
		func() { _ = held.(int) }, func() { _ = held.(fmt.Stringer) }, func() { _ = big / (big - 5) },
		func() { _ = 1 << minus }, func() { _ = make([]int, minus) }, func() { _ = make(chan int, minus) },
		func() { _ = [3]int(list) }, func() { _ = any(list) == any(list) }, func() { _ = map[any]int{list: 1} },
		func() { close(chan int(nil)) }, func() { panic(nil) }, func() { (func())(nil)() },
		func() {
			for range func(yield func() bool) { yield(); yield() } {
				break
			}
		},
	} {
		try(f)
	}

	v := named{1}
	bound := v.get
	v.n = 2
	fmt.Println(bound(), named.get(v), (*named).get(&v), interface{ get() int }.get(v))

	people := []person{{"Ada", 36}, {"Bo", 7}, {"Cy", 36}}
	slices.SortStableFunc(people, func(a, b person) int { return cmp.Or(cmp.Compare(b.age, a.age), strings.Compare(b.name, a.name)) })
	fmt.Println(people, slices.IndexFunc(people, func(p person) bool { return p.age < 10 }), slices.Contains(people, person{"Bo", 7}))
	fmt.Println(slices.Sorted(maps.Values(map[person]string{{}: "z", {age: 1}: "y"})), slices.Collect(strings.SplitSeq("a,b", ",")))
	next, stop := iter.Pull(slices.Values(people))
	fmt.Println(next())
	stop()
	fmt.Println(next())
	r := rand.New(rand.NewPCG(1, 2))
	fmt.Println(r.NormFloat64(), r.Perm(4), r.Uint64(), r.IntN(9) > 3)

	var wg sync.WaitGroup
	squares, once := make([]int, 4), sync.OnceValue(func() person { return people[0] })
	for i := range squares {
		wg.Go(func() { squares[i] = i * i * once().age })
	}
	wg.Wait()
	fmt.Println(squares)
}
