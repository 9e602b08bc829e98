package godot

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire/compat/godot/enet"
)

var (
	toENet   = [...]enet.Mode{Reliable: enet.Reliable, Unreliable: enet.Unsequenced, UnreliableOrdered: enet.Sequenced}
	fromENet = [...]Mode{enet.Reliable: Reliable, enet.Unsequenced: Unreliable, enet.Sequenced: UnreliableOrdered}
)

type enetLink struct{ peer *enet.Peer }

func (e enetLink) send(l lane, message []byte) error {
	switch err := e.peer.Send(l.channel, toENet[l.mode], message); {
	case errors.Is(err, enet.ErrQueueFull):
		return errQueueFull
	case errors.Is(err, enet.ErrClosed):
		return ErrNoPeer
	default:
		return err
	}
}

func (e enetLink) queued() int              { return e.peer.Stats().Queued }
func (e enetLink) roundTrip() time.Duration { return e.peer.Stats().RTT }

func (e enetLink) close(error) {
	e.peer.Close(0)
	time.AfterFunc(closePatience, func() { e.peer.Abort(0) })
}

// enetReason is nil if the other end chose to leave.
func enetReason(err error) error {
	if _, left := errors.AsType[*enet.DisconnectError](err); left {
		return nil
	}
	if errors.Is(err, enet.ErrTooLarge) {
		return over("MaxMessage")
	}
	return err
}

func (s *scene) enetOptions() enet.Options {
	return enet.Options{
		UnreliableFragments: !s.codec.Godot3,
		MaxMessage:          s.limits.MaxMessage + headroom,
		Timeout:             s.limits.AckTimeout,
		MaxQueue:            s.limits.MaxQueue,
		OnWarning:           func(from netip.AddrPort, err error) { s.log.Warn("bad ENet traffic", "addr", from, "error", err) },
	}
}

func (s *Server) listenENet(addr string) (*enet.Server, error) {
	options := s.enetOptions()
	options.Accept = func(from netip.AddrPort, id uint32) (uint32, bool) {
		s.mu.RLock()
		defer s.mu.RUnlock()
		return 0, s.refused(from, cmp.Or(s.refusal(from), s.idRefusal(PeerID(id)))) == nil
	}
	options.OnConnect = func(e *enet.Peer) {
		if p, err := s.connect(enetLink{e}, e.Addr(), false, PeerID(e.Data())); err != nil {
			e.Abort(0)
		} else {
			e.Value = p
		}
	}
	options.OnMessage = func(e *enet.Peer, m enet.Message) {
		if p, ok := e.Value.(*peer); ok {
			s.receive(p, lane{fromENet[m.Mode], m.Channel}, m.Data)
		}
	}
	options.OnDisconnect = func(e *enet.Peer, err error) {
		if errors.Is(err, enet.ErrCompressed) {
			options.OnWarning(e.Addr(), err)
		}
		if p, ok := e.Value.(*peer); ok {
			s.remove(p, enetReason(err))
		}
	}
	return enet.Listen(addr, options)
}

func (c *Client) dialENet(ctx context.Context, addr string) error {
	id := cmp.Or(c.options.ID, 2+rand.N[PeerID](math.MaxInt32-1))
	options := c.enetOptions()
	options.OnConnect = func(e *enet.Peer) { c.attach(enetLink{e}, id, func() { <-e.Done() }) }
	options.OnMessage = func(_ *enet.Peer, m enet.Message) { c.receive(lane{fromENet[m.Mode], m.Channel}, m.Data) }
	options.OnDisconnect = func(_ *enet.Peer, err error) { c.end(enetReason(err)) }
	_, err := enet.Dial(ctx, addr, uint32(id), options)
	if _, refused := errors.AsType[*enet.DisconnectError](err); refused {
		return errors.New("the server refused: it may be full, or the id may be in use")
	}
	return err
}
