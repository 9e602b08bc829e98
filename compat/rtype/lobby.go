package rtype

import (
	"bytes"
	"encoding/binary"
	"slices"
)

var magicBytes = binary.LittleEndian.AppendUint32(nil, uint32(Magic))

// requests cuts a client's TCP stream into what it asks for, however that was split.
type requests struct {
	unread []byte
	// wrongMagic is set after what may be the first half of a bad hello, and refused until more bytes come.
	wrongMagic, refused bool
}

func (r *requests) add(data []byte) { r.unread, r.refused = append(r.unread, data...), false }

// partial reports whether a message has begun.
func (r *requests) partial() bool { return len(r.unread) > 0 }

// hello returns Solo or Multi, or Refused for anything else. As with the original,
// one read of junk earns one refusal, and a hello may follow junk of any length.
func (r *requests) hello() (kind Code, ok bool) {
	for len(r.unread) >= headerSize {
		first := codeOf(r.unread)
		if first == Magic && len(r.unread) < 2*headerSize {
			break
		}
		size, answered := headerSize, r.refused || r.wrongMagic && (first == Solo || first == Multi)
		if first == Magic {
			if kind = codeOf(r.unread[headerSize:]); kind == Solo || kind == Multi {
				r.unread, r.wrongMagic = r.unread[2*headerSize:], false
				return kind, true
			}
			if kind != Magic {
				size += headerSize
			}
		} else {
			size = junkSize(r.unread)
		}
		_, known := codeNames[first]
		if r.unread, r.wrongMagic = r.unread[size:], !known; !answered {
			r.refused = true
			return Refused, true
		}
	}
	return 0, false
}

// junkSize is a header's, or less if a hello may begin within that.
func junkSize(data []byte) (n int) {
	for n < headerSize && !bytes.HasPrefix(magicBytes, data[n:min(n+len(magicBytes), len(data))]) {
		n++
	}
	return n
}

// launch returns the next mode that a seated player asks for, and skips all else.
func (r *requests) launch() (mode Code, ok bool) {
	for !ok && len(r.unread) >= headerSize {
		mode, r.unread = codeOf(r.unread), r.unread[headerSize:]
		ok = mode.isMode()
	}
	return mode, ok
}

// roll is the lobby as a client has been told of it.
type roll struct {
	players []string
	index   int32
}

// update appends what the original would have said of the leavers and joiners.
func (r *roll) update(out []byte, players []string, own string) []byte {
	index := slices.Index(players, own)
	if index < 0 || slices.Equal(players, r.players) {
		return out
	}
	left := slices.ContainsFunc(r.players, func(p string) bool { return !slices.Contains(players, p) })
	if r.players == nil || left {
		r.index = int32(index)
		out = Message{Code: Accepted, ID: r.index, Count: r.index + 1}.Append(out, FromServer)
	}
	for _, p := range players[index+1:] {
		if !slices.Contains(r.players, p) {
			out = Message{Code: Joined, Count: 1}.Append(out, FromServer)
		}
	}
	r.players = slices.Clone(players)
	return out
}
