package enetcore

import (
	"errors"
	"slices"
	"testing"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

func leftWith(endings []error, data uint32) bool {
	left, ok := errors.AsType[*DisconnectError](errors.Join(endings...))
	return len(endings) == 1 && ok && left.Data == data
}

func TestTheHandshakeSurvivesTheLossOfAnyOfItsDatagrams(t *testing.T) {
	for lost := range 1 << 6 {
		n, count := newNetwork(t, 1, testConfig()), 0
		n.drop = func(flight) bool { count++; return lost>>(count-1)&1 != 0 }
		n.connect()
		n.run(time.Minute)
		if len(n.server.peers) != 1 || n.server.peer.Data() != 77 || len(n.client.endings)+len(n.server.endings) > 0 {
			t.Fatalf("losing %06b: %d peers; %v, %v", lost, len(n.server.peers), n.client.endings, n.server.endings)
		}
	}
}

func TestTermsAreCutDownAndKept(t *testing.T) {
	for _, c := range []struct{ asked, want wire.Offer }{
		{wire.Offer{MTU: 1, Window: 1, Channels: 3}, wire.Offer{MTU: 576, Window: 4096, Channels: 3}},
		{wire.Offer{MTU: 1 << 31, Window: 1 << 31, Channels: 255}, wire.Offer{MTU: 1400, Window: 65536, Channels: 9}},
	} {
		config := testConfig()
		config.Channels = 9
		server := newEnd(serverAddr, config)
		server.Receive(0, clientAddr, connectDatagram(c.asked))
		server.handle(0)
		verify := server.poll(0)[0].data
		got := decode(t, verify)[0].Offer()
		if got.MTU != c.want.MTU || got.Window != c.want.Window || got.Channels != c.want.Channels {
			t.Errorf("asked %+v, got %+v", c.asked, got)
		}
		server.Receive(0, clientAddr, handshakeAck(t, verify, 0))
		server.handle(0)
		if err := server.peer.Send(0, Reliable, make([]byte, config.MaxMessage)); err != nil {
			t.Fatal(err)
		}
		total := 0
		for _, f := range server.poll(0) {
			if total += len(f.data); len(f.data) != int(got.MTU) || total > int(got.Window) {
				t.Fatalf("a datagram of %d bytes makes %d, under %+v", len(f.data), total, got)
			}
		}
		if total < int(got.Window)/2 {
			t.Errorf("only %d bytes went, under %+v", total, got)
		}
	}
}

func TestAFullServerRefusesAtOnce(t *testing.T) {
	config := testConfig()
	config.MaxPeers = 1
	n := newNetwork(t, 1, config)
	for slot := range uint16(2) { // both are answered before either is in
		n.client.Connect(serverAddr, slot, uint32(slot), 0)
	}
	n.run(4 * n.delay)
	n.client.Connect(serverAddr, 2, 2, 0)
	n.run(2 * n.delay)
	if len(n.server.peers) != 1 || len(n.client.peers) != 1 || !errors.Is(errors.Join(n.server.warnings...), errFull) {
		t.Errorf("%d and %d connections; %v", len(n.server.peers), len(n.client.peers), n.server.warnings)
	}
}

func TestStraysAreDropped(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	good, message := n.client.peer.header(), reliable(0, 1, []byte("x"))
	good.Timed = true
	session, slot, untimed := good, good, good
	session.Session, slot.Slot, untimed.Timed = good.Session^1, good.Slot^1, false
	for _, header := range []wire.Header{session, slot, untimed} {
		n.server.Receive(n.now, clientAddr, encode(header, message))
	}
	n.server.Receive(n.now, strangerAddr(0), encode(good, message))
	n.server.Receive(n.now, clientAddr, connectDatagram(wire.Offer{Channels: 1, ConnectID: n.client.peer.connectID}))
	if answer := n.inject(); len(answer)+len(n.server.messages) > 0 {
		t.Errorf("answered %v and delivered %q", answer, n.server.texts())
	}
	n.inject(message, wire.Command{Kind: 15}, reliable(0, 2, []byte("y")))
	if got := n.server.texts(); !slices.Equal(got, []string{"x"}) {
		t.Errorf("around an unknown command, got %q", got)
	}
}

func TestKeepAliveAndTimeout(t *testing.T) {
	n, datagrams := connectedNetwork(t, testConfig()), 0
	n.drop = func(flight) bool { datagrams++; return false }
	n.run(100 * time.Second)
	if len(n.server.endings) > 0 || datagrams < 400 || datagrams > 800 {
		t.Fatalf("an idle connection took %d datagrams and ended with %v", datagrams, n.server.endings)
	}
	n.loss, datagrams = 1, 0
	took := n.await("time-out", func() bool { return len(n.server.endings)+len(n.client.endings) == 2 })
	if !errors.Is(n.server.endings[0], ErrTimeout) || took < 10*time.Second || took > 12*time.Second || datagrams > 40 {
		t.Errorf("%v after %v and %d datagrams", n.server.endings, took, datagrams)
	}
	n.client.Connect(serverAddr, 0, 1, 0)
	n.await("failure to connect", func() bool { return len(n.client.endings) == 2 })
	if !errors.Is(n.client.endings[1], ErrTimeout) || n.client.Deadline() != Never {
		t.Errorf("connecting to no one: %v", n.client.endings[1])
	}
}

func TestCloseDeliversWhatWasSentFirst(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	n.loss = 0.2
	for i := range 100 {
		n.send(n.client.peer, uint8(i%2), Reliable, numbered(i, 3000))
	}
	n.client.peer.Close(n.now, 9)
	if err := n.client.peer.Send(0, Reliable, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("a later Send gave %v", err)
	}
	n.await("end", func() bool { return len(n.server.endings)+len(n.client.endings) == 2 })
	if len(n.server.messages) != 100 || !leftWith(n.server.endings, 9) || n.client.endings[0] != nil {
		t.Errorf("%d messages; %v, %v", len(n.server.messages), n.server.endings, n.client.endings)
	}
	audit(t, n.client.Host)
	n.connect()
}

func TestCloseSaysWhenItCouldNotDeliver(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	n.loss = 1
	n.send(n.client.peer, 0, Reliable, nil)
	n.client.peer.Close(n.now, 0)
	n.server.peer.Close(n.now, 0)
	took := n.await("end", func() bool { return len(n.server.endings) > 0 })
	n.await("end", func() bool { return len(n.client.endings) > 0 })
	if !errors.Is(n.client.endings[0], ErrTimeout) || n.server.endings[0] != nil || took > farewellWait+timerGrain {
		t.Errorf("with data: %v; without: %v after %v", n.client.endings, n.server.endings, took)
	}
}

func TestFailSendsOneDatagram(t *testing.T) {
	n, datagrams := connectedNetwork(t, testConfig()), 0
	n.drop = func(flight) bool { datagrams++; return false }
	n.send(n.server.peer, 0, Reliable, nil)
	n.server.peer.Fail(4, nil)
	n.run(time.Minute)
	if datagrams != 1 || !leftWith(n.client.endings, 4) || len(n.client.messages) > 0 {
		t.Errorf("%d datagrams; %v", datagrams, n.client.endings)
	}
}

func TestCompressionIsNamed(t *testing.T) {
	n := connectedNetwork(t, testConfig())
	for range 3 {
		n.server.Receive(n.now, strangerAddr(0), encode(wire.Header{Slot: wire.NoSlot, Compressed: true}))
	}
	header := n.client.peer.header()
	header.Compressed = true
	n.server.Receive(n.now, clientAddr, encode(header))
	n.inject()
	if s := n.server; len(s.warnings) != 1 || !errors.Is(s.warnings[0], ErrCompressed) || !errors.Is(errors.Join(s.endings...), ErrCompressed) {
		t.Errorf("warnings %v, endings %v", s.warnings, s.endings)
	}
}
