package secure

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkSealOpen takes one client packet through Seal and Gate.Receive.
func BenchmarkSealOpen(b *testing.B) {
	for _, sessions := range []int{1, 1000} {
		r := newRig(b)
		dialers := make([]*Dialer, sessions)
		for i := range dialers {
			r.advance(10 * time.Millisecond)
			dialers[i], _ = r.connect()
		}
		for _, size := range []int{32, 300, MaxPayload} {
			b.Run(fmt.Sprintf("sessions=%d/bytes=%d", sessions, size), func(b *testing.B) {
				buf := make([]byte, MaxDatagram)
				b.ReportAllocs()
				b.SetBytes(int64(size))
				for i := 0; b.Loop(); i++ {
					if r.gate.Receive(r.now, home, buf[:dialers[i%sessions].Seal(buf, size)]).Session == nil {
						b.Fatal("dropped")
					}
				}
			})
		}
	}
}

// BenchmarkAdmit is the server's cost for a hello that earns a welcome.
func BenchmarkAdmit(b *testing.B) {
	r := newRig(b)
	hello := r.provenHello(r.dialer(r.mint()), home)
	b.ReportAllocs()
	for b.Loop() {
		if r.gate.Receive(0, home, hello).Reply[0] != kindWelcome {
			b.Fatal("not welcomed")
		}
		r.gate.Expire(pendingTimeout)
		r.gate.bucket, r.gate.sources = bucket{}, sources{}
	}
}
