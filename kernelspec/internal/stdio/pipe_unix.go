//go:build unix

package stdio

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// readNow reads what is there, without waiting: os.Pipe has made the file non-blocking.
func (r *reader) readNow(buffer []byte) (n int, open bool) {
	var err error
	if r.raw.Control(func(fd uintptr) { n, err = unix.Read(int(fd), buffer) }) != nil {
		return 0, false
	}
	return max(n, 0), n > 0 || errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR)
}

// whenReadable calls drain whenever there may be something to read, until the file is closed.
func (r *reader) whenReadable(drain func() (got bool)) {
	_ = r.raw.Read(func(uintptr) bool { // the error is that the file was closed
		for drain() {
		}
		return false
	})
}

// blockingPipe returns a pipe that Go's poller does not know, so that its
// descriptor can be given another pipe.
func blockingPipe() (r, w *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	var fds [2]int
	if err := unix.Pipe(fds[:]); err != nil {
		return nil, nil, err
	}
	unix.CloseOnExec(fds[0])
	unix.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "/dev/stdin"), os.NewFile(uintptr(fds[1]), "|1"), nil
}

func newInput() (*input, error) {
	r, w, err := blockingPipe()
	if err != nil {
		return nil, err
	}
	os.Stdin = r
	return &input{r: r, w: w}, nil
}

func (in *input) empty() bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(in.r.Fd()), Events: unix.POLLIN}}, 0)
	return ready == 0 && err == nil
}

// endRead ends the read under way and no later one, as Ctrl-D does in a
// terminal. Readers that wrap os.Stdin go on working.
func (in *input) endRead() {
	old := in.w
	defer discard(old)
	r, w, err := blockingPipe()
	if err != nil {
		return // then every read ends
	}
	defer discard(r)
	in.w = w
	if fd := int(in.r.Fd()); unix.Dup2(int(r.Fd()), fd) == nil {
		unix.CloseOnExec(fd)
	}
}
