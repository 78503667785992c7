package wire

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"golang.org/x/sync/semaphore"
)

// recording is a connection that plays back bytes and swallows what is written.
type recording struct {
	net.Conn
	in io.Reader
}

func (r recording) Read(p []byte) (int, error)     { return r.in.Read(p) }
func (recording) Write(p []byte) (int, error)      { return len(p), nil }
func (recording) Close() error                     { return nil }
func (recording) SetReadDeadline(time.Time) error  { return nil }
func (recording) SetWriteDeadline(time.Time) error { return nil }

// FuzzDecode sends arbitrary bytes the whole way from a connection to a
// message: handshake, limits, frames, signature and JSON.
func FuzzDecode(f *testing.F) {
	good := signedFrames(testKey, "kernel_info_request", "{}")
	f.Add(slices.Concat(handshake("DEALER", "me"), pack(good)))
	f.Add(slices.Concat(handshake("DEALER", ""), pack(good[:3]), pack(good), pack(good)))
	f.Add(slices.Concat(handshake("DEALER", ""), []byte("\x04\x07\x04PING\x00\x00"), pack(signedFrames("", "x", `{"a":[1]}`))))
	f.Add(slices.Concat(handshake("DEALER", ""), claim(1<<62)))
	f.Add(slices.Concat(greeting(), []byte("\x04\x08\x05READY\x01a")))

	f.Fuzz(func(t *testing.T, stream []byte) {
		budget := semaphore.NewWeighted(1 << 20)
		p := newPeer(recording{in: bufio.NewReader(bytes.NewReader(stream))})
		defer p.close(time.Now())
		var messages [][][]byte
		err := p.read(zmq4.Router, budget, func() {}, func(frames [][]byte) { messages = append(messages, frames) })
		if err == nil {
			t.Fatal("the stream ended without an error")
		}
		if !budget.TryAcquire(1 << 20) {
			t.Fatal("the connection kept part of the budget")
		}
		for _, frames := range messages {
			checkDecode(t, frames)
		}
	})
}

// checkDecode decodes frames as they are, and again with the right signature,
// which a fuzzer could never find.
func checkDecode(t *testing.T, frames [][]byte) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return string(f) == "<IDS|MSG>" })
	_, err := testCodec(t).decode(frames)
	if at < 0 || len(frames) < at+6 {
		if err == nil {
			t.Fatal("accepted a truncated message")
		}
		return
	}
	right := hex.AppendEncode(nil, sign(testKey, frames[at+2:at+6]))
	if err == nil && !bytes.Equal(frames[at+1], right) {
		t.Fatal("accepted a wrong signature")
	}
	frames[at+1] = right
	c := testCodec(t)
	if msg, err := c.decode(frames); err == nil && (msg.msgType == "" || !json.Valid(msg.header) || !json.Valid(msg.content)) {
		t.Fatalf("accepted %q", frames)
	}
	if _, err := c.decode(frames); !errors.Is(err, errReplayed) {
		t.Fatalf("the second copy gave %v", err)
	}
}
