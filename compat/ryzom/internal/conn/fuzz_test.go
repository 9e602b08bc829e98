package conn

import (
	"encoding/binary"
	"encoding/hex"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

// fuzzScript calls each with the datagrams in a script, which have a length byte and a byte for the caller.
func fuzzScript(script []byte, each func(op byte, datagram []byte)) {
	for len(script) >= 2 {
		n := min(int(script[0]), len(script)-2)
		each(script[1], script[2:2+n])
		script = script[2+n:]
	}
}

// seedScript records what passes one route in a short life.
func seedScript(f *testing.F, pick func(*sim) *route) {
	s := perfect(f)
	var script []byte
	pick(s).drop = func(datagram []byte) bool {
		if len(datagram) < 256 {
			script = append(append(script, byte(len(datagram)), byte(binary.BigEndian.Uint32(datagram))), datagram...)
		}
		return false
	}
	s.pushDown(0, 30)
	s.pushUp(20)
	s.run(4)
	s.stall(31)
	s.run(25)
	s.client.Quit(s.now)
	s.pushDown(1, 9)
	s.run(3)
	f.Add(script)
}

var tight = Limits{MaxQueue: 2000, MaxPartial: 500}

func FuzzServer(f *testing.F) {
	seedScript(f, func(s *sim) *route { return &s.up })
	f.Fuzz(func(t *testing.T, script []byte) {
		s := perfect(t)
		server, now, record := s.server, s.now, new(serverRecord)
		server.app, server.tail, s.config.Limits = record, record, tight
		fuzzScript(script, func(op byte, datagram []byte) {
			record.acks = nil
			server.BeginTick()
			s.in.Decode(datagram)
			server.Receive(&s.in, now)
			if len(record.acks) > ryzomwire.LongAckWindow {
				t.Fatalf("one packet made %d reports", len(record.acks))
			}
			_ = server.Push(int(op%3), make([]byte, op), false) // the queue may be full
			now += time.Duration(op) * 16 * time.Millisecond
			var w bitstream.Writer
			if server.Restart(); op%32 == 31 && server.Stall(&w) || server.EndTick(&w, 1, now) {
				check(t, new(ryzomwire.ServerPacket).Decode(bitstream.NewReader(w.Bytes()), nil))
			}
			if q := &server.impulses; q.cost < 0 || q.cost > tight.MaxQueue || (q.cost == 0) != (q.messages == 0) {
				t.Fatalf("%d messages cost %d", q.messages, q.cost)
			}
		})
	})
}

func FuzzClient(f *testing.F) {
	seedScript(f, func(s *sim) *route { return &s.down })
	f.Fuzz(func(t *testing.T, script []byte) {
		s := perfect(t)
		c, record := s.client, new(clientRecord)
		c.app, c.tail, c.config.Limits, s.reorder.Wait = record, record, tight, time.Second
		fuzzScript(script, func(op byte, datagram []byte) {
			s.now += time.Duration(op) * 4 * time.Millisecond
			s.reorder.Receive(c, datagram, s.now)
			_ = c.Push(make([]byte, op), 8*int(op)) // the queue may be full
			if op%32 == 31 {
				c.Quit(s.now)
			}
			c.Update(s.now)
			c.Pace(s.now)
			if q := &c.blocks; q.cost < 0 || q.cost > tight.MaxQueue || (q.cost == 0) != (q.messages == 0) {
				t.Fatalf("%d messages cost %d", q.messages, q.cost)
			}
			if len(s.reorder.held) > MaxReordered || len(c.probes) > maxProbes {
				t.Fatalf("holding %d datagrams and %d probes", len(s.reorder.held), len(c.probes))
			}
		})
		for _, sent := range record.sent {
			if datagram, _ := hex.DecodeString(sent); len(datagram) > 1200 || !s.in.Decode(datagram) {
				t.Fatalf("sent %s", sent)
			}
		}
	})
}
