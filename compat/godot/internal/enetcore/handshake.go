package enetcore

import (
	"net/netip"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

// defaultThrottle is what libenet asks for. It is only echoed: we never discard what we send.
var defaultThrottle = [3]uint32{5000, 2, 2}

// Request is a CONNECT from an address that may be forged.
type Request struct {
	From  netip.AddrPort
	Offer wire.Offer

	secret     Secret
	at         time.Duration // of the first answer
	remindAt   time.Duration
	reminders  int
	unmeasured bool // it was answered twice, so the acknowledgement gives no round trip
}

// Secret is what a client must repeat to show that it receives at its address. It should be random.
type Secret struct {
	Slot, Time            uint16
	SessionIn, SessionOut uint8
}

// handshakes is the half-open connections. They take no place of a peer, and the oldest gives way to
// a new one, so a flood must turn over the whole table within a client's round trip to keep it out.
type handshakes struct {
	byID   map[address]*Request // nil for those that became peers
	bySlot map[address]*Request
	byAge  ring[*Request]
}

func newHandshakes() handshakes {
	return handshakes{byID: map[address]*Request{}, bySlot: map[address]*Request{}}
}

func (r *Request) id() address   { return address{r.From, r.Offer.ConnectID} }
func (r *Request) slot() address { return address{r.From, uint32(r.secret.Slot)} }

func (s *handshakes) forget(r *Request) {
	if s.bySlot[r.slot()] == r {
		delete(s.bySlot, r.slot())
		delete(s.byID, r.id())
	}
}

func (h *Host) receiveRequest(now time.Duration, from netip.AddrPort, header wire.Header, datagram []byte, at int) {
	if !h.config.Listening {
		return
	}
	if header.Compressed {
		h.warn(now, from, ErrCompressed)
		// The client's slot cannot be read, but Godot's is always 0.
		if len(datagram) >= wire.MaxHeader+wire.Disconnect.Size() {
			h.reply(from, wire.Header{}, hangUp(1, 0))
		}
		return
	}
	var c wire.Command
	if _, err := c.Decode(datagram, at); err != nil || c.Kind != wire.Connect {
		return
	}
	offer := c.Offer()
	if offer.Channels < 1 || offer.Channels > wire.Control || offer.Slot >= wire.NoSlot {
		return
	}
	switch r, known := h.handshakes.byID[address{from, offer.ConnectID}]; {
	case r != nil:
		r.unmeasured = true
		h.verify(r)
	case known:
	case len(h.peers) >= h.config.MaxPeers:
		h.Refuse(&Request{From: from, Offer: offer}, 0)
		h.warn(now, from, errFull)
	default:
		h.events = append(h.events, Event{Kind: Requested, Request: &Request{From: from, Offer: offer}})
	}
}

// Refuse tells a client at once that it may not connect.
func (h *Host) Refuse(r *Request, data uint32) {
	h.reply(r.From, wire.Header{Slot: r.Offer.Slot}, hangUp(1, data))
}

// Accept answers a Request. The Connected event comes when the client has acknowledged that.
func (h *Host) Accept(now time.Duration, r *Request, secret Secret) {
	s := &h.handshakes
	if _, known := s.byID[r.id()]; known {
		return
	}
	for s.byAge.len() >= h.config.MaxHandshakes || s.byAge.len() > 0 && now-(*s.byAge.at(0)).at > handshakeLife {
		s.forget(s.byAge.pop())
	}
	r.at, r.secret = now, Secret{secret.Slot % wire.NoSlot, secret.Time, secret.SessionIn & 3, secret.SessionOut & 3}
	// Only a socket with many connections to us finds a slot taken. If all tries fail, it asks again.
	const tries, stride = 32, 1021
	for range tries {
		if s.bySlot[r.slot()] == nil && h.peers[r.slot()] == nil {
			s.byID[r.id()], s.bySlot[r.slot()] = r, r
			s.byAge.push(r)
			h.verify(r)
			return
		}
		r.secret.Slot = (r.secret.Slot + stride) % wire.NoSlot
	}
}

// terms cuts an offer down to what both ends can do.
func (h *Host) terms(o wire.Offer) wire.Offer {
	o.MTU = min(max(o.MTU, minMTU), MTU)
	o.Window = min(max(o.Window, minWindow), maxWindow)
	o.Channels = min(o.Channels, uint32(h.config.Channels))
	o.BandwidthIn, o.BandwidthOut = 0, 0
	return o
}

// verify is never on a timer. Its datagram is shorter than the CONNECT's, so a forger gains nothing.
func (h *Host) verify(r *Request) {
	o := h.terms(r.Offer)
	o.Slot, o.SessionIn, o.SessionOut = r.secret.Slot, r.secret.SessionIn, r.secret.SessionOut
	var fields [40]byte
	h.reply(r.From, wire.Header{Slot: r.Offer.Slot, Session: o.SessionIn, Timed: true, Time: r.secret.Time},
		wire.Command{Kind: wire.Verify, Flags: wire.WantsAck, Channel: wire.Control, Seq: 1, Payload: o.Append(fields[:0], wire.Verify)})
}

// finishHandshake returns a new Peer if a datagram acknowledges a VERIFY_CONNECT.
func (h *Host) finishHandshake(now time.Duration, slot address, header wire.Header, datagram []byte, at int) *Peer {
	r := h.handshakes.bySlot[slot]
	if r == nil || header.Session != r.secret.SessionOut || now-r.at > handshakeLife {
		return nil
	}
	if header.Compressed {
		h.warn(now, r.From, ErrCompressed)
		h.turnAway(r)
		return nil
	}
	for c := (wire.Command{}); at < len(datagram); {
		var err error
		if at, err = c.Decode(datagram, at); err != nil {
			break
		}
		if c.Kind == wire.Ack && c.Channel == wire.Control && c.Sub == 1 && c.Time == r.secret.Time {
			return h.admit(now, r)
		}
	}
	// It knows the slot and the session, so it had our answer, and its acknowledgement was lost.
	if r.reminders < maxReminders && now >= r.remindAt {
		r.reminders, r.remindAt, r.unmeasured = r.reminders+1, now+reminderInterval<<(r.reminders/2), true
		h.verify(r)
	}
	return nil
}

// turnAway refuses a client that takes itself for connected.
func (h *Host) turnAway(r *Request) {
	h.handshakes.forget(r)
	h.reply(r.From, wire.Header{Slot: r.Offer.Slot, Session: r.secret.SessionIn}, hangUp(2, 0))
}

func (h *Host) admit(now time.Duration, r *Request) *Peer {
	if len(h.peers) >= h.config.MaxPeers {
		h.turnAway(r)
		h.warn(now, r.From, errFull)
		return nil
	}
	h.handshakes.forget(r)
	h.handshakes.byID[r.id()] = nil
	p := &Peer{addr: r.From, slot: r.secret.Slot, connectID: r.Offer.ConnectID, data: r.Offer.Data}
	p.sessionIn, p.sessionOut, p.control.sent = r.secret.SessionOut, r.secret.SessionIn, 1
	if !r.unmeasured {
		p.measure(now - r.at)
	}
	h.add(p)
	p.establish(now, r.Offer)
	return p
}

func (p *Peer) establish(now time.Duration, theirs wire.Offer) {
	o := p.host.terms(theirs)
	p.state, p.remoteSlot, p.ackedAt = connected, o.Slot, now
	p.mtu, p.window, p.channelCount = int(o.MTU), int(o.Window), int(o.Channels)
	p.host.events = append(p.host.events, Event{Kind: Connected, Peer: p})
}

// Connect begins a connection, from a slot that has none to that address. The id should be random.
func (h *Host) Connect(to netip.AddrPort, slot uint16, id, data uint32) *Peer {
	p := &Peer{addr: to, slot: slot, remoteSlot: wire.NoSlot, connectID: id, data: data, mtu: MTU, window: maxWindow}
	h.add(p)
	offer := wire.Offer{
		Slot: slot, SessionIn: 0xFF, SessionOut: 0xFF, MTU: MTU, Window: maxWindow,
		Channels: uint32(h.config.Channels), Throttle: defaultThrottle, ConnectID: id, Data: data,
	}
	p.sendControl(wire.Command{Kind: wire.Connect, Payload: offer.Append(nil, wire.Connect)})
	return p
}

func (p *Peer) receiveVerify(now time.Duration, o wire.Offer) {
	if o.ConnectID != p.connectID || p.flying.head == nil {
		return // it answers someone else
	}
	if o.Channels < 1 || o.Channels > wire.Control || o.Slot >= wire.NoSlot || o.Throttle != defaultThrottle {
		p.end(errVerify)
		return
	}
	connect := p.flying.head
	if connect.sentAt == connect.firstAt {
		p.measure(now - connect.sentAt)
	}
	p.retire(now, &p.control, 0)
	p.sessionIn, p.sessionOut = o.SessionIn&3, o.SessionOut&3
	p.establish(now, o)
	// This is resent until the server answers, which shows it that an acknowledgement was lost.
	p.sendControl(wire.Command{Kind: wire.Ping})
}
