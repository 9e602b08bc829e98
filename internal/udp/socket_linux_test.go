package udp

import (
	"net/netip"
	"testing"

	"golang.org/x/sys/unix"
)

// This takes the path of the dual-stack wildcard without binding anything but loopback.
func TestAnIPv6SocketReportsIPv4PeersUnmapped(t *testing.T) {
	newPeer(t, loopback6) // skips without IPv6
	listen := func(addr netip.AddrPort) (Socket, error) { return listenFamily(addr, unix.AF_INET6) }
	echoSeveralBatches(t, open(t, listen, loopback4), newPeer(t, loopback4))
}

func TestSockaddrKeepsTheZone(t *testing.T) {
	want := netip.MustParseAddrPort("[fe80::1%7]:4660")
	var a sockaddr
	if !a.set(want, unix.AF_INET6) || a.scope != 7 || a.get() != want {
		t.Errorf("%v came back as %v", want, a.get())
	}
}
