package bench

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire/internal/secure"
	"github.com/tickwire/tickwire/internal/udp"
)

// From docs/wire-udp.md.
const (
	kindHello, kindCookie = 0xC0, 0xC1
	cookieAt, cookieSize  = 20, 16
)

const (
	junkPorts = 250
	// junkBatch is how many datagrams a port sends in its turn.
	junkBatch = 50
	// junkCatchUp bounds the burst after this process has been held up.
	junkCatchUp = 250 * time.Millisecond
)

// The sorts of junk, which come in equal numbers.
const (
	randomBytes = iota
	// A forgery has a live connection id and a new counter, so only decrypting shows it up.
	forgery
	replayedPacket
	replayedHello
	// A stolen token comes with a good cookie, so only the MAC shows it up.
	stolenToken
	junkSorts
)

// junk sends strangers' datagrams.
type junk struct {
	to     netip.AddrPort
	ports  []*junkPort
	random *rand.Rand
	noise  [1 << 16]byte
}

type junkPort struct {
	udp.Socket
	out    udp.Writer
	tap    *tap
	cookie [cookieSize]byte
}

func newJunk(to netip.AddrPort, taps []*tap) (*junk, error) {
	source := rand.NewChaCha8([32]byte{})
	j := &junk{to: to, random: rand.New(source)}
	_, _ = source.Read(j.noise[:]) // it never fails
	for n := range junkPorts {
		socket, err := udp.Listen(netip.AddrPortFrom(to.Addr(), 0))
		if err != nil {
			j.close()
			return nil, err
		}
		p := &junkPort{Socket: socket, out: socket.NewWriter(), tap: taps[n%len(taps)]}
		j.ports = append(j.ports, p)
		// This draws the cookie for its first turn.
		hello, _ := p.tap.overheard()
		p.out.Queue(to, copy(p.out.Buffer(), hello))
		p.out.Flush()
	}
	return j, nil
}

func (j *junk) close() {
	for _, p := range j.ports {
		_ = p.Close() // nothing waits to be sent
	}
}

// pour sends at a rate until the context ends, and returns the rate that it reached.
func (j *junk) pour(ctx context.Context, rate int) float64 {
	start, turns, gap := time.Now(), 0, junkBatch*time.Second/time.Duration(rate)
	for due := time.Duration(0); ctx.Err() == nil; due = max(due+gap, time.Since(start)-junkCatchUp) {
		time.Sleep(due - time.Since(start))
		j.turn(j.ports[turns%len(j.ports)])
		turns++
	}
	sent := uint64(turns) * junkBatch
	elapsed := time.Since(start)
	for _, p := range j.ports {
		sent -= min(p.Dropped(), sent)
	}
	return float64(sent) / elapsed.Seconds()
}

func (j *junk) turn(p *junkPort) {
	for more := true; more; {
		var replies []udp.Datagram
		replies, more = p.Read()
		for _, reply := range replies {
			if len(reply.Data) == cookieAt+cookieSize && reply.Data[0] == kindCookie {
				copy(p.cookie[:], reply.Data[cookieAt:])
			}
		}
	}
	hello, sealed := p.tap.overheard()
	for n := range junkBatch {
		p.out.Queue(j.to, j.write(p.out.Buffer(), n%junkSorts, hello, sealed, p.cookie))
	}
	p.out.Flush()
}

// write returns the size of the datagram.
func (j *junk) write(to []byte, sort int, hello, sealed []byte, cookie [cookieSize]byte) int {
	noise := j.noise[j.random.IntN(len(j.noise)-secure.MaxDatagram):]
	switch sort {
	case randomBytes:
		return copy(to, noise[:1+j.random.IntN(secure.MaxDatagram)])
	case forgery:
		const least = secure.ClientHeader + secure.TagSize
		size := copy(to, noise[:least+j.random.IntN(secure.MaxPayload+1)])
		// The counter ends at the header's third byte.
		binary.BigEndian.PutUint32(to, binary.BigEndian.Uint32(sealed)+uint32(1000+j.random.IntN(1000))<<8)
		copy(to[secure.ServerHeader:], sealed[secure.ServerHeader:secure.ClientHeader])
		return size
	case replayedPacket:
		return copy(to, sealed)
	case replayedHello:
		return copy(to, hello)
	case stolenToken:
		size := copy(to, hello)
		copy(to[cookieAt:], cookie[:])
		return size
	}
	return 0
}
