package gpnb

import (
	"fmt"
	"sync/atomic"
)

var screen atomic.Pointer[func(Bundle)]

// Show displays each value at once, as a cell displays its last expression.
// Outside a notebook it prints their text. In place of a figure that cannot be
// drawn it shows "error: " and the cause, and goes on. Among several values a nil
// one is skipped, so Show(mix.Predict(x)) shows the result or the error.
func Show(values ...any) {
	for _, v := range values {
		if len(values) > 1 && (v == nil || isNilPointer(v)) {
			continue
		}
		b, err := Render(v)
		if err != nil {
			b = Bundle{Data: map[string]any{mimeText: "error: " + err.Error()}, Metadata: map[string]any{}}
		}
		if display := screen.Load(); display != nil {
			(*display)(b)
		} else {
			fmt.Println(b.Data[mimeText])
		}
	}
}

// ShowOn sends everything that [Show] displays from now on to display, which
// may be called from any goroutine. The kernel uses it. The returned function
// brings back the display before.
func ShowOn(display func(Bundle)) (restore func()) {
	before := screen.Swap(&display)
	return func() { screen.Store(before) }
}
