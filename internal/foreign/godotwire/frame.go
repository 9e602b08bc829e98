package godotwire

// FrameKind is what a Godot 3 frame does. The values are those on a WebSocket.
type FrameKind uint8

// The kinds. Only a WebSocket has FrameID, which gives a client its id.
const (
	FramePacket FrameKind = iota
	FrameAdd
	FrameRemove
	FrameID
)

// NoticeChannel is the ENet channel on which a Godot 3 server tells of peers.
const NoticeChannel = 0

// Frame is what Godot 3 puts on its transport: a packet with its ends, or the server's notice about a Peer.
type Frame struct {
	Kind           FrameKind
	Source, Target int32
	Peer           int32
	Packet         []byte
}

// DecodeENetFrame reads a Godot 3 message that came on an ENet channel.
func (c Codec) DecodeENetFrame(data []byte, channel uint8) (Frame, error) {
	r := reader{data: data, trace: c.Trace}
	var f Frame
	if channel == NoticeChannel {
		kind := r.number("notice", 4)
		if kind > 1 {
			r.fail(0, "notice", "is unknown")
		}
		f.Kind, f.Source, f.Peer = FrameAdd+FrameKind(kind), 1, r.peer("peer")
	} else {
		f.Source, f.Target, f.Packet = r.peer("source"), r.peer("target"), r.someRest("packet")
	}
	return f, r.finish()
}

// DecodeWebSocketFrame reads a Godot 3 message that came on a WebSocket.
func (c Codec) DecodeWebSocketFrame(data []byte) (Frame, error) {
	r := reader{data: data, trace: c.Trace}
	f := Frame{Kind: FrameKind(r.number("kind", 1)), Source: r.peer("source"), Target: r.peer("target")}
	switch {
	case f.Kind > FrameID:
		r.fail(0, "kind", "is unknown")
	case f.Kind == FramePacket:
		f.Packet = r.someRest("packet")
	default:
		f.Peer = r.peer("peer")
	}
	return f, r.finish()
}

// AppendENet writes the frame. A notice belongs on NoticeChannel.
func (f Frame) AppendENet(b []byte) []byte {
	if f.Kind != FramePacket {
		return le.AppendUint32(le.AppendUint32(b, uint32(f.Kind-FrameAdd)), uint32(f.Peer))
	}
	return append(le.AppendUint32(le.AppendUint32(b, uint32(f.Source)), uint32(f.Target)), f.Packet...)
}

// AppendWebSocket writes the frame.
func (f Frame) AppendWebSocket(b []byte) []byte {
	b = le.AppendUint32(le.AppendUint32(append(b, byte(f.Kind)), uint32(f.Source)), uint32(f.Target))
	if f.Kind != FramePacket {
		return le.AppendUint32(b, uint32(f.Peer))
	}
	return append(b, f.Packet...)
}

// AppendGreeting writes a Godot 4 server's first message on a WebSocket, which is the client's id.
func AppendGreeting(b []byte, id int32) []byte { return le.AppendUint32(b, uint32(id)) }

// DecodeGreeting reads that message.
func (c Codec) DecodeGreeting(data []byte) (int32, error) {
	r := reader{data: data, trace: c.Trace}
	id := r.peer("peer")
	return id, r.finish()
}
