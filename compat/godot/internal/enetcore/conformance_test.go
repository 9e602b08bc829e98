package enetcore

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/godot/internal/vectors"
	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// standIn plays one side of a capture. It is given what that side received, makes the choices that
// side made, and notes what it tells its application and what it acknowledges.
type standIn struct {
	*testing.T
	*Host
	capture vectors.Capture
	client  int // 0 for the server
	now     time.Duration
	peers   map[int]*Peer // by client
	seen    []vectors.Event
	acks    map[string]bool
	// farewells holds the seq of that side's DISCONNECT. Ours differs, as we ping at other times.
	farewells map[int]uint16
}

func (s *standIn) sent(d vectors.Datagram) bool { return (d.Dir == "s2c") == (s.client == 0) }

func clientOf(addr netip.AddrPort) int { return int(addr.Port()) - firstStranger }

func ackName(client int, c wire.Command) string {
	return fmt.Sprintf("client %d, channel %d, seq %d, time %d", client, c.Channel, c.Sub, c.Time)
}

// replay also returns the acknowledgements that the side itself sent.
func replay(t *testing.T, capture vectors.Capture, client int) (s *standIn, acks []string) {
	config := testConfig()
	config.MaxPeers, config.MaxMessage, config.Timeout = 4095, 32<<20, time.Hour
	s = &standIn{
		T: t, Host: NewHost(config), capture: capture, client: client,
		peers: map[int]*Peer{}, acks: map[string]bool{}, farewells: map[int]uint16{},
	}
	for i, d := range capture.Datagrams {
		if d.Dir != "c2s" && d.Dir != "s2c" {
			t.Fatalf("datagram %d has the unknown direction %q", i, d.Dir)
		}
		switch s.now = time.Duration(d.MS) * ms; {
		case client != 0 && d.Client != client:
		case s.sent(d):
			for _, c := range decode(t, d.Hex) {
				if s.imitate(d.Client, c); c.Kind == wire.Ack {
					acks = append(acks, ackName(d.Client, c))
				}
			}
		case !d.Dropped:
			s.Receive(s.now, strangerAddr(d.Client), s.renumber(d))
		}
		s.settle(capture.Datagrams[i:])
	}
	return s, acks
}

func (s *standIn) imitate(client int, c wire.Command) {
	p := s.peers[client]
	switch {
	case c.Kind == wire.Connect && (p == nil || p.connectID != c.Offer().ConnectID):
		o := c.Offer()
		s.config.Channels = int(o.Channels)
		s.peers[client] = s.Connect(strangerAddr(client), o.Slot, o.ConnectID, o.Data)
	case c.Kind != wire.Disconnect || p == nil:
	case c.Flags&wire.WantsAck != 0:
		s.farewells[client] = c.Seq
		for p.flying.head != nil && p.state == connected { // pings of ours that the capture cannot answer
			p.retire(s.now, &p.control, 0)
		}
		p.Close(s.now, c.Data)
	default:
		p.Owner = "aborted" // libenet tells its application nothing of that
		p.Fail(c.Data, nil)
	}
}

func (s *standIn) renumber(d vectors.Datagram) []byte {
	seq, leaving := s.farewells[d.Client]
	if !leaving {
		return d.Hex
	}
	header, _, _ := wire.DecodeHeader(d.Hex)
	commands := slices.DeleteFunc(decode(s, d.Hex), func(c wire.Command) bool { return c.Kind == wire.Ack && c.Channel == wire.Control && c.Sub != seq })
	for i, c := range commands {
		if c.Kind == wire.Ack && c.Channel == wire.Control {
			commands[i].Sub = s.peers[d.Client].control.sent
		}
	}
	return encode(header, commands...)
}

// answer does with a request what the recorded server went on to do.
func (s *standIn) answer(r *Request, future []vectors.Datagram) {
	var secret Secret
	for _, d := range future {
		for _, c := range decode(s, d.Hex) {
			switch {
			case d.Client != clientOf(r.From):
			case c.Kind == wire.Verify:
				o := c.Offer()
				secret = Secret{Slot: o.Slot, SessionIn: o.SessionIn, SessionOut: o.SessionOut}
			case c.Kind == wire.Ack && d.Dir == "c2s" && !d.Dropped && c.Channel == wire.Control && c.Sub == 1:
				secret.Time = c.Time
				s.Accept(s.now, r, secret)
				return
			}
		}
	}
}

func (s *standIn) settle(future []vectors.Datagram) {
	for _, e := range s.Events() {
		switch e.Kind {
		case Requested:
			s.answer(e.Request, future)
		case Connected:
			s.peers[clientOf(e.Peer.addr)] = e.Peer
			seen := vectors.Event{Event: "connect"}
			if s.client == 0 {
				seen.Data = e.Peer.Data()
			}
			s.seen = append(s.seen, seen)
		case Received:
			s.seen = append(s.seen, vectors.Event{Event: "receive", Channel: int(e.Channel), Hex: bytes.Clone(e.Data)})
		case Ended:
			if left, ok := errors.AsType[*DisconnectError](e.Err); ok {
				s.seen = append(s.seen, vectors.Event{Event: "disconnect", Data: left.Data})
			} else if e.Err != nil {
				s.Errorf("at %v: %v", s.now, e.Err)
			} else if e.Peer.Owner == nil {
				s.seen = append(s.seen, vectors.Event{Event: "disconnect"})
			}
		case Warned:
			s.Errorf("at %v: %v", s.now, e.Err)
		}
	}
	for _, f := range (&end{Host: s.Host}).poll(s.now) {
		for _, c := range decode(s, f.data) {
			if c.Kind == wire.Ack {
				s.acks[ackName(clientOf(f.to), c)] = true
			}
		}
	}
}

// scriptLines gives the lines that a Godot 3 script logs of peers and bytes, and "rpc NAME" for a
// call. The framing is read just far enough for that.
func (s *standIn) scriptLines() (lines []string) {
	le := binary.LittleEndian
	for _, e := range s.seen {
		switch {
		case e.Event == "connect":
			lines = append(lines, fmt.Sprint("peer_connected ", cmp.Or(e.Data, 1)))
		case e.Event == "disconnect":
			if s.client == 0 {
				lines = append(lines, "peer_disconnected")
			}
		case e.Channel == 0:
			lines = append(lines, []string{fmt.Sprint("peer_connected ", le.Uint32(e.Hex[4:])), "peer_disconnected"}[e.Hex[0]])
		default:
			source, target, packet := le.Uint32(e.Hex), int32(le.Uint32(e.Hex[4:])), e.Hex[8:]
			if s.client == 0 && (target > 1 || target == -1) {
				continue // only relayed
			}
			switch packet[0] {
			case 0:
				name, _, _ := bytes.Cut(packet[5:], []byte{0})
				lines = append(lines, "rpc "+string(name))
			case 4:
				lines = append(lines, fmt.Sprintf("bytes from %d len %d", source, len(packet)-1))
			}
		}
	}
	return lines
}

// comparableLines cuts a script's log down to what scriptLines gives.
func comparableLines(log []string) (lines []string) {
	for _, line := range log {
		switch words := strings.Fields(line); words[0] {
		case "peer_connected", "bytes":
			lines = append(lines, line)
		case "peer_disconnected":
			lines = append(lines, words[0])
		case "rpc":
			lines = append(lines, words[0]+" "+words[1])
		}
	}
	return lines
}

func TestConformanceEachSideSeesWhatItsApplicationSaw(t *testing.T) {
	vectors.Each(t, vectors.Captures, func(t *testing.T, capture vectors.Capture) {
		sides := slices.AppendSeq(slices.Collect(maps.Keys(capture.Events)), maps.Keys(capture.ScriptLog))
		if len(sides) == 0 {
			t.Fatal("it has neither events nor a script's log")
		}
		for _, side := range sides {
			client := 0
			if _, err := fmt.Sscanf(side, "client%d", &client); err != nil && side != "server" {
				t.Fatalf("the side %q is unknown", side)
			}
			s, acks := replay(t, capture, client)
			for _, ack := range acks {
				if !s.acks[ack] {
					t.Errorf("%s did not acknowledge %s", side, ack)
				}
			}
			if want, ok := capture.Events[side]; ok {
				if got, want := fmt.Sprintf("%v", s.seen), fmt.Sprintf("%v", want); got != want {
					t.Errorf("%s saw\n%s, want\n%s", side, got, want)
				}
			} else if got, want := s.scriptLines(), comparableLines(capture.ScriptLog[side]); !slices.Equal(got, want) {
				t.Errorf("%s saw\n%q, want\n%q", side, got, want)
			}
		}
	})
}
