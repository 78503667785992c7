package machine

import "unsafe"

// Transfer puts values of one frame into another: arguments one way, results the
// other. Variables go first, since reading them cannot panic, and the rest in the
// order added.
type Transfer struct {
	words []word
	moves []move
}

// word is eight bytes of a variable, at a fixed address or else in the frame.
type word struct {
	to, from  uintptr
	fixed     unsafe.Pointer
	isPointer bool
}

// move is a value that one of its functions computes.
type move struct {
	to      uintptr
	float   func(*Frame) float64
	integer func(*Frame) int
	pass    func(from, to *Frame)
}

// AddWord adds the eight bytes at fixed or, if that is nil, at the offset from.
func (t *Transfer) AddWord(to, from uintptr, fixed unsafe.Pointer, isPointer bool) {
	t.words = append(t.words, word{to, from, fixed, isPointer})
}

// AddFloat adds the float64 that get computes.
func (t *Transfer) AddFloat(to uintptr, get func(*Frame) float64) {
	t.moves = append(t.moves, move{to: to, float: get})
}

// AddInt adds the int that get computes.
func (t *Transfer) AddInt(to uintptr, get func(*Frame) int) {
	t.moves = append(t.moves, move{to: to, integer: get})
}

// Add adds a value of any type, which pass puts in its place.
func (t *Transfer) Add(pass func(from, to *Frame)) { t.moves = append(t.moves, move{pass: pass}) }

// Run transfers the values.
func (t *Transfer) Run(from, to *Frame) {
	t.copyWords(from, to)
	t.compute(from, to)
}

func (t *Transfer) compute(from, to *Frame) {
	for i := range t.moves {
		switch m := &t.moves[i]; {
		case m.float != nil:
			*(*float64)(to.At(m.to)) = m.float(from)
		case m.integer != nil:
			*(*int)(to.At(m.to)) = m.integer(from)
		default:
			m.pass(from, to)
		}
	}
}

func (t *Transfer) copyWords(from, to *Frame) {
	for _, w := range t.words {
		p := w.fixed
		if p == nil {
			p = from.At(w.from)
		}
		if q := to.At(w.to); w.isPointer {
			*(*unsafe.Pointer)(q) = *(*unsafe.Pointer)(p) // which tells the collector
		} else {
			*(*uint64)(q) = *(*uint64)(p)
		}
	}
}
