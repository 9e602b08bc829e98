package godot

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// queueOverhead is what ENet counts for a queued message besides its bytes.
const queueOverhead = 128

var (
	errRate  = over("MaxRate")
	errFlood = fmt.Errorf("it filled another peer's queue, and is %w", errQueueFull)
)

// receive takes a message from a connection's reader.
func (s *Server) receive(p *peer, l lane, message []byte) {
	if p.gone.Load() || p.failing.Load() {
		return
	}
	err := s.route(p, l, message)
	switch {
	case err == nil:
	case errors.Is(err, ErrLimit) && l.mode == Reliable:
		s.remove(p, err)
	default:
		s.log.Warn("dropped a packet", "peer", p.id, "reason", err)
	}
}

func (s *Server) route(p *peer, l lane, message []byte) error {
	now, rate := time.Now(), float64(s.limits.MaxRate)
	if p.rate.drain(now, rate) >= 2*rate {
		return errRate
	}
	weight := float64(1 + len(message)>>10)
	p.rate.level += weight
	f, packet, err := p.decode(p.id, l, message)
	to := PeerID(f.Target)
	switch {
	case err != nil:
		return fmt.Errorf("it is malformed, or the game is not for %v: %w", s.version, err)
	case !p.admitted.Load() && s.takeAuth(p, &packet):
		return nil
	case packet.Kind == godotwire.Auth && p.auth == nil:
		return errors.New("the peer authenticates, and this server does not")
	case f.Kind != godotwire.FramePacket:
		return errors.New("only the server tells of peers")
	case PeerID(f.Source) != p.id:
		return fmt.Errorf("its source is forged as %d", f.Source)
	case to > ServerID && s.options.NoRelay:
		return errors.New("this server does not relay")
	}
	if err := s.identify(&p.paths, &packet); err != nil {
		return err
	}
	if to != ServerID && !s.options.NoRelay {
		if !s.guardsAllow(p, to, l, &packet) {
			return nil
		}
		if p.rejoined && (packet.Kind == godotwire.Call || packet.Kind == godotwire.Set) {
			f.Packet = s.inFull(packet)
		}
		copies, err := s.relay(p, l, f, now, weight)
		if p.rate.level += weight * float64(max(copies-1, 0)); err != nil {
			return err
		}
	}
	if !to.includes(ServerID) {
		return nil
	}
	switch packet.Kind {
	case godotwire.SimplifyPath:
		s.confirmPath(p, &packet)
		return nil
	case godotwire.ConfirmPath:
		s.settleForm(p, &packet)
	}
	return s.handle(p.id, &p.paths, &p.mailbox, &packet)
}

// relay forwards a frame in the lane that it came in.
func (s *Server) relay(from *peer, l lane, f godotwire.Frame, now time.Time, weight float64) (copies int, err error) {
	// A sender that has just filled half a queue is the one to go when that queue is nearly full, and not its reader.
	queue := s.limits.MaxQueue
	flooding := from.bulk.drain(now, float64(queue)/16) > float64(queue)/2
	from.bulk.level += float64(len(f.Packet) + queueOverhead)

	s.mu.RLock()
	defer s.mu.RUnlock()
	to, targets := PeerID(f.Target), s.present
	if to > 0 {
		targets = []*peer{s.presentPeer(to)}
	}
	if from.gone.Load() {
		return 0, nil
	}
	// Copies are afforded before they are made, or one large broadcast could use up the memory that all peers share.
	if extra := len(targets) - 2; extra > 0 && from.rate.level+weight*float64(extra) > 2*float64(s.limits.MaxRate) {
		return 0, errRate
	}
	for _, p := range targets {
		switch {
		case p == nil || p == from || !to.includes(p.id):
		case flooding && p.queued()+len(f.Packet) > queue/4*3:
			err = errFlood
		default:
			copies++
			s.sent(p, l, p.sendFrame(l, f))
		}
	}
	return copies, err
}

// bucket is a leaky one.
type bucket struct {
	level float64
	at    time.Time
}

func (b *bucket) drain(now time.Time, perSecond float64) float64 {
	b.level, b.at = max(b.level-now.Sub(b.at).Seconds()*perSecond, 0), now
	return b.level
}
