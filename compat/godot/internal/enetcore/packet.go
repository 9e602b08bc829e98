package enetcore

import (
	"math/bits"
	"sync"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// packet is a command that owns its payload.
type packet struct {
	wire.Command
	// serial is its place among the peer's queued commands, and once sent among transmissions.
	serial          uint64
	firstAt, sentAt time.Duration
	prev, next      *packet
}

const (
	smallestClass = 5  // 32 bytes
	largestClass  = 16 // longer payloads are rare, and not worth rounding up
)

var pools [largestClass + 1]sync.Pool

func classOf(size int) int { return max(bits.Len(uint(max(size, 1)-1)), smallestClass) }

// newPacket copies a command, with room for a payload of some size.
func newPacket(c *wire.Command, room int) *packet {
	var k *packet
	if class := classOf(room); class <= largestClass {
		k, _ = pools[class].Get().(*packet)
		room = 1 << class
	}
	if k == nil {
		k = new(packet)
		k.Payload = make([]byte, 0, room)
	}
	buffer := k.Payload[:len(c.Payload)]
	copy(buffer, c.Payload)
	k.Command = *c
	k.Payload = buffer
	return k
}

func clonePacket(c *wire.Command) *packet { return newPacket(c, len(c.Payload)) }

func (k *packet) free() {
	if class := classOf(cap(k.Payload)); class <= largestClass {
		pools[class].Put(k)
	}
}

func cost(c *wire.Command) int { return len(c.Payload) + overhead }

// list is a queue that a packet can also leave from the middle.
type list struct{ head, tail *packet }

func (l *list) push(k *packet) {
	if k.prev = l.tail; l.tail == nil {
		l.head = k
	} else {
		l.tail.next = k
	}
	l.tail = k
}

func (l *list) remove(k *packet) {
	if k.prev == nil {
		l.head = k.next
	} else {
		k.prev.next = k.next
	}
	if k.next == nil {
		l.tail = k.prev
	} else {
		k.next.prev = k.prev
	}
	k.prev, k.next = nil, nil
}
