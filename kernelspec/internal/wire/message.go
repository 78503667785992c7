package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// ProtocolVersion is the version of the messaging protocol spoken.
const ProtocolVersion = "5.4"

var (
	delimiter   = []byte("<IDS|MSG>")
	emptyObject = []byte("{}")

	errMalformed = errors.New("not a Jupyter message")
	errSignature = errors.New("wrong signature")
	errReplayed  = errors.New("a copy of an earlier message")
)

var schemes = map[string]func() hash.Hash{
	"hmac-sha256": sha256.New,
	"hmac-sha384": sha512.New384,
	"hmac-sha512": sha512.New,
}

type header struct {
	ID       string `json:"msg_id"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Type     string `json:"msg_type"`
	Version  string `json:"version"`
}

// message is a received message whose signature is right.
type message struct {
	route    [][]byte // the frames before the delimiter, which a reply repeats
	header   []byte   // as it came, to be the parent header of what it causes
	msgType  string
	parentID string
	content  []byte
}

// codec turns messages into signed frames and back.
type codec struct {
	key     []byte // empty turns signing off, as the protocol says
	hash    func() hash.Hash
	session string
	sent    atomic.Uint64

	mu sync.Mutex
	// seen is never pruned, or an old message could be replayed. Only holders
	// of the key add to it.
	seen map[[16]byte]struct{}
}

func newCodec(scheme, key string) (*codec, error) {
	h, known := schemes[scheme]
	if !known && key != "" {
		return nil, fmt.Errorf("unknown signature scheme %q: use hmac-sha256, hmac-sha384 or hmac-sha512", scheme)
	}
	return &codec{key: []byte(key), hash: h, session: rand.Text(), seen: map[[16]byte]struct{}{}}, nil
}

func (c *codec) sum(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(c.hash, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

// verify accepts each rightly signed message once.
func (c *codec) verify(signature []byte, parts [][]byte) error {
	if len(c.key) == 0 {
		return nil
	}
	sum := c.sum(parts)
	if !hmac.Equal(signature, hex.AppendEncode(nil, sum)) {
		return errSignature
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, again := c.seen[[16]byte(sum)]; again {
		return errReplayed
	}
	c.seen[[16]byte(sum)] = struct{}{}
	return nil
}

// decode checks the signature before it parses anything.
func (c *codec) decode(frames [][]byte) (message, error) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return bytes.Equal(f, delimiter) })
	if at < 0 || len(frames) < at+6 {
		return message{}, errMalformed
	}
	parts := frames[at+2 : at+6] // header, parent header, metadata, content
	if err := c.verify(frames[at+1], parts); err != nil {
		return message{}, err
	}
	var own, parent struct {
		ID   string `json:"msg_id"`
		Type string `json:"msg_type"`
	}
	if json.Unmarshal(parts[0], &own) != nil || own.Type == "" ||
		json.Unmarshal(parts[1], &parent) != nil || !json.Valid(parts[3]) {
		return message{}, errMalformed
	}
	return message{route: frames[:at], header: parts[0], msgType: own.Type, parentID: parent.ID, content: parts[3]}, nil
}

// encode returns a new message's frames and its id.
func (c *codec) encode(route [][]byte, parent []byte, msgType string, content any) (frames [][]byte, id string, err error) {
	id = c.session + "_" + strconv.FormatUint(c.sent.Add(1), 10)
	head, err := json.Marshal(header{
		ID: id, Session: c.session, Username: "kernel", Type: msgType, Version: ProtocolVersion,
		Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
	})
	if err != nil {
		return nil, "", err
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // escapes would count towards the limit on printed text
	if err := encoder.Encode(content); err != nil {
		return nil, "", fmt.Errorf("encoding %s: %w", msgType, err)
	}
	parts := [][]byte{head, parent, emptyObject, body.Bytes()}
	return slices.Concat(route, [][]byte{delimiter, hex.AppendEncode(nil, c.sum(parts))}, parts), id, nil
}
