package stdio

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// readNow reads what is there, without waiting.
func (r *reader) readNow(buffer []byte) (n int, open bool) {
	var waiting uint32
	var ok uintptr
	err := r.raw.Control(func(handle uintptr) {
		ok, _, _ = peekNamedPipe.Call(handle, 0, 0, 0, uintptr(unsafe.Pointer(&waiting)), 0)
	})
	if err != nil || ok == 0 {
		return 0, false
	}
	if waiting == 0 {
		return 0, true
	}
	n, err = r.file.Read(buffer)
	return n, err == nil
}

// whenReadable calls drain whenever there may be something to read, until the
// file is closed. An anonymous pipe cannot be waited on without reading it.
func (r *reader) whenReadable(drain func() (got bool)) {
	for r.raw.Control(func(uintptr) {}) == nil {
		if !drain() {
			time.Sleep(lookEvery)
		}
	}
}

func newInput() (*input, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	os.Stdin = r
	return &input{r: r, w: w}, nil
}

// empty cannot ask: a look at the pipe would wait behind the read under way.
func (in *input) empty() bool { return true }

// endRead ends the read under way, and gives os.Stdin a new pipe for later ones.
func (in *input) endRead() {
	in.close()
	if fresh, err := newInput(); err == nil {
		*in = *fresh
	}
}
