package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

// The order of Endpoint.sockets.
const (
	stdinSocket = iota
	iopubSocket
	shellSocket
	controlSocket
	heartbeatSocket
)

// longWait only keeps a failing test from hanging. It is less than patience,
// so that no test passes by a peer's timing out.
const longWait = 20 * time.Second

func greeting() []byte {
	g := make([]byte, greetingSize)
	g[0], g[9], g[10] = 0xff, 0x7f, 3
	copy(g[12:], "NULL")
	return g
}

func handshake(kind, identity string) []byte {
	property := func(name, value string) []byte {
		return append(binary.BigEndian.AppendUint32(append([]byte{byte(len(name))}, name...), uint32(len(value))), value...)
	}
	ready := slices.Concat([]byte("\x05READY"), property("Socket-Type", kind), property("Identity", identity))
	return slices.Concat(greeting(), []byte{4, byte(len(ready))}, ready)
}

// claim returns the header of a frame of that size.
func claim(size uint64) []byte { return binary.BigEndian.AppendUint64([]byte{flagLong}, size) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T) *Endpoint {
	t.Helper()
	e, err := Listen(Connection{Transport: "tcp", IP: "127.0.0.1", Key: testKey, Scheme: "hmac-sha256"}, log.New(io.Discard, "", 0))
	must(t, err)
	t.Cleanup(e.Close)
	return e
}

func dial(t *testing.T, e *Endpoint, socket int, first []byte) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", e.sockets[socket].listener.Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(longWait)))
	_, err = conn.Write(first)
	must(t, err)
	return conn
}

func connect(t *testing.T, e *Endpoint, socket int, kind zmq4.SocketType, identity string) *zmq4.Conn {
	t.Helper()
	c, err := zmq4.Open(dial(t, e, socket, nil), null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	must(t, err)
	return c
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(longWait); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func subscribers(e *Endpoint) int {
	e.iopub.mu.Lock()
	defer e.iopub.mu.Unlock()
	return len(e.iopub.topics)
}

func subscribe(t *testing.T, e *Endpoint) *zmq4.Conn {
	t.Helper()
	before, c := subscribers(e), connect(t, e, iopubSocket, zmq4.Sub, "")
	must(t, c.SendMsg(zmq4.NewMsg([]byte{1})))
	eventually(t, "the subscription", func() bool { return subscribers(e) > before })
	return c
}

func request(t *testing.T, e *Endpoint, c *zmq4.Conn) *Request {
	t.Helper()
	must(t, c.SendMsg(zmq4.NewMsgFrom(signedFrames(testKey, "kernel_info_request", "{}")...)))
	select {
	case r := <-e.Shell:
		return r
	case <-time.After(longWait):
		t.Fatal("the request never arrived")
		return nil
	}
}

func wantContent(t *testing.T, c *zmq4.Conn, want string) {
	t.Helper()
	msg, err := c.RecvMsg()
	must(t, err)
	if got := bytes.TrimSpace(msg.Frames[len(msg.Frames)-1]); string(got) != want {
		t.Fatalf("received %.80s, want %.80s", got, want)
	}
}

func wantServed(t *testing.T, e *Endpoint, c *zmq4.Conn) {
	t.Helper()
	must(t, request(t, e, c).Reply("hello"))
	wantContent(t, c, `"hello"`)
}

func wantDropped(t *testing.T, conn net.Conn) {
	t.Helper()
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the connection stayed open")
	}
}

func TestSilentPeersKeepNoClientOut(t *testing.T) {
	e := listen(t)
	earlier := connect(t, e, shellSocket, zmq4.Dealer, "earlier")
	wantServed(t, e, earlier)
	first := dial(t, e, shellSocket, nil)
	for range maxPeers {
		dial(t, e, shellSocket, nil)
	}
	wantServed(t, e, connect(t, e, shellSocket, zmq4.Dealer, "later"))
	wantServed(t, e, earlier)
	wantDropped(t, first)
}

func TestBadPeersAreDropped(t *testing.T) {
	for name, stream := range map[string][]byte{
		"huge handshake":     slices.Concat(greeting(), claim(1<<40)),
		"truncated metadata": slices.Concat(greeting(), []byte("\x04\x08\x05READY\x01a")),
		"huge frame":         slices.Concat(handshake("DEALER", ""), claim(1<<63)),
		"just too large":     slices.Concat(handshake("DEALER", ""), []byte{flagMore, 1, 0}, claim(maxMessage)),
		"endless frames":     slices.Concat(handshake("DEALER", ""), bytes.Repeat([]byte{flagMore, 0}, maxFrames+1)),
		"another protocol":   []byte(strings.Repeat("GET / HTTP/1.1\r\n", 5)),
	} {
		t.Run(name, func(t *testing.T) {
			e := listen(t)
			wantDropped(t, dial(t, e, shellSocket, stream))
			wantServed(t, e, connect(t, e, shellSocket, zmq4.Dealer, ""))
		})
	}
}

func TestUnfinishedLargeMessagesDoNotAddUp(t *testing.T) {
	e := listen(t)
	budget := e.sockets[shellSocket].budget
	must(t, budget.Acquire(t.Context(), sharedBudget)) // as other peers would
	wantDropped(t, dial(t, e, shellSocket, slices.Concat(handshake("DEALER", ""), claim(smallMessage+1))))
	wantServed(t, e, connect(t, e, shellSocket, zmq4.Dealer, ""))
}

func TestStalledSubscriberIsDroppedAndDelaysNoOne(t *testing.T) {
	e := listen(t)
	subscribe(t, e) // and never read
	live := subscribe(t, e)
	packed := pack([][]byte{bytes.Repeat([]byte("x"), 4<<20)})
	for sent := 0; subscribers(e) == 2; sent += len(packed) {
		if sent > 2*maxBacklog {
			t.Fatal("the backlog grows without limit")
		}
		e.iopub.publish(publication{"topic", packed})
		_, err := live.RecvMsg()
		must(t, err)
	}
	must(t, e.Publish("status", "last"))
	wantContent(t, live, `"last"`)
}

func TestFirstSubscriberMissesNothing(t *testing.T) {
	e := listen(t)
	must(t, e.Publish("status", "early"))
	first, second := subscribe(t, e), subscribe(t, e)
	must(t, e.Publish("status", "late"))
	wantContent(t, first, `"early"`)
	wantContent(t, first, `"late"`)
	wantContent(t, second, `"late"`)
}

func TestReplyFollowsAClientThatReconnects(t *testing.T) {
	e := listen(t)
	old := connect(t, e, shellSocket, zmq4.Dealer, "me")
	r := request(t, e, old)
	must(t, old.Close())
	eventually(t, "the close", r.from.gone)
	fresh := connect(t, e, shellSocket, zmq4.Dealer, "me")
	wantServed(t, e, fresh)
	must(t, r.Reply("late"))
	wantContent(t, fresh, `"late"`)
}

func TestPingIsAnsweredAndNotDelivered(t *testing.T) {
	e := listen(t)
	c := connect(t, e, heartbeatSocket, zmq4.Req, "")
	must(t, c.SendCmd(zmq4.CmdPing, []byte{0, 0}))
	must(t, c.SendMsg(zmq4.NewMsgFrom(nil, []byte("beat"))))
	if cmd, err := c.RecvCmd(); err != nil || cmd.Name != zmq4.CmdPong {
		t.Fatalf("got %v, %v; want PONG", cmd, err)
	}
	wantContent(t, c, "beat")
}

func TestInputWaitsForTheStdinSocket(t *testing.T) {
	e := listen(t)
	r := request(t, e, connect(t, e, shellSocket, zmq4.Dealer, "me"))
	line := make(chan string)
	go func() {
		text, _ := r.Input(t.Context())
		line <- text
	}()
	stdin := connect(t, e, stdinSocket, zmq4.Dealer, "me")
	wantContent(t, stdin, `{"password":false,"prompt":""}`)
	must(t, stdin.SendMsg(zmq4.NewMsgFrom(signedFrames("other", "input_reply", `{"value":"forged"}`)...)))
	must(t, stdin.SendMsg(zmq4.NewMsgFrom(signedFrames(testKey, "input_reply", `{"value":"typed"}`)...)))
	if got := <-line; got != "typed" {
		t.Errorf("got %q", got)
	}
}
