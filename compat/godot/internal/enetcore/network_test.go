package enetcore

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sort"
	"testing"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

const ms = time.Millisecond

// These are never used on a socket.
var (
	serverAddr = netip.MustParseAddrPort("127.0.0.1:1")
	clientAddr = netip.MustParseAddrPort("127.0.0.1:2")
)

func testConfig() Config {
	return Config{
		Listening: true, Channels: 255, UnreliableFragments: true, Timeout: 10 * time.Second,
		MaxPeers: 8, MaxHandshakes: 64, MaxMessage: 1 << 16, MaxQueue: 4 << 20, MaxMemory: 64 << 20,
	}
}

// end is a Host with an application that accepts everyone and keeps what it is told.
type end struct {
	*Host
	addr     netip.AddrPort
	peer     *Peer // the latest
	messages []Event
	endings  []error
	warnings []error
	random   *rand.Rand
}

func newEnd(addr netip.AddrPort, config Config) *end {
	return &end{Host: NewHost(config), addr: addr, random: rand.New(rand.NewPCG(1, 2))}
}

func (e *end) handle(now time.Duration) {
	for _, event := range e.Events() {
		switch event.Kind {
		case Requested:
			bits := e.random.Uint64()
			e.Accept(now, event.Request, Secret{uint16(bits), uint16(bits >> 16), uint8(bits >> 32), uint8(bits >> 40)})
		case Connected:
			e.peer = event.Peer
		case Received:
			event.Data = bytes.Clone(event.Data)
			e.messages = append(e.messages, event)
		case Ended:
			e.endings = append(e.endings, event.Err)
		case Warned:
			e.warnings = append(e.warnings, event.Err)
		}
	}
}

type flight struct {
	at       time.Duration
	from, to netip.AddrPort
	data     []byte
}

func (e *end) poll(now time.Duration) (sent []flight) {
	var buffer [MTU]byte
	for {
		data, to := e.Poll(now, buffer[:])
		if data == nil {
			return sent
		}
		sent = append(sent, flight{now, e.addr, to, bytes.Clone(data)})
	}
}

// network joins a client and a server in virtual time.
type network struct {
	testing.TB
	now            time.Duration
	server, client *end
	random         *rand.Rand
	flights        []flight

	loss, duplication float64
	delay, jitter     time.Duration
	drop              func(flight) bool
}

func newNetwork(t testing.TB, seed uint64, config Config) *network {
	return &network{
		TB: t, now: time.Minute, delay: 5 * ms, random: rand.New(rand.NewPCG(seed, 0)), // the wire's clock soon wraps
		server: newEnd(serverAddr, config), client: newEnd(clientAddr, config),
	}
}

func connectedNetwork(t testing.TB, config Config) *network {
	n := newNetwork(t, 1, config)
	n.connect()
	n.run(50 * ms)
	return n
}

func (n *network) connect() {
	n.Helper()
	n.client.peer, n.server.peer = nil, nil
	n.client.Connect(serverAddr, 0, n.random.Uint32(), 77)
	n.await("a connection", func() bool { return n.client.peer != nil && n.server.peer != nil })
}

// step moves on to the next thing that happens, but not past a time.
func (n *network) step(limit time.Duration) {
	for _, e := range []*end{n.server, n.client} {
		for _, f := range e.poll(n.now) {
			if n.drop != nil && n.drop(f) || n.random.Float64() < n.loss {
				continue
			}
			for again := true; again; again = n.random.Float64() < n.duplication {
				f.at = n.now + n.delay + time.Duration(n.random.Int64N(int64(n.jitter)+1))
				i := sort.Search(len(n.flights), func(i int) bool { return n.flights[i].at > f.at })
				n.flights = slices.Insert(n.flights, i, f)
			}
		}
		if limit = min(limit, e.Deadline()); e.HasEvents() {
			limit = n.now
		}
	}
	if len(n.flights) > 0 {
		limit = min(limit, n.flights[0].at)
	}
	n.now = max(n.now, limit)
	for ; len(n.flights) > 0 && n.flights[0].at <= n.now; n.flights = n.flights[1:] {
		for _, e := range []*end{n.server, n.client} {
			if f := n.flights[0]; f.to == e.addr {
				e.Receive(n.now, f.from, f.data)
			}
		}
	}
	for _, e := range []*end{n.server, n.client} {
		e.Advance(n.now)
		e.handle(n.now)
	}
}

func (n *network) run(d time.Duration) {
	for until := n.now + d; n.now < until; {
		n.step(until)
	}
}

// await returns how long it took.
func (n *network) await(what string, done func() bool) time.Duration {
	n.Helper()
	start := n.now
	for limit := start + 5*time.Minute; !done(); n.step(limit) {
		if n.now >= limit {
			n.Fatalf("no %s; the client ended with %v, the server with %v", what, n.client.endings, n.server.endings)
		}
	}
	return n.now - start
}

func (n *network) send(p *Peer, channel uint8, mode Mode, data []byte) {
	if err := p.Send(channel, mode, data); err != nil {
		n.Helper()
		n.Fatal(err)
	}
}

// inject gives the server a datagram as if from the client, and returns the commands of its answer.
func (n *network) inject(commands ...wire.Command) (answer []wire.Command) {
	n.server.Receive(n.now, clientAddr, n.forge(commands...))
	n.server.handle(n.now)
	for _, f := range n.server.poll(n.now) {
		answer = append(answer, decode(n, f.data)...)
	}
	return answer
}

func (n *network) forge(commands ...wire.Command) []byte {
	header := n.client.peer.header()
	header.Timed = true
	return encode(header, commands...)
}

func encode(header wire.Header, commands ...wire.Command) []byte {
	b := header.Append(nil)
	for _, c := range commands {
		b = c.Append(b)
	}
	return b
}

func decode(t testing.TB, datagram []byte) (commands []wire.Command) {
	_, at, err := wire.DecodeHeader(datagram)
	for err == nil && at < len(datagram) {
		var c wire.Command
		at, err = c.Decode(datagram, at)
		commands = append(commands, c)
	}
	if err != nil {
		t.Fatalf("%x: %v", datagram, err)
	}
	return commands
}

func reliable(channel uint8, seq uint16, data []byte) wire.Command {
	return wire.Command{Kind: wire.Reliable, Flags: wire.WantsAck, Channel: channel, Seq: seq, Payload: data}
}

// numbered makes a message that shows any damage.
func numbered(number, size int) []byte {
	b := binary.BigEndian.AppendUint32(make([]byte, 0, size), uint32(number))
	for i := len(b); i < size; i++ {
		b = append(b, byte(number+i+i>>8))
	}
	return b
}

func (e *end) texts() (texts []string) {
	for _, m := range e.messages {
		texts = append(texts, string(m.Data))
	}
	return texts
}

// audit counts memory afresh, and compares that with the running figures and their bounds.
func audit(t testing.TB, h *Host) {
	t.Helper()
	total := 0
	for _, p := range h.peers {
		queued, held := 0, 0
		for _, l := range []list{p.queue, p.loose, p.flying} {
			for k := l.head; k != nil; k = k.next {
				queued += cost(&k.Command)
			}
		}
		for _, k := range p.early {
			held += cost(&k.Command) + reserve(&k.Command)
		}
		for _, k := range p.waiting {
			held += cost(&k.Command)
		}
		for _, m := range p.partials {
			for _, k := range m.pieces {
				held += cost(&k.Command)
			}
		}
		for _, ch := range p.channels {
			if ch != nil && ch.assembly != nil {
				held += int(ch.assembly.Total)
			}
		}
		if queued != p.queued || held != p.held || held > h.maxHeld()+h.config.MaxMessage {
			t.Fatalf("%d bytes are queued and %d held, but it counts %d and %d", queued, held, p.queued, p.held)
		}
		if len(p.waiting) > maxWaiting || len(p.partials) > maxPartials || p.acks.len() > maxAcks || p.inFlight > p.window {
			t.Fatalf("%d waiting, %d partial, %d acks, %d in flight", len(p.waiting), len(p.partials), p.acks.len(), p.inFlight)
		}
		total += queued + held
	}
	if total != h.memory || total > h.config.MaxMemory {
		t.Fatalf("%d bytes are in use, and it counts %d", total, h.memory)
	}
	s := h.handshakes
	if s.byAge.len() > h.config.MaxHandshakes || len(s.bySlot) > s.byAge.len() || len(s.byID) > len(s.bySlot)+len(h.peers) {
		t.Fatalf("handshakes: %d by age, %d by slot, %d by id", s.byAge.len(), len(s.bySlot), len(s.byID))
	}
}
