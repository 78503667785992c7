package wire

import (
	"context"
	"encoding/json"
	"strings"
	"time"
)

// Request is a message from a client, with the means to answer it.
type Request struct {
	message
	endpoint *Endpoint
	socket   *socket
	from     *peer
}

// Type returns the message type, such as "execute_request".
func (r *Request) Type() string { return r.msgType }

// Decode stores the request's content in the value that content points to.
func (r *Request) Decode(content any) error { return json.Unmarshal(r.content, content) }

// Reply answers the request. If the connection it came by is gone, the reply
// goes to the same client's new one, or nowhere.
func (r *Request) Reply(content any) error {
	msgType := strings.TrimSuffix(r.msgType, "_request") + "_reply"
	frames, _, err := r.endpoint.codec.encode(r.route, r.header, msgType, content)
	if err != nil {
		return err
	}
	if packed := pack(frames); !r.from.send(packed) && r.from.identity != "" {
		r.socket.sendTo(r.from.identity, packed)
	}
	return nil
}

// Publish broadcasts a message that the request caused, and returns its size in bytes.
func (r *Request) Publish(msgType string, content any) (size int, err error) {
	return r.endpoint.publish(r.header, msgType, content)
}

type question struct {
	id     string
	answer chan string
}

// Input asks the client that sent the request for a line of text.
func (r *Request) Input(ctx context.Context) (string, error) {
	e := r.endpoint
	frames, id, err := e.codec.encode(r.route, r.header, "input_request", map[string]any{"prompt": "", "password": false})
	if err != nil {
		return "", err
	}
	q := &question{id, make(chan string, 1)}
	e.mu.Lock()
	e.question = q
	e.mu.Unlock()

	// The client's stdin socket may still be connecting.
	for packed := pack(frames); !e.stdin.sendTo(r.from.identity, packed); {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line := <-q.answer:
		return line, nil
	}
}

func (e *Endpoint) receiveInput(r *Request) {
	var reply struct{ Value string }
	if r.msgType != "input_reply" || r.Decode(&reply) != nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	// Some clients do not say which question they answer.
	if q := e.question; q != nil && (r.parentID == "" || r.parentID == q.id) {
		q.answer <- reply.Value
		e.question = nil
	}
}
