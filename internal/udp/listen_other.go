//go:build !linux

package udp

import "net/netip"

// Listen binds a Socket. The address 0.0.0.0 means all of IPv4, and :: means both families.
func Listen(addr netip.AddrPort) (Socket, error) { return ListenPortable(addr) }
