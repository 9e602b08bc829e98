package dissect

import (
	"bufio"
	"bytes"
	"io"
	"net/netip"
	"runtime"
	"testing"

	"github.com/gopacket/gopacket/layers"
)

// flood is a capture that is made as it is read.
type flood struct {
	*tap
	rounds int
	round  func(c *tap, n int)
}

func (f *flood) Read(p []byte) (int, error) {
	for ; f.Len() < len(p) && f.rounds > 0; f.rounds-- {
		f.round(f.tap, f.rounds)
	}
	return f.tap.Read(p)
}

// neverFinishing starts, from a new address each time, all that the dissector keeps between packets.
func neverFinishing(c *tap, n int) {
	c.client = netip.AddrPortFrom(netip.AddrFrom4([4]byte{11, byte(n >> 16), byte(n >> 8), byte(n)}), 40000)
	c.udp(client, enet(reliable(1, simplify(1, "Game")), piece(0, 2, make([]byte, 2000))))
	c.ip(client, layers.IPProtocolUDP, make([]byte, 1000), 0, true)
	c.tcp(client, []byte("GET /"))
	c.later(client, []byte("lost"), acking)
	c.tcp(client, make([]byte, 1000))
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	const limit = 100_000
	d := newDissector(t.Context(), io.Discard, godotOnly)
	d.memory = newMemory(limit)
	must(d.read(bufio.NewReader(&flood{newTap(), 500, neverFinishing})))
	if m := d.memory; d.summary.Packets != 500 || m.forgotten == 0 || m.size > limit || len(m.entries) > limit/entryCost || m.byUse.Len() != len(m.entries) {
		t.Errorf("%+v, with %d bytes in %d entries", d.summary, m.size, len(m.entries))
	}
}

// heapWatch takes the output, and measures the live heap every so often.
type heapWatch struct{ written, peak uint64 }

func (h *heapWatch) Write(p []byte) (int, error) {
	if h.written += uint64(len(p)); h.written > 16<<20 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		h.written, h.peak = 0, max(h.peak, stats.HeapAlloc)
	}
	return len(p), nil
}

// BenchmarkFlood shows that memory does not grow with a capture: live-MiB is the same at any -benchtime that fills the table.
func BenchmarkFlood(b *testing.B) {
	var heap heapWatch
	_, err := Run(b.Context(), &flood{newTap(), b.N, neverFinishing}, &heap, godotOnly)
	must(err)
	b.ReportMetric(float64(heap.peak)/(1<<20), "live-MiB")
}

func BenchmarkRyzom(b *testing.B) {
	options, c := loadSchemas(b, sampleFolder), newTap()
	c.udp(client, login("en"))
	for n := range uint32(1000) {
		c.udp(server, serverSays(n, int32(n), 1, generic(message("CHAT:HEARD", n%256, "a line of chat"))))
	}
	for b.Loop() {
		_, err := Run(b.Context(), bytes.NewReader(c.Bytes()), io.Discard, options)
		must(err)
	}
	b.ReportMetric(float64(b.N*c.frames)/b.Elapsed().Seconds(), "packets/s")
}
