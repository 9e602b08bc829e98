package enetcore

import (
	"net/netip"
	"time"

	wire "github.com/tickwire/tickwire/internal/foreign/enetwire"
)

type state uint8

const (
	connecting state = iota
	connected
	draining // Close was called, and what was sent before is on its way
	leaving  // the DISCONNECT is on its way
	ended
)

// Peer is one connection.
type Peer struct {
	Owner any // for the layer above

	host                  *Host
	addr                  netip.AddrPort
	state                 state
	ready                 bool
	slot, remoteSlot      uint16
	sessionIn, sessionOut uint8
	connectID, data       uint32
	mtu, window           int
	channelCount          int
	channels              []*channel // made on first use
	control               channel

	timer    int // place in the Host's timers
	closeBy  time.Duration
	farewell uint32

	sender
	receiver
}

// channel numbers a sequence each way.
type channel struct {
	sent, sentOrdered uint16        // the last numbers given out
	unsent            int           // its commands in the Peer's queue
	unacked           ring[*packet] // by seq from the oldest; nil where acknowledged

	taken            uint16 // the last reliable command taken in order
	delivered        uint16 // the same, but at the end of a message
	deliveredOrdered uint16
	assembly         *packet // the reliable message whose pieces are coming
}

// Stats has the meanings that package enet gives.
type Stats struct {
	RTT, Jitter time.Duration
	Queued      int
	Resent      uint64
}

// Stats returns the figures as they stand.
func (p *Peer) Stats() Stats { return Stats{p.roundTrip, p.jitter, p.queued, p.resent} }

// Addr is the address of the other end.
func (p *Peer) Addr() netip.AddrPort { return p.addr }

// Data is what the client gave with its CONNECT.
func (p *Peer) Data() uint32 { return p.data }

// Channels is how many channels were agreed on.
func (p *Peer) Channels() int { return p.channelCount }

func (h *Host) add(p *Peer) {
	p.host = h
	h.peers[address{p.addr, uint32(p.slot)}] = p
	h.timers.add(p)
	p.wake()
}

func (p *Peer) channel(id uint8) *channel {
	if id == wire.Control {
		return &p.control
	}
	for int(id) >= len(p.channels) {
		p.channels = append(p.channels, nil)
	}
	if p.channels[id] == nil {
		p.channels[id] = new(channel)
	}
	return p.channels[id]
}

// wake has Poll look at the peer.
func (p *Peer) wake() {
	if !p.ready {
		p.ready = true
		p.host.ready.push(p)
	}
}

func (p *Peer) header() wire.Header { return wire.Header{Slot: p.remoteSlot, Session: p.sessionOut} }

// Close leaves gracefully, once all that was sent has been acknowledged.
func (p *Peer) Close(now time.Duration, data uint32) {
	switch p.state {
	case connecting:
		p.end(nil)
	case connected:
		p.state, p.farewell, p.closeBy = draining, data, now+p.host.config.Timeout
		p.wake()
	}
}

// Fail leaves at once, with one DISCONNECT that is never resent. Its event has err, which may be nil.
func (p *Peer) Fail(data uint32, err error) {
	if p.state == ended {
		return
	}
	if p.state != connecting {
		p.host.reply(p.addr, p.header(), hangUp(p.control.sent+1, data))
	}
	p.end(err)
}

func hangUp(seq uint16, data uint32) wire.Command {
	return wire.Command{Kind: wire.Disconnect, Flags: wire.NoSequence, Channel: wire.Control, Seq: seq, Data: data}
}

func (p *Peer) end(err error) {
	h := p.host
	delete(h.peers, address{p.addr, uint32(p.slot)})
	delete(h.handshakes.byID, address{p.addr, p.connectID})
	h.timers.remove(p)
	h.memory -= p.queued + p.held
	p.state, p.channels, p.control = ended, nil, channel{}
	p.sender, p.receiver = sender{roundTrip: p.roundTrip, jitter: p.jitter, resent: p.resent}, receiver{}
	h.events = append(h.events, Event{Kind: Ended, Peer: p, Err: err})
}
