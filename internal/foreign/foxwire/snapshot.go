package foxwire

import (
	"encoding/binary"
	"slices"
)

// SplitAt is netfox's default for the most bytes in a part of a snapshot.
const SplitAt = 508

// MaxItems bounds the snapshots, frames and offers in one payload, each of which takes more memory than bytes.
const MaxItems = 4096

// another is More for a list of those.
func (r *Reader) another() bool {
	if !r.More() {
		return false
	}
	if r.items++; r.items > MaxItems {
		r.Fail(r.at, "a payload may name at most %d nodes", MaxItems)
	}
	return r.Err == nil
}

// Ref names a node: by the id that the receiver has offered, or if that is zero by its absolute path.
type Ref struct {
	ID   uint64
	Path string
}

// Mask has a bit for each property of a node, seven to a byte, as on the wire.
type Mask []byte

// Frame is one node's part of a snapshot.
type Frame struct {
	Ref    Ref
	Mask   Mask // in a diff
	Values []byte
}

// Snapshot is the state or input of one tick.
type Snapshot struct {
	Tick   uint32
	Frames []Frame
}

// NewMask returns one with no bit set, in the memory of another.
func NewMask(reuse Mask, properties int) Mask {
	reuse = reuse[:0]
	for ; properties > 7; properties -= 7 {
		reuse = append(reuse, 0x80)
	}
	return append(reuse, 0)
}

// Set marks a property.
func (m Mask) Set(property int) { m[property/7] |= 1 << (property % 7) }

// Has reports whether a property is marked.
func (m Mask) Has(property int) bool {
	return property/7 < len(m) && m[property/7]>>(property%7)&1 != 0
}

// Mask reads one.
func (r *Reader) Mask() Mask {
	last := slices.IndexFunc(r.data[r.at:], func(b byte) bool { return b < 0x80 })
	if last < 0 {
		r.Fail(r.at, "the mask is cut short")
	}
	return r.Bytes("mask", uint64(last+1))
}

// Ref reads one.
func (r *Reader) Ref() Ref {
	switch id := r.Varuint("node id"); {
	case id != 0:
		return Ref{ID: id}
	case r.CountedPaths:
		return Ref{Path: r.Text("node path")}
	}
	return Ref{Path: r.CString("node path")}
}

// AppendRef adds one.
func (f Format) AppendRef(dst []byte, ref Ref) []byte {
	switch dst = binary.AppendUvarint(dst, ref.ID); {
	case ref.ID != 0:
		return dst
	case f.CountedPaths:
		return AppendCounted(dst, ref.Path)
	}
	return append(append(dst, ref.Path...), 0)
}

func (r *Reader) snapshot(diff bool) Snapshot {
	s := Snapshot{Tick: uint32(r.Uint("tick", 4))}
	for r.another() {
		r.Trace.Open("node", 8*r.at)
		frame := Frame{Ref: r.Ref()}
		size := r.Varuint("size")
		if diff {
			frame.Mask = r.Mask()
		}
		if frame.Values = r.Bytes("values", size); r.Err == nil {
			s.Frames = append(s.Frames, frame)
		}
		r.Trace.Close()
	}
	return s
}

// Snapshot decodes a full state or a diff. With an error it returns the frames before that.
func (f Format) Snapshot(payload []byte, diff bool) (Snapshot, error) {
	r := f.Read(payload)
	s := r.snapshot(diff)
	return s, r.Err
}

// Bundle decodes inputs, which come newest first.
func (f Format) Bundle(payload []byte) ([]Snapshot, error) {
	var bundle []Snapshot
	r := f.Read(payload)
	for r.another() {
		r.Trace.Open("snapshot", 8*r.at)
		size := r.Varuint("snapshot size")
		if left := len(payload) - r.at; size > uint64(left) {
			r.Fail(r.at, "%d bytes are needed for the snapshot, and %d are left", size, left)
			break
		}
		r.data = payload[:r.at+int(size)]
		bundle = append(bundle, r.snapshot(false))
		r.data = payload
		r.Trace.Close()
	}
	return bundle, r.Err
}

func (f Format) appendFrame(dst []byte, frame Frame) []byte {
	dst = binary.AppendUvarint(f.AppendRef(dst, frame.Ref), uint64(len(frame.Values)))
	return append(append(dst, frame.Mask...), frame.Values...)
}

// AppendSnapshot adds a snapshot whole. It is a diff if its frames have masks.
func (f Format) AppendSnapshot(dst []byte, s Snapshot) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, s.Tick)
	for _, frame := range s.Frames {
		dst = f.appendFrame(dst, frame)
	}
	return dst
}

// AppendBundle adds inputs.
func (f Format) AppendBundle(dst []byte, bundle []Snapshot) []byte {
	for _, s := range bundle {
		whole := f.AppendSnapshot(nil, s)
		dst = append(binary.AppendUvarint(dst, uint64(len(whole))), whole...)
	}
	return dst
}

// Split encodes a snapshot in parts of at most SplitAt bytes, but for a frame that is larger alone.
// Each part is valid during its call.
func (f Format) Split(s Snapshot, emit func(part []byte)) {
	const head = 4
	part := binary.LittleEndian.AppendUint32(make([]byte, 0, 2*SplitAt), s.Tick)
	for _, frame := range s.Frames {
		before := len(part)
		if part = f.appendFrame(part, frame); len(part) > SplitAt && before > head && !f.Unsplit {
			emit(part[:before])
			part = append(part[:head], part[before:]...)
		}
	}
	if len(part) > head {
		emit(part)
	}
}

// Identities decodes the ids that a peer offers for its nodes.
func (f Format) Identities(payload []byte) ([]Ref, error) {
	var offers []Ref
	r := f.Read(payload)
	for r.another() {
		r.Trace.Open("identity", 8*r.at)
		if offer := (Ref{Path: r.Text("node path"), ID: r.Varuint("node id")}); r.Err == nil {
			offers = append(offers, offer)
		}
		r.Trace.Close()
	}
	return offers, r.Err
}

// AppendIdentity adds one offer.
func AppendIdentity(dst []byte, offer Ref) []byte {
	return binary.AppendUvarint(AppendCounted(dst, offer.Path), offer.ID)
}
