package tickwire

import "time"

// packetQueue holds copies of packets, with when they arrived.
type packetQueue struct {
	packets []queuedPacket
	data    []byte
}

type queuedPacket struct {
	at  time.Duration
	end int
}

func (q *packetQueue) add(at time.Duration, packet []byte) {
	q.data = append(q.data, packet...)
	q.packets = append(q.packets, queuedPacket{at, len(q.data)})
}

func (q *packetQueue) drain(read func(at time.Duration, packet []byte)) {
	start := 0
	for _, p := range q.packets {
		read(p.at, q.data[start:p.end])
		start = p.end
	}
	q.packets, q.data = q.packets[:0], q.data[:0]
}
