// Types declared in a cell, as compiled packages see them.
package main

import (
	"bytes"
	"container/heap"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"
	"time"

	"gonum.org/v1/gonum/mat"
)

type Celsius float64

func (c Celsius) String() string { return fmt.Sprintf("%.1f°C", float64(c)) }

type Level int

func (l Level) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Repeat("*", int(l))) }
func (l *Level) UnmarshalJSON(b []byte) error {
	*l = Level(len(b) - 2)
	return nil
}

type Base struct {
	ID   int `json:"id"`
	note string
}

func (b Base) Twice() int { return 2 * b.ID }

type Tree struct {
	Base
	Level    Level            `json:"level,omitempty"`
	Children []*Tree          `json:"children,omitempty"`
	Index    map[string]*Tree `json:"-"`
}

type NotFound struct{ Key string }

func (e NotFound) Error() string        { return e.Key + " not found" }
func (e NotFound) Is(target error) bool { return target == os.ErrNotExist }

type wrapped struct{ inner error }

func (w *wrapped) Error() string { return "while testing: " + w.inner.Error() }
func (w *wrapped) Unwrap() error { return w.inner }

type queue []int

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(int)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

type hilbert struct{ n int }

func (h hilbert) Dims() (int, int)    { return h.n, h.n }
func (h hilbert) At(i, j int) float64 { return 1 / float64(i+j+1) }
func (h hilbert) T() mat.Matrix       { return h }

type shout struct{ io.Writer }

func (s shout) Write(p []byte) (int, error) { return s.Writer.Write(bytes.ToUpper(p)) }

type counter struct {
	sync.Mutex
	time.Duration
	n int
}

type Pair[K comparable, V any] struct {
	Key   K
	Value V
}

func (p Pair[K, V]) Format(f fmt.State, verb rune) { fmt.Fprintf(f, "<%v=%v>", p.Key, p.Value) }

type state func(int) state

type wide struct{}

func (wide) Mix(a, b, c, d, e, f, g, h, i, j int, x float32, s string, r [3]float64) (string, [3]float64, int) {
	return s + fmt.Sprint(x), r, a + b + c + d + e + f + g + h + i + j
}

func main() {
	tree := &Tree{Base: Base{1, "root"}, Level: 2, Children: []*Tree{{Base: Base{ID: 2}}}}
	text, err := json.Marshal(tree)
	fmt.Println(string(text), err)
	var back Tree
	fmt.Println(json.Unmarshal(text, &back), back.Level, back.Children[0].ID)
	fmt.Printf("%v %+v %#v %T %T %T\n", []Celsius{1, 2}, tree.Base, tree.Base, tree, tree.Index, state(nil))
	fmt.Printf("%v %T %v\n", Pair[string, Celsius]{"a", 3}, Pair[Level, []*Tree]{}, map[Base]Celsius{{1, "x"}: 2})

	err = fmt.Errorf("outer: %w", &wrapped{NotFound{"k"}})
	var missing NotFound
	fmt.Println(err, errors.Is(err, os.ErrNotExist), errors.As(err, &missing), missing.Key)
	w, ok := errors.AsType[*wrapped](err)
	fmt.Println(w, ok)

	q := &queue{5, 2, 8}
	heap.Init(q)
	heap.Push(q, 1)
	fmt.Println(heap.Pop(q), heap.Pop(q))
	sort.Sort(sort.Reverse(q))
	fmt.Println(*q)

	var product mat.Dense
	product.Mul(hilbert{3}, hilbert{3})
	fmt.Printf("%.6f %.3f\n", mat.Det(hilbert{3}), product.At(0, 0))
	fmt.Fprintln(shout{os.Stdout}, "quiet")

	c := &counter{Duration: time.Minute}
	var lock sync.Locker = c
	lock.Lock()
	c.Unlock()
	fmt.Println(c, c.Seconds())

	var stream bytes.Buffer
	var copied Base
	fmt.Println(gob.NewEncoder(&stream).Encode(tree.Base), gob.NewDecoder(&stream).Decode(&copied))
	fmt.Println(copied, reflect.DeepEqual(back.Children[0], tree.Children[0]))
	fmt.Println(template.Must(template.New("").Parse("{{.Twice}} {{.ID}} ")).Execute(os.Stdout, tree))

	method := reflect.TypeFor[Base]().Method(0)
	fmt.Println(method.Name, method.Type, method.Func.Call([]reflect.Value{reflect.ValueOf(Base{ID: 4})})[0])
	args := []reflect.Value{}
	for i := range 10 {
		args = append(args, reflect.ValueOf(i))
	}
	args = append(args, reflect.ValueOf(float32(1.5)), reflect.ValueOf("s"), reflect.ValueOf([3]float64{1, 2, 3}))
	for _, result := range reflect.ValueOf(wide{}).Method(0).Call(args) {
		fmt.Println(result)
	}

	var latest atomic.Pointer[Tree]
	for i := range 20000 { // only the collector's view of the types keeps these alive
		latest.Store(&Tree{Base: Base{i, fmt.Sprint(i)}, Index: map[string]*Tree{"before": latest.Load()}})
		if i%5000 == 0 {
			runtime.GC()
		}
	}
	sum := 0
	for t := latest.Load(); t != nil; t = t.Index["before"] {
		sum += t.ID + len(t.note)
	}
	fmt.Println(sum)
}
