package link

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
)

// lone is a link whose peer may say anything.
type lone struct {
	Link
	t      *testing.T
	packet Packet
	judged uint64
	calls  int
}

const loneLimit = 600

func newLone(t *testing.T) *lone {
	l, config := &lone{t: t}, testConfig(33*ms)
	config.MaxIncoming = loneLimit
	l.Init(config, 0)
	return l
}

func (l *lone) Verdict(number uint64, _ bool) {
	if l.calls++; number != l.judged+1 || number > l.sent {
		l.t.Fatalf("the verdict on %d follows that on %d, with %d sent", number, l.judged, l.sent)
	}
	l.judged = number
}

func (l *lone) Message(lane Lane, data []byte) {
	if l.calls++; len(data) > loneLimit || lane&^Tagged == large || lane > Ordered|Tagged {
		l.t.Fatalf("a message of %d bytes on lane %d", len(data), lane)
	}
}

func (l *lone) Preview(*bits.Reader) {}
func (l *lone) Payload(*bits.Reader) { l.calls++ }

func (l *lone) answer(now time.Duration) []byte {
	for lane := range Farewell {
		if _, err := l.Send(now, lane, filler[:60*lane]); err != nil {
			l.t.Fatal(err)
		}
	}
	l.Begin(&l.packet, now, l.Waiting())
	l.packet.Bool(true)
	data := l.Finish(&l.packet, now)
	if len(data) > maxPacket || l.Rate() < MinRate || l.Rate() > maxRate {
		l.t.Fatalf("a packet of %d bytes, and a rate of %d", len(data), l.Rate())
	}
	return data
}

func TestTruncatedPacketChangesNothing(t *testing.T) {
	whole, l := newLone(t).answer(0), newLone(t)
	// Its last byte could go unnoticed, at the payload's expense.
	for n := range len(whole) - 1 {
		if l.Receive(time.Second, whole[:n], l); l.calls > 0 || l.Silence(time.Second) == 0 || l.Stats().Malformed != uint64(n+1) {
			t.Fatalf("the first %d of %d bytes were acted on", n, len(whole))
		}
	}
	if l.Receive(time.Second, whole, l); l.calls == 0 {
		t.Error("the whole packet was refused")
	}
}

func TestAcknowledgementOfUnsentPacketIsMalformed(t *testing.T) {
	l := newLone(t)
	l.answer(0)
	if l.Receive(0, []byte{1, 0, 2, 0, 0, 0}, l); l.calls > 0 || l.Stats().Malformed != 1 {
		t.Errorf("%d calls, %+v", l.calls, l.Stats())
	}
}

func TestWidestGapsLeaveRoomForTheFarewell(t *testing.T) {
	l := newLone(t)
	l.Close(filler[:MaxFarewell])
	for range 2 * maxGaps {
		number := uint16(l.receipts.newest) + 1<<15 - 1
		for range 1 << 10 {
			l.Receive(0, append(binary.LittleEndian.AppendUint16(nil, number), 0, 0, 0, 0), l)
			l.Release(time.Second, l)
			number++
		}
		l.answer(0)
	}
	if gaps := l.receipts.gaps.Len(); gaps < maxGaps-1 || gaps > maxGaps {
		t.Errorf("%d gaps", gaps)
	}
}

// FuzzReceive reads its input as packets, each after a two-byte length.
func FuzzReceive(f *testing.F) {
	for seed := range uint64(4) {
		r, random := newRig(f, dreary, seed, 33*ms), seeded(seed)
		var script []byte
		for range 12 {
			r.a.post(Lane(random.IntN(int(Farewell))), make([]byte, random.IntN(20<<(2*seed))))
			r.a.emit(r.a.Waiting(), 0)
		}
		for r.wire.Len() > 0 {
			packet := r.wire.Pop().packet
			script = append(binary.LittleEndian.AppendUint16(script, uint16(len(packet))), packet...)
		}
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		l := newLone(t)
		l.Close(filler[:MaxFarewell])
		for now := time.Duration(0); len(script) > 2 && !l.Full() && now < time.Minute; now += 30 * ms {
			l.answer(now)
			n := 2 + min(int(binary.LittleEndian.Uint16(script)), len(script)-2)
			l.Receive(now, script[2:n], l)
			l.Release(now, l)
			script = script[n:]
		}
		for _, in := range l.lanes.in {
			if in != nil && (in.early.Len() > window || len(in.message) > loneLimit) {
				t.Fatalf("a lane holds %d chunks and %d bytes", in.early.Len(), len(in.message))
			}
		}
	})
}
