package gpnb

import (
	"fmt"
	"sync/atomic"
)

var screen atomic.Pointer[func(Bundle)]

// Show displays each value at once, as a cell displays its last expression.
// Among several values a nil one is skipped, so Show(mix.Predict(x)) shows the
// result or the error. A figure that cannot be drawn fails the cell, by a panic
// with a [ShowError].
//
// Outside a notebook it prints the values' text, and for such a figure "error: " and the cause.
func Show(values ...any) {
	for _, v := range values {
		if len(values) > 1 && (v == nil || isNilPointer(v)) {
			continue
		}
		b, err := Render(v)
		switch display := screen.Load(); {
		case display != nil && err != nil:
			panic(ShowError{err})
		case display != nil:
			(*display)(b)
		case err != nil:
			fmt.Println("error:", err)
		default:
			fmt.Println(b.Data[mimeText])
		}
	}
}

// ShowError is why [Show] could not display a value. The kernel reports it as it does a returned error.
type ShowError struct{ Err error }

// Error returns the cause's message.
func (e ShowError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e ShowError) Unwrap() error { return e.Err }

// ShowOn sends everything that [Show] displays from now on to display, which
// may be called from any goroutine. The kernel uses it. The returned function
// brings back the display before.
func ShowOn(display func(Bundle)) (restore func()) {
	before := screen.Swap(&display)
	return func() { screen.Store(before) }
}
