package rtype_test

import (
	"bytes"
	"net"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/compat/rtype"
)

func hello(kind rtype.Code) []byte { return slices.Concat(header(rtype.Magic, 5), header(kind, 5)) }

func TestTheLobbyReadsAStreamHoweverItIsSplit(t *testing.T) {
	type codes = []rtype.Code
	for _, c := range []struct {
		stream []byte
		want   codes
	}{
		{slices.Concat(hello(rtype.Multi), header(rtype.Launched, 0), header(rtype.PvP, 0)), codes{rtype.Multi, rtype.PvP}},
		{slices.Concat(header(12345, 5), header(rtype.Multi, 5), hello(rtype.Solo)), codes{rtype.Refused, rtype.Solo}},
		{slices.Concat(hello(205), hello(rtype.Solo)), codes{rtype.Refused, rtype.Solo}},
		{slices.Concat(header(rtype.Classic, 0), hello(rtype.Multi)), codes{rtype.Refused, rtype.Multi}},
		{slices.Concat(header(rtype.Magic, 5), hello(rtype.Multi)), codes{rtype.Refused, rtype.Multi}},
		{slices.Concat([]byte("hi\n"), hello(rtype.Multi)), codes{rtype.Refused, rtype.Multi}},
		{slices.Concat([]byte("hello\n"), hello(rtype.Multi)), codes{rtype.Refused, rtype.Multi}},
	} {
		for size := 1; size <= len(c.stream); size++ {
			even, two := slices.Collect(slices.Chunk(c.stream, size)), [][]byte{c.stream[:size], c.stream[size:]}
			for _, reads := range [][][]byte{even, two} {
				if got := rtype.ReadRequests(reads...); !slices.Equal(got, c.want) {
					t.Errorf("%x is read as %v, want %v", reads, got, c.want)
				}
			}
		}
	}
}

func FuzzLobby(f *testing.F) {
	f.Add([]byte("GET / HTTP/1.1\r\n\r\n"), uint8(5))
	f.Add([]byte("D?\x01"), uint8(1))
	f.Fuzz(func(t *testing.T, junk []byte, size uint8) {
		reads := slices.Collect(slices.Chunk(slices.Concat(junk, hello(rtype.Solo)), int(size)+1))
		got := rtype.ReadRequests(reads...)
		if !bytes.Contains(junk, hello(rtype.Solo)[:3]) && !slices.Contains(got, rtype.Solo) {
			t.Errorf("the hello after %x is missed: %v", junk, got)
		}
	})
}

// TestConformanceLobby replays the TCP of every recording against a gateway that, like the original, hosts one match.
func TestConformanceLobby(t *testing.T) {
	for _, v := range vectors(t, "live", "stepped") {
		t.Run(v.name(), func(t *testing.T) {
			t.Parallel()
			s := serve(t, rtype.Options{MaxMatches: 1})
			lines := slices.DeleteFunc(readRecording(t, v.File), func(r record) bool { return r.Transport != "tcp" })
			peers := map[int]*wire{}
			for _, r := range withoutFaults(t, lines) {
				if peers[*r.Client] == nil {
					peers[*r.Client] = s.connect()
				}
				switch w := peers[*r.Client]; {
				case r.Dir == "s2c":
					w.expect(r.messages(t)...)
				case len(r.Hex) == 0:
					_ = w.conn.(*net.TCPConn).CloseWrite()
					w.expectEnd() // by when its seat is free
					delete(peers, *r.Client)
				default:
					w.send(r.Hex)
				}
			}
			if err := s.gateway.Close(); err != nil {
				t.Error(err)
			}
			for _, w := range peers {
				w.expectEnd()
			}
		})
	}
}

// withoutFaults leaves out what the specification calls one. The original refuses each part of a hello that comes in
// several writes, which the gateway accepts. And it renumbers after the launch, when its client must be sent nothing.
func withoutFaults(t *testing.T, lines []record) (kept []record) {
	unanswered, begun, joined, launched := map[int]int{}, map[int]int{}, map[int]bool{}, map[int]bool{}
	for _, r := range lines {
		c := *r.Client
		if r.Dir == "c2s" {
			if n := min(len(r.Hex), 4); !joined[c] && n > 0 && (begun[c] > 0 || len(r.Hex) < 16 && bytes.HasPrefix(hello(0), r.Hex[:n])) {
				if begun[c] += len(r.Hex); begun[c] >= 16 {
					begun[c] = 0
				}
				unanswered[c]++
			} else {
				kept = append(kept, r)
			}
			continue
		}
		messages := r.messages(t)
		r.Hex = nil
		for _, m := range messages {
			switch {
			case m.Code == rtype.Refused && unanswered[c] > 0:
				unanswered[c]--
			case m.Code != rtype.Accepted || !launched[c]:
				r.Hex = m.Append(r.Hex, rtype.FromServer)
			}
			joined[c], launched[c] = joined[c] || m.Code == rtype.Accepted, launched[c] || m.Code == rtype.Launched
		}
		kept = append(kept, r)
	}
	return kept
}
