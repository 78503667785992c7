// Arguments, results, receivers and captured variables of every shape.
package main

import (
	"fmt"
	"runtime"
)

type shape interface{ area() float64 }

type square float64

func (s square) area() float64 { return float64(s * s) }

type node struct {
	shape shape
	next  *node
}

// The receiver is assigned to, and outlives calls through an interface.
func (n *node) area() (total float64) {
	for ; n != nil; n = n.next {
		total += n.shape.area()
	}
	return total
}

func (n *node) all(yield func(shape) bool) {
	for n != nil && yield(n.shape) {
		n = n.next
	}
}

func (n *node) last() func() shape {
	for s := range n.all {
		if s.area() > 0 && n.next != nil {
			n = n.next
		}
	}
	return func() shape { return n.shape }
}

type handle struct{ to *node }

func (h handle) skip() float64 {
	h.to.shape.area()
	h.to = h.to.next
	return h.to.area()
}

type (
	empty   struct{ _ [0]int }
	leading struct {
		name string
		n    int8
	}
	trailing struct {
		n int
		p *int
	}
	narrow struct{ a, b, c int32 }
)

func same[T any](_ bool, v T, _ int8) (int8, T, T) {
	runtime.GC()
	return 1, v, v
}

func show[T any](v T) { fmt.Println(same(true, v, 2)) }

// A frame that is used again starts with nothing of the call before.
func grow(add bool) (list []int, text string, table map[int]int, n int) {
	var local []int
	if add {
		local = append(local, 1, 2)
		list, text, table, n = local, "ab", map[int]int{1: 2}, 3
	}
	return list, text, table, n + len(local) + cap(list[:0:0])
}

var origin = leading{"origin", 4}

func main() {
	list := &node{square(1), &node{&node{square(2), nil}, &node{square(3), nil}}}
	h := handle{list}
	fmt.Println(list.area(), list.last()(), h.skip(), h.skip())

	show(empty{})
	show(leading{fmt.Sprint(12), -3})
	show(trailing{n: 5})
	show(narrow{1, 2, 3})
	show([4]float64{1, 2, 3, 4})
	show([5]int{1, 2, 3, 4, 5})
	show(complex(1, 2))
	show(complex64(3i))
	show([]string{"a", "b", "c"}[1:2])
	show[any](1.5)
	fmt.Println(same(false, origin, 0))
	for _, add := range []bool{true, false} {
		fmt.Println(grow(add))
	}

	var steps []func() func() float64
	scale := 1.0
	for i := 0; i < 3; i++ {
		steps = append(steps, func() func() float64 {
			scale += list.shape.area()
			return func() float64 { return list.shape.area() + scale*float64(i) }
		})
	}
	for _, step := range steps {
		fmt.Println(step()(), scale)
	}
}
