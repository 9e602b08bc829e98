package udp

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sockaddr is a struct sockaddr_in6, or a struct sockaddr_in laid over its start.
type sockaddr struct {
	family uint16
	port   [2]byte // big-endian
	ip4    [4]byte // the flow label, in IPv6
	ip6    [16]byte
	scope  uint32
}

const sockaddrSize = uint32(unsafe.Sizeof(sockaddr{}))

func (a *sockaddr) get() netip.AddrPort {
	port := binary.BigEndian.Uint16(a.port[:])
	if a.family == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4(a.ip4), port)
	}
	ip := netip.AddrFrom16(a.ip6).Unmap()
	if a.scope != 0 {
		ip = ip.WithZone(strconv.FormatUint(uint64(a.scope), 10))
	}
	return netip.AddrPortFrom(ip, port)
}

// set stores addr for a socket of the given family, and reports whether that family can hold it.
func (a *sockaddr) set(addr netip.AddrPort, family uint16) bool {
	*a = sockaddr{family: family}
	binary.BigEndian.PutUint16(a.port[:], addr.Port())
	ip := addr.Addr()
	if family == unix.AF_INET6 {
		a.ip6, a.scope = ip.As16(), scopeOf(ip.Zone())
		return true
	}
	if !ip.Unmap().Is4() {
		return false
	}
	a.ip4 = ip.As4()
	return true
}

// scopeOf returns the interface index for a zone, or 0. Zones from get are numbers, so replies
// never pay for the look-up by name.
func scopeOf(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index)
	}
	if device, err := net.InterfaceByName(zone); err == nil {
		return uint32(device.Index)
	}
	return 0
}
