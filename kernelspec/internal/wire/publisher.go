package wire

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

const (
	maxEarly  = 1 << 20 // bytes kept for the first subscriber
	maxTopics = 64      // subscriptions of one peer
	maxTopic  = 255     // bytes in one
)

// publisher is the sending side of the iopub channel.
//
// A client's shell socket often connects before its iopub socket, and would
// miss the output of its first request. So what is published before anyone has
// subscribed is kept for the first who does.
type publisher struct {
	mu         sync.Mutex
	topics     map[*peer][]string // the prefixes that each subscriber wants
	early      []publication
	earlyBytes int
}

type publication struct {
	topic  string
	packed []byte
}

// receive takes a subscription, 1 and a prefix, or its end, 0 and the prefix.
func (b *publisher) receive(s *socket, from *peer, frames [][]byte) {
	if len(frames) != 1 || len(frames[0]) == 0 || len(frames[0]) > 1+maxTopic {
		return
	}
	s.welcome(from)
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.topics, func(p *peer, _ []string) bool { return p.gone() })
	prefix := string(frames[0][1:])
	topics := slices.DeleteFunc(b.topics[from], func(t string) bool { return t == prefix })
	if frames[0][0] == 1 && len(topics) < maxTopics {
		topics = append(topics, prefix)
	}
	b.topics[from] = topics

	for _, p := range b.early {
		b.deliver(p)
	}
	b.early, b.earlyBytes = nil, maxEarly
}

func (b *publisher) publish(p publication) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.earlyBytes < maxEarly {
		b.early = append(b.early, p)
		b.earlyBytes += len(p.packed)
	}
	b.deliver(p)
}

func (b *publisher) deliver(p publication) {
	wanted := func(prefix string) bool { return strings.HasPrefix(p.topic, prefix) }
	for to, topics := range b.topics {
		if slices.ContainsFunc(topics, wanted) && !to.send(p.packed) {
			delete(b.topics, to)
		}
	}
}
