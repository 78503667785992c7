package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"
)

// Limits on what peers send. They apply before any signature can be checked.
const (
	maxMessage = 64 << 20 // bytes in one message
	maxFrames  = 1024     // frames in one message
	// Each peer may hold smallMessage bytes of an unfinished message. What is
	// above that comes from sharedBudget, so large messages cannot add up and
	// cannot keep ordinary ones out.
	smallMessage = 256 << 10
	sharedBudget = 256 << 20
	// patience is how long a handshake, or a message once begun, may take.
	patience = 30 * time.Second
)

// The framing of ZMTP 3.0, https://rfc.zeromq.org/spec/23/.
const (
	greetingSize = 64
	flagMore     = 1
	flagLong     = 2
)

var errTooLarge = fmt.Errorf("a message of more than %d MiB or %d frames", maxMessage>>20, maxFrames)

// frameGuard passes a ZMTP stream on, frame by frame, while it keeps within
// the limits. zmq4 allocates whatever length a frame claims.
type frameGuard struct {
	in     *bufio.Reader
	budget *semaphore.Weighted
	begin  func() // called at a message's first byte

	left         int // bytes that may pass before the next frame header
	size, frames int // of the current message
	held         int // bytes taken from budget
}

func (g *frameGuard) Read(p []byte) (int, error) {
	if g.left == 0 {
		if err := g.admit(); err != nil {
			return 0, err
		}
	}
	n, err := g.in.Read(p[:min(len(p), g.left)])
	g.left -= n
	return n, err
}

// admit looks at the next frame's header and lets that frame pass.
func (g *frameGuard) admit() error {
	head, err := g.in.Peek(1)
	if err != nil {
		return err
	}
	if g.frames == 0 {
		g.begin()
	}
	headSize := 2
	if head[0]&flagLong != 0 {
		headSize = 9
	}
	if head, err = g.in.Peek(headSize); err != nil {
		return err
	}
	claimed := uint64(head[1])
	if headSize == 9 {
		claimed = binary.BigEndian.Uint64(head[1:])
	}
	if g.frames++; g.frames > maxFrames || claimed > uint64(maxMessage-g.size) {
		return errTooLarge
	}
	g.size += int(claimed)
	if more := g.size - smallMessage - g.held; more > 0 {
		if !g.budget.TryAcquire(int64(more)) {
			return errors.New("too many large messages at once")
		}
		g.held += more
	}
	g.left = headSize + int(claimed)
	return nil
}

// endMessage gives back what the current message holds.
func (g *frameGuard) endMessage() {
	g.budget.Release(int64(g.held))
	g.size, g.frames, g.held = 0, 0, 0
}

// pack returns a message as it goes over a connection, to be written in one
// piece and shared by all who receive it.
func pack(frames [][]byte) []byte {
	size := 0
	for _, frame := range frames {
		size += 9 + len(frame)
	}
	packed := make([]byte, 0, size)
	for i, frame := range frames {
		var flags byte
		if i < len(frames)-1 {
			flags = flagMore
		}
		if len(frame) > 255 {
			packed = binary.BigEndian.AppendUint64(append(packed, flags|flagLong), uint64(len(frame)))
		} else {
			packed = append(packed, flags, byte(len(frame)))
		}
		packed = append(packed, frame...)
	}
	return packed
}
