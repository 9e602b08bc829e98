package enetcore

import (
	"errors"
	"net/netip"
	"testing"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

const firstStranger = 1000

func strangerAddr(i int) netip.AddrPort {
	return netip.AddrPortFrom(serverAddr.Addr(), uint16(firstStranger+i))
}

func connectDatagram(o wire.Offer) []byte {
	return encode(wire.Header{Slot: wire.NoSlot, Timed: true},
		wire.Command{Kind: wire.Connect, Flags: wire.WantsAck, Channel: wire.Control, Seq: 1, Payload: o.Append(nil, wire.Connect)})
}

func handshakeAck(t testing.TB, verify []byte, timeError uint16) []byte {
	header, _, _ := wire.DecodeHeader(verify)
	o := decode(t, verify)[0].Offer()
	return encode(wire.Header{Slot: o.Slot, Session: o.SessionOut}, ack{wire.Control, 1, header.Time + timeError}.command())
}

func piece(kind wire.Kind, channel uint8, start uint16, number, count, size int) wire.Command {
	c := wire.Command{
		Kind: kind, Channel: channel, Sub: start, Payload: make([]byte, size),
		Number: uint32(number), Count: uint32(count), Offset: uint32(number * size), Total: uint32(count * size),
	}
	if kind == wire.Fragment {
		c.Flags, c.Seq = wire.WantsAck, start+uint16(number)
	}
	return c
}

func TestHalfOpenConnectionsKeepNoOneOutAndAmplifyNothing(t *testing.T) {
	n := newNetwork(t, 1, testConfig())
	var in, out int
	n.drop = func(f flight) bool {
		if f.to.Port() >= firstStranger {
			out += len(f.data)
		}
		return false
	}
	for i := range 5000 {
		request := connectDatagram(wire.Offer{Channels: 1, ConnectID: uint32(i / 2)})
		in += len(request)
		if n.server.Receive(n.now, strangerAddr(i/4), request); i == 2500 {
			n.client.Connect(serverAddr, 0, 1, 0)
		}
		n.server.handle(n.now)
		n.run(ms / 4)
		audit(t, n.server.Host)
	}
	n.run(time.Minute)
	if len(n.server.peers) != 1 || out == 0 || out > in {
		t.Errorf("%d peers; %d bytes answered %d", len(n.server.peers), out, in)
	}
}

func TestAnAcknowledgementMustRepeatTheSecret(t *testing.T) {
	server := newEnd(serverAddr, testConfig())
	server.Receive(0, clientAddr, connectDatagram(wire.Offer{Channels: 1}))
	server.handle(0)
	verify := server.poll(0)[0].data
	for i := range 3000 {
		server.Receive(time.Duration(i)*10*ms, clientAddr, handshakeAck(t, verify, uint16(i+1)))
	}
	if answers := len(server.poll(0)); !server.Idle() || answers > maxReminders {
		t.Errorf("wrong guesses made %d peers and %d answers", len(server.peers), answers)
	}
	if server.Receive(30*time.Second, clientAddr, handshakeAck(t, verify, 0)); server.Idle() {
		t.Error("the right one made no peer")
	}
}

func TestOneSocketMayHaveManyConnections(t *testing.T) {
	config := testConfig()
	config.MaxPeers, config.MaxHandshakes = 1000, 1000
	n := newNetwork(t, 1, config)
	for slot := range uint16(1000) {
		n.client.Connect(serverAddr, slot, uint32(slot), 0)
	}
	if n.run(3 * n.delay); len(n.server.peers) != 1000 {
		t.Errorf("%d peers", len(n.server.peers))
	}
}

func TestWhatIsHeldIsBoundedAndNeverBlocksTheNextInLine(t *testing.T) {
	for name, command := range map[string]func(i int) wire.Command{
		"early":          func(i int) wire.Command { return reliable(1, uint16(2+i), make([]byte, i%2*1000)) },
		"early openings": func(i int) wire.Command { return piece(wire.Fragment, 1, uint16(2+i), 0, 60, 1000) },
		"waiting": func(i int) wire.Command {
			return wire.Command{Kind: wire.Unreliable, Channel: 1, Seq: 1, Sub: uint16(i)}
		},
		"many partials": func(i int) wire.Command { return piece(wire.UnreliableFragment, 1, uint16(1+i), 0, 60, 1000) },
		"tiny pieces":   func(i int) wire.Command { return piece(wire.UnreliableFragment, 1, uint16(1+i/255), i%255, 256, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			n, most := connectedNetwork(t, testConfig()), 0
			for i := range 5000 {
				n.inject(command(i))
				most = max(most, n.server.memory)
			}
			if audit(t, n.server.Host); most == 0 || most > minHeld {
				t.Errorf("it held up to %d bytes", most)
			}
			n.send(n.client.peer, 0, Reliable, make([]byte, n.server.config.MaxMessage))
			n.await("message", func() bool { return len(n.server.messages) == 1 })
		})
	}
}

func TestMessagesBegunOnEveryChannelAreBounded(t *testing.T) {
	n, acks := connectedNetwork(t, testConfig()), 0
	for channel := range uint8(255) {
		acks += len(n.inject(piece(wire.Fragment, channel, 1, 0, 64, 1024)))
	}
	if audit(t, n.server.Host); acks != 5 {
		t.Errorf("%d messages of 64 KiB were begun, with room for 320 KiB", acks)
	}
}

func TestAReceiverWithNoRoomLosesNothing(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	until, most := n.now+time.Second, 0
	n.drop = func(f flight) bool {
		most = max(most, n.server.memory)
		c := decode(t, f.data)[0]
		return n.now < until && c.Kind == wire.Fragment && c.Seq == 1
	}
	var log []sent
	for i := range 40 {
		n.send(n.client.peer, 0, Reliable, numbered(i, 30000))
		log = append(log, sent{0, Reliable, 30000})
	}
	n.await("messages", func() bool { return len(n.server.messages) == len(log) })
	if checkDelivery(t, log, n.server.messages); most < minHeld-2000 || most > minHeld+1<<16 {
		t.Errorf("it held up to %d bytes", most)
	}
}

func TestBadPieces(t *testing.T) {
	for _, kind := range []wire.Kind{wire.Fragment, wire.UnreliableFragment} {
		for name, c := range map[string]struct {
			spoil func(*wire.Command)
			want  error
		}{
			"overlap":     {func(c *wire.Command) { c.Offset-- }, errPieces},
			"short":       {func(c *wire.Command) { c.Payload = c.Payload[1:] }, errPieces},
			"other total": {func(c *wire.Command) { c.Total++ }, errPieces},
			"huge":        {func(c *wire.Command) { c.Total = 1 << 31 }, ErrTooLarge},
		} {
			n, second := connectedNetwork(t, testConfig()), piece(kind, 0, 1, 1, 2, 10)
			c.spoil(&second)
			n.inject(piece(kind, 0, 1, 0, 2, 10), second)
			told := n.server.warnings
			if kind == wire.Fragment {
				told = n.server.endings
			}
			if audit(t, n.server.Host); len(n.server.messages) > 0 || !errors.Is(errors.Join(told...), c.want) {
				t.Errorf("%v, %s: %d messages, %v", kind, name, len(n.server.messages), told)
			}
		}
	}
}

func TestAPeerThatNeverAcknowledges(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	n.loss = 1
	var err error
	for err == nil {
		err = n.server.peer.Send(0, Reliable, nil)
	}
	if audit(t, n.server.Host); !errors.Is(err, ErrQueueFull) || n.server.memory != n.server.config.MaxQueue {
		t.Errorf("%v with %d bytes", err, n.server.memory)
	}
	n.await("time-out", func() bool { return len(n.server.endings) > 0 })
	if n.server.memory != 0 {
		t.Errorf("%d bytes outlive it", n.server.memory)
	}
}

func TestOneMissingAckStopsAChannelWithinTheWindowButNotUnreliableTraffic(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	n.drop = func(f flight) bool {
		for _, c := range decode(t, f.data) {
			if c.Kind == wire.Reliable && c.Seq == 1 {
				return true
			}
		}
		return false
	}
	n.server.config.MaxMessage = 1 << 20                   // so that it has room to hold them all
	n.send(n.client.peer, 0, Reliable, make([]byte, 1372)) // so that little is lost along with it
	for range 2*maxSpan - 1 {
		n.send(n.client.peer, 0, Reliable, nil)
	}
	n.run(2 * time.Second)
	n.send(n.client.peer, 0, Unsequenced, nil)
	n.send(n.client.peer, 1, Ordered, nil)
	n.run(n.delay)
	if unsent := n.client.peer.channel(0).unsent; len(n.server.messages) != 2 || unsent != maxSpan {
		t.Errorf("%d messages arrived, and %d wait to be sent", len(n.server.messages), unsent)
	}
}

func TestThePeerThatUsesTheMostMemoryIsDropped(t *testing.T) {
	r := newRelay(3)
	r.server.config.MaxMemory = 100_000
	for i, size := range []int{10_000, 60_000, 40_000} {
		if err := r.peers[i].Send(0, Reliable, make([]byte, size)); err != nil {
			t.Fatal(err)
		}
	}
	r.server.handle(0)
	if audit(t, r.server.Host); len(r.server.endings) != 1 || !errors.Is(r.server.endings[0], ErrMemory) || r.peers[1].state != ended {
		t.Errorf("endings: %v", r.server.endings)
	}
}

func TestSendSaysWhatIsWrong(t *testing.T) {
	config := testConfig()
	config.Channels, config.MaxQueue = 2, 1000
	p := connectedNetwork(t, config).client.peer
	for _, c := range []struct{ got, want error }{
		{p.Send(2, Reliable, nil), ErrChannel},
		{p.Send(0, Reliable, make([]byte, config.MaxMessage+1)), ErrTooLarge},
		{p.Send(0, Reliable, make([]byte, config.MaxMessage)), nil},
		{p.Send(0, Unsequenced, nil), ErrQueueFull},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

// FuzzReceive gives a server datagrams from a peer and a stranger, and a client that is connecting
// the same. The input is a series of: how long to wait, the length, the commands.
func FuzzReceive(f *testing.F) {
	script := func(commands ...wire.Command) (b []byte) {
		for _, c := range commands {
			b = c.Append(append(b, 1, byte(c.Size())))
		}
		return b
	}
	offer := wire.Offer{Channels: 1, Throttle: defaultThrottle}
	f.Add(script(reliable(0, 2, []byte("b")), wire.Command{Kind: wire.Unreliable, Seq: 1, Sub: 1}, reliable(0, 1, nil)))
	f.Add(script(piece(wire.Fragment, 0, 1, 1, 2, 3), piece(wire.Fragment, 0, 1, 0, 2, 3), ack{0, 1, 0}.command()))
	f.Add(script(piece(wire.UnreliableFragment, 0, 1, 1, 2, 3), piece(wire.UnreliableFragment, 0, 1, 0, 2, 3), hangUp(1, 0)))
	f.Add(script(wire.Command{Kind: wire.Connect, Payload: offer.Append(nil, wire.Connect)}, wire.Command{Kind: wire.Unsequenced, Sub: 9}))
	f.Add(script(wire.Command{Kind: wire.Verify, Flags: wire.WantsAck, Payload: offer.Append(nil, wire.Verify)}, reliable(0, 1, nil)))
	f.Fuzz(func(t *testing.T, input []byte) {
		n := connectedNetwork(t, testConfig())
		n.send(n.server.peer, 0, Reliable, make([]byte, 3000))
		n.client.Connect(serverAddr, 1, 0, 0)
		for len(input) >= 2 {
			body := input[2:min(len(input), 2+int(input[1]))]
			n.now, input = n.now+time.Duration(input[0])*10*ms, input[2+len(body):]
			n.server.Receive(n.now, clientAddr, append(n.forge(), body...))
			n.server.Receive(n.now, strangerAddr(0), append(encode(wire.Header{Slot: wire.NoSlot}), body...))
			n.server.Receive(n.now, strangerAddr(0), body)
			n.client.Receive(n.now, serverAddr, append(encode(wire.Header{Slot: 1, Timed: true}), body...))
			for _, e := range []*end{n.server, n.client} {
				e.Advance(n.now)
				e.handle(n.now)
				for _, f := range e.poll(n.now) {
					if len(decode(t, f.data)) == 0 || len(f.data) > MTU {
						t.Fatalf("it sent %x", f.data)
					}
				}
				if audit(t, e.Host); e.Deadline() <= n.now {
					t.Fatal("a timer would fire for ever")
				}
			}
		}
	})
}

func TestAMessageOfTooManyPiecesIsNotHeld(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	most := n.server.maxPieces()
	if n.inject(piece(wire.UnreliableFragment, 1, 1, 0, most+1, 1)); n.server.peer.held != 0 || len(n.server.warnings) != 1 {
		t.Fatalf("%d bytes are held, with the warnings %v", n.server.peer.held, n.server.warnings)
	}
	for i := range most {
		n.inject(piece(wire.UnreliableFragment, 1, 1, most-1-i, most, 1))
	}
	if len(n.server.messages) != 1 {
		t.Fatalf("%d messages came of %d pieces", len(n.server.messages), most)
	}
}
