package udp

import (
	"bytes"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/impair"
)

func TestADetachedConnIsReadByPullUntilItRebinds(t *testing.T) {
	server := newPeer(t, loopback4)
	var pushed atomic.Int32
	conn := dial(t, server.addr, impair.Conditions{}, func(*Conn, []byte) { pushed.Add(1) })
	conn.Write(payload(1))
	client := server.expect(payload(1))
	conn.Detach()
	if conn.Write(payload(2)); server.expect(payload(2)) != client {
		t.Error("its address changed")
	}

	for _, size := range []int{3, MaxDatagram + 1, MaxDatagram} {
		server.send(client, payload(size))
	}
	var pulled []byte
	want := append(payload(3), payload(MaxDatagram)...)
	eventually(t, "the datagrams", func() bool {
		conn.Pull(func(_ time.Duration, data []byte) { pulled = append(pulled, data...) })
		return len(pulled) >= len(want)
	})
	if !bytes.Equal(pulled, want) || pushed.Load() != 0 {
		t.Errorf("pulled %d bytes, want %d; %d datagrams came by themselves", len(pulled), len(want), pushed.Load())
	}

	if err := conn.Rebind(); err != nil {
		t.Fatal(err)
	}
	conn.Write(payload(4))
	server.send(server.expect(payload(4)), nil)
	eventually(t, "a datagram with no Pull", func() bool { return pushed.Load() == 1 })
	if conn.Detach(); conn.Close() != nil {
		t.Error("it did not close cleanly")
	}
}
