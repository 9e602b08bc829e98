package godot

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/foreign/godotwire"
)

// link is an ENet or WebSocket connection. No method blocks or calls back.
type link interface {
	// send copies the message. It gives errQueueFull for one that finds no room.
	send(l lane, message []byte) error
	queued() int
	roundTrip() time.Duration
	// close first sends what is queued, for a short while.
	close(reason error)
}

// conn puts frames on a link. Godot 3's frame is the common form, since it names both ends.
type conn struct {
	link
	codec     godotwire.Codec
	webSocket bool
	// toServer is true at the client's end.
	toServer bool
}

// headroom is allowed beyond MaxMessage, for the command and the frame around a payload of that size.
const headroom = 16

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *conn) sendFrame(l lane, f godotwire.Frame) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	b := (*buffer)[:0]
	far := f.Source
	if c.toServer {
		far = f.Target
	}
	switch {
	case c.codec.Godot3 && c.webSocket:
		b = f.AppendWebSocket(b)
	case c.codec.Godot3:
		if b = f.AppendENet(b); f.Kind != godotwire.FramePacket {
			l.channel = godotwire.NoticeChannel
		}
	case f.Kind == godotwire.FrameAdd:
		b = c.codec.Append(b, &godotwire.Packet{Kind: godotwire.AddPeer, Peer: f.Peer})
	case f.Kind == godotwire.FrameRemove:
		b = c.codec.Append(b, &godotwire.Packet{Kind: godotwire.DelPeer, Peer: f.Peer})
	case far != int32(ServerID):
		b = c.codec.Append(b, &godotwire.Packet{Kind: godotwire.Relay, Peer: far, Data: f.Packet})
	default:
		return c.send(l, f.Packet)
	}
	*buffer = b
	return c.send(l, b)
}

func (c *conn) sendPacket(l lane, source, target PeerID, p *godotwire.Packet) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = c.codec.Append((*buffer)[:0], p)
	return c.sendFrame(l, godotwire.Frame{Source: int32(source), Target: int32(target), Packet: *buffer})
}

// decode reads a message on the connection of a client with an id.
func (c *conn) decode(client PeerID, l lane, message []byte) (f godotwire.Frame, p godotwire.Packet, err error) {
	switch {
	case !c.codec.Godot3:
		return c.decode4(client, message)
	case c.webSocket:
		f, err = c.codec.DecodeWebSocketFrame(message)
	default:
		f, err = c.codec.DecodeENetFrame(message, l.channel)
	}
	if err == nil && f.Kind == godotwire.FramePacket {
		p, err = c.codec.Decode(f.Packet)
	}
	return f, p, err
}

func (c *conn) decode4(client PeerID, message []byte) (f godotwire.Frame, p godotwire.Packet, err error) {
	if p, err = c.codec.Decode(message); err != nil {
		return f, p, err
	}
	far := int32(ServerID)
	switch f.Packet = message; p.Kind {
	case godotwire.AddPeer:
		f.Kind, f.Peer = godotwire.FrameAdd, p.Peer
	case godotwire.DelPeer:
		f.Kind, f.Peer = godotwire.FrameRemove, p.Peer
	case godotwire.Relay:
		far, f.Packet = p.Peer, p.Data
		if p, err = c.codec.Decode(f.Packet); err != nil {
			err = fmt.Errorf("inside a RELAY: %w", err)
		} else if p.Kind.System() {
			err = errors.New("a SYS packet cannot be relayed")
		}
	}
	if f.Source, f.Target = int32(client), far; c.toServer {
		f.Source, f.Target = far, int32(client)
	}
	return f, p, err
}
