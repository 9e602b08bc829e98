package tickwire

import "github.com/tickwire/tickwire/internal/link"

// keptInbox is the largest buffer that an inbox holds on to when it is reset.
const keptInbox = 1 << 20

// inbox keeps received messages until the game is ready for them.
type inbox[From any] struct {
	messages []inboxMessage[From]
	data     []byte
}

type inboxMessage[From any] struct {
	from From
	end  int
	lane link.Lane
}

func (in *inbox[From]) add(from From, lane link.Lane, data []byte) {
	in.data = append(in.data, data...)
	in.messages = append(in.messages, inboxMessage[From]{from, len(in.data), lane})
}

// size is about the bytes held.
func (in *inbox[From]) size() int { return len(in.data) + 24*len(in.messages) }

func (in *inbox[From]) each(handle func(from From, lane link.Lane, data []byte)) {
	start := 0
	for _, m := range in.messages {
		handle(m.from, m.lane, in.data[start:m.end:m.end])
		start = m.end
	}
}

func (in *inbox[From]) reset() {
	if in.size() > keptInbox {
		*in = inbox[From]{}
	}
	clear(in.messages)
	in.messages, in.data = in.messages[:0], in.data[:0]
}
