package tickwire

import (
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
)

// wireVersion changes with anything in docs/wire.md.
const wireVersion = 1

// The first byte of a message on the control lane.
const (
	controlWelcome = iota + 1
	controlReady
	controlConstant
	controlCrowded
)

// linger bounds each of the two stages of closing: finishing the reliable
// messages, and getting the reason across.
const linger = time.Second

// peer is what both ends of a connection have: a link, and a way to close it.
type peer struct {
	path driver.Path
	// why is set once the connection is closing, and finished once it is closed.
	why      *Disconnect
	finished bool
	// crowded is set while the client has many messages waiting for a Poll.
	crowded bool
	link    link.Link

	tracer    driver.Tracer
	closingAt time.Duration
	// farewell is the first packet that carried our reason.
	farewell, firstPacket uint64
	// heardFarewell means that only the answer to the other side's is left to send.
	heardFarewell bool
}

func (p *peer) open(now time.Duration, path driver.Path, config link.Config) {
	medium := path.Medium()
	config.MaxPacket, config.Overhead, config.Stream = medium.MaxPacket, medium.Overhead, medium.Transport == driver.WebSocket
	p.path, p.firstPacket = path, config.FirstNumber+1
	p.link.Init(config, now)
}

// queue hands a message to the link, unless the farewell has begun.
func (p *peer) queue(now time.Duration, lane link.Lane, data []byte) error {
	if p.farewell != 0 || p.finished {
		return ErrNotConnected
	}
	_, err := p.link.Send(now, lane, data)
	if err == nil && p.tracer != nil {
		p.tracer.Sent(stream(lane, data), data)
	}
	return err
}

// stream is the lane whose order a message keeps: a relayed command keeps that of commands.
func stream(lane link.Lane, data []byte) uint8 {
	if r := bits.NewReader(data); r.Count(messageKinds) == messageRelay {
		lane &^= link.Tagged
	}
	return uint8(lane)
}

func (p *peer) handled(lane link.Lane, data []byte) {
	if p.tracer != nil {
		p.tracer.Handled(stream(lane, data), data)
	}
}

// close starts closing, unless that has begun.
func (p *peer) close(now time.Duration, why *Disconnect) {
	if p.why == nil {
		p.why, p.closingAt = why, now
	}
}

func (p *peer) hearFarewell(now time.Duration, data []byte) {
	p.close(now, decodeDisconnect(data))
	p.heardFarewell = true
}

func (p *peer) verdict(number uint64, delivered bool) {
	if delivered && p.farewell != 0 && number >= p.farewell {
		p.finished = true
	}
}

// watch notices a time-out.
func (p *peer) watch(now time.Duration) {
	if p.link.TimedOut(now) {
		p.close(now, &Disconnect{Reason: TimedOut})
		p.heardFarewell = true // no answer will come, so one last word is enough
	}
}

// prepareFarewell moves the closing on, before a send. Unless the caller is
// done too, it waits as it does for reliable messages.
func (p *peer) prepareFarewell(now time.Duration, done bool) {
	if p.why == nil {
		return
	}
	hopeless := p.heardFarewell || p.why.Reason == Replaced || p.why.Reason == ProtocolError
	if p.farewell == 0 && (hopeless || done && p.link.Drained() || now-p.closingAt > linger) {
		p.farewell, p.closingAt = p.firstPacket+p.link.Stats().PacketsOut, now
		p.link.Close(p.why.encode())
	}
	if p.heardFarewell || p.farewell != 0 && now-p.closingAt > linger {
		p.finished = true
	}
}

// LinkStats describes one connection.
type LinkStats struct {
	Transport Transport
	// RTT is the smoothed round trip, and Jitter its mean deviation.
	RTT, Jitter time.Duration
	// Loss is the recent share of this side's packets that did not arrive.
	Loss float64
	// Budget is the bytes a second that congestion allows this side to send.
	Budget int
	// Over UDP, bytes include the engine's headers and tags. No transport counts those of IP, UDP, TCP, TLS or QUIC.
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
}

func (p *peer) stats() LinkStats {
	if p.path == nil {
		return LinkStats{}
	}
	counts := p.link.Stats()
	s := LinkStats{Loss: p.link.Loss(), Budget: p.link.Rate(), PacketsIn: counts.PacketsIn, PacketsOut: counts.PacketsOut}
	s.Transport = Transport(p.path.Medium().Transport)
	s.RTT, s.Jitter = p.link.RTT()
	s.BytesIn, s.BytesOut = p.path.Bytes()
	return s
}
