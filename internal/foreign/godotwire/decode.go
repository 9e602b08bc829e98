package godotwire

import "bytes"

// Decode reads a packet, but not the values in it, nor the packet inside a Relay.
func (c Codec) Decode(data []byte) (Packet, error) {
	r := reader{data: data, trace: c.Trace}
	var p Packet
	switch first := r.command(c.Godot3); {
	case r.err != nil:
	case c.Godot3:
		r.godot3(&p, first)
	default:
		r.godot4(&p, first)
	}
	return p, r.finish()
}

func (r *reader) godot4(p *Packet, first uint32) {
	switch first & commandMask {
	case commandCall:
		r.call(p, first)
	case commandSimplify:
		p.Kind, p.Checksum = SimplifyPath, r.text("checksum")
		if len(p.Checksum) != checksumSize {
			r.fail(1, "checksum", "is not 32 characters long")
		}
		p.Node, p.Path = r.number("cache id", 4), r.text("path")
	case commandConfirm:
		p.Kind, p.Matched = ConfirmPath, r.number("checksum matched", 1) != 0
		if r.left() == 4 && !threeCharacters(r.data[r.at:]) {
			p.Node = r.number("cache id", 4)
		} else {
			p.Path = r.text("path")
		}
	case commandRaw:
		p.Kind, p.Data = Raw, r.someRest("bytes")
	case commandSpawn:
		r.spawn(p)
	case commandDespawn:
		p.Kind, p.Object = Despawn, r.number("object id", 4)
	case commandSync:
		r.sync(p, first&flagDelta != 0)
	case commandSystem:
		r.system(p)
	}
}

// threeCharacters tells the two forms of CONFIRM_PATH apart at the one length that they share. As an id, such a
// path would be above two million.
func threeCharacters(four []byte) bool { return bytes.IndexByte(four, 0) == 3 && four[2] >= ' ' }

func (r *reader) call(p *Packet, first uint32) {
	p.Kind = Call
	width := first >> nodeWidthShift & 3
	if width == 3 {
		r.fail(0, "command", "has an invalid node width")
	}
	p.Node = r.number("node", 1<<width)
	p.MethodID = uint16(r.number("method id", uint64(1+first/flagWideMethod&1)))
	if first&flagNoCount == 0 {
		p.Count = int(r.number("argument count", 1))
	}
	r.arguments(p)
	if first&flagNoCount != 0 && len(p.Data) > 0 {
		p.Count, p.Bare = 1, true
	}
}

// arguments reads up to the trailing path, and then that.
func (r *reader) arguments(p *Packet) {
	if p.Node&pathFollows == 0 {
		p.Data = r.rest("arguments")
		return
	}
	offset := int(p.Node &^ pathFollows)
	if offset < r.at || offset >= len(r.data) {
		r.fail(1, "node", "points to a path that is not after the arguments")
	}
	p.Node, p.Data, p.Path = 0, r.take("arguments", uint64(offset-r.at)), r.text("path")
}

func (r *reader) spawn(p *Packet) {
	p.Kind, p.Scene = Spawn, uint8(r.number("scene", 1))
	p.Node, p.Object = r.number("spawner's cache id", 4), r.number("object id", 4)
	count, size := r.number("synchronizer count", 4), r.number("name length", 4)
	p.Synchronizers = r.take("synchronizer ids", 4*uint64(count))
	start := r.at
	if p.Name = r.text("name"); uint32(len(p.Name))+1 != size {
		r.fail(start, "name", "is not of the stated length")
	}
	p.Data = r.rest("values")
}

func (r *reader) sync(p *Packet, delta bool) {
	if p.Kind = SyncDelta; !delta {
		p.Kind, p.Counter = Sync, uint16(r.number("counter", 2))
	}
	p.Data = r.data[r.at:]
	for r.left() > 0 && r.err == nil {
		r.trace.Open("synchronizer", 8*r.at)
		r.number("synchronizer id", 4)
		if delta {
			r.take("changed properties", 8)
		}
		r.take("values", uint64(r.number("size", 4)))
		r.trace.Close()
	}
}

func (r *reader) system(p *Packet) {
	switch r.number("system command", 1) {
	case systemAuth:
		p.Kind, p.Data = Auth, r.rest("data")
	case systemAdd:
		p.Kind, p.Peer = AddPeer, r.peer("peer")
	case systemDel:
		p.Kind, p.Peer = DelPeer, r.peer("peer")
	case systemRelay:
		p.Kind, p.Peer, p.Data = Relay, r.peer("peer"), r.someRest("packet")
	default:
		r.fail(1, "system command", "is unknown")
	}
}

func (r *reader) godot3(p *Packet, first uint32) {
	switch first {
	case call3:
		p.Kind, p.Node, p.Name = Call, r.number("node", 4), r.text("method")
		p.Count = int(r.number("argument count", 1))
		r.arguments(p)
	case set3:
		p.Kind, p.Node, p.Name, p.Count = Set, r.number("node", 4), r.text("property"), 1
		r.arguments(p)
	case simplify3:
		p.Kind, p.Node, p.Path = SimplifyPath, r.number("cache id", 4), r.text("path")
	case confirm3:
		p.Kind, p.Matched, p.Path = ConfirmPath, true, r.text("path")
	case raw3:
		p.Kind, p.Data = Raw, r.someRest("bytes")
	default:
		r.fail(0, "command", "is unknown")
	}
}
