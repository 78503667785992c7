package wire

import (
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"
	"golang.org/x/sync/semaphore"
)

// maxPeers is the number of connections to one socket. When it is reached, the
// oldest that has shown no sign of being a client makes room, or else the newest.
const maxPeers = 256

// socket accepts peers and serves each in a goroutine of its own.
type socket struct {
	listener net.Listener
	kind     zmq4.SocketType
	budget   *semaphore.Weighted
	complain func(what string, why error)
	receive  func(s *socket, from *peer, frames [][]byte)

	mu       sync.Mutex
	peers    []*peer            // oldest first
	names    map[*peer]string   // the identities of those past the handshake
	regulars map[*peer]struct{} // those that have signed a message or subscribed
}

func (s *socket) accept() {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of file descriptors, most likely
			time.Sleep(50 * time.Millisecond)
			continue
		}
		p := newPeer(conn)
		s.add(p)
		go s.serve(p)
	}
}

func (s *socket) add(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.peers) == maxPeers {
		i := slices.IndexFunc(s.peers, func(p *peer) bool { _, ok := s.regulars[p]; return !ok })
		if i < 0 {
			i = len(s.peers) - 1
		}
		s.peers[i].close(time.Now())
		s.peers = slices.Delete(s.peers, i, i+1)
	}
	s.peers = append(s.peers, p)
}

func (s *socket) serve(p *peer) {
	ready := func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.names[p] = p.identity
	}
	err := p.read(s.kind, s.budget, ready, func(frames [][]byte) { s.receive(s, p, frames) })
	if !errors.Is(err, io.EOF) && !errors.Is(err, net.ErrClosed) && !errors.Is(err, syscall.ECONNRESET) {
		s.complain("dropped a connection", err)
	}
	p.close(time.Now())

	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = slices.DeleteFunc(s.peers, func(q *peer) bool { return q == p })
	delete(s.names, p)
	delete(s.regulars, p)
}

// welcome marks a peer as a client.
func (s *socket) welcome(p *peer) {
	p.trust()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.regulars[p] = struct{}{}
}

// sendTo sends to the peers of an identity and reports whether there was one.
func (s *socket) sendTo(identity string, packed []byte) (sent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for p, name := range s.names {
		if name == identity && p.send(packed) {
			sent = true
		}
	}
	return sent
}

func (s *socket) close(deadline time.Time) {
	_ = s.listener.Close() // nothing more is wanted of it
	s.mu.Lock()
	peers := slices.Clone(s.peers)
	s.mu.Unlock()
	for _, p := range peers {
		p.close(deadline)
	}
}
