package wire

import (
	"bufio"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"golang.org/x/sync/semaphore"
)

// A peer is dropped when more than maxBacklog bytes wait for it; a live
// ZeroMQ client then connects again by itself. The backlog of a subscriber is
// shared with all others. Every other peer has its own, which is limited to
// maxStrangerBacklog until the peer has sent a signed message.
const (
	maxBacklog         = 256 << 20
	maxStrangerBacklog = 64 << 10
)

// peer is one connection to a socket. Sending to it never blocks.
type peer struct {
	conn     net.Conn
	identity string

	mu      sync.Mutex
	changed sync.Cond
	queue   net.Buffers
	backlog int // bytes queued or being written
	limit   int
	closed  bool
}

func newPeer(conn net.Conn) *peer {
	p := &peer{conn: conn, limit: maxStrangerBacklog}
	p.changed.L = &p.mu
	go p.write()
	return p
}

// trust allows the peer the full backlog.
func (p *peer) trust() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limit = maxBacklog
}

func (p *peer) gone() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed
}

// send queues packed bytes and reports whether the peer is still there.
func (p *peer) send(packed []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.backlog > p.limit {
		p.closeLocked()
	}
	if p.closed {
		return false
	}
	p.queue = append(p.queue, packed)
	p.backlog += len(packed)
	p.changed.Broadcast()
	return true
}

func (p *peer) write() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.closed {
		if len(p.queue) == 0 {
			p.changed.Wait()
			continue
		}
		batch := p.queue
		p.queue = nil
		p.mu.Unlock()
		n, err := batch.WriteTo(p.conn)
		p.mu.Lock()
		p.backlog -= int(n)
		p.changed.Broadcast()
		if err != nil {
			p.closeLocked()
		}
	}
}

// close gives what is queued until deadline to leave.
func (p *peer) close(deadline time.Time) {
	_ = p.conn.SetWriteDeadline(deadline) // fails only if already closed
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.backlog > 0 && !p.closed {
		p.changed.Wait()
	}
	p.closeLocked()
}

func (p *peer) closeLocked() {
	p.closed, p.queue = true, nil
	_ = p.conn.Close() // nothing more is wanted of it
	p.changed.Broadcast()
}

// read shakes hands, calls ready, and hands each message to receive until the
// connection ends.
func (p *peer) read(kind zmq4.SocketType, budget *semaphore.Weighted, ready func(), receive func([][]byte)) (err error) {
	defer func() {
		if r := recover(); r != nil { // zmq4 indexes past the end of truncated metadata
			err = fmt.Errorf("malformed handshake: %v", r)
		}
	}()
	// Setting a deadline fails only on a closed connection, which the next read reports.
	hurry := func() { _ = p.conn.SetReadDeadline(time.Now().Add(patience)) }
	guard := &frameGuard{in: bufio.NewReader(p.conn), budget: budget, begin: hurry, left: greetingSize}
	defer guard.endMessage()

	hurry()
	zmtp, err := zmq4.Open(&guardedConn{Conn: p.conn, peer: p, guard: guard}, null.Security(), kind, nil, true, nil)
	if err != nil {
		return err
	}
	p.identity = zmtp.Peer.Meta["Identity"]
	ready()
	for {
		guard.endMessage()
		_ = p.conn.SetReadDeadline(time.Time{})
		msg, err := zmtp.RecvMsg()
		if err != nil {
			return err
		}
		if msg.Type == zmq4.UsrMsg {
			receive(msg.Frames)
		}
	}
}

// guardedConn is the connection as zmq4 sees it. zmq4 writes a command in
// pieces and then reads, so the pieces join the peer's queue together at that
// read, and cannot land inside another message.
type guardedConn struct {
	net.Conn
	peer    *peer
	guard   *frameGuard
	command []byte
}

func (c *guardedConn) Write(b []byte) (int, error) {
	c.command = append(c.command, b...)
	return len(b), nil
}

func (c *guardedConn) Read(b []byte) (int, error) {
	if c.command != nil {
		c.peer.send(c.command)
		c.command = nil
	}
	return c.guard.Read(b)
}
