package enet

import (
	"cmp"
	"context"
	"fmt"
	"net"
)

// Dial connects to a server from a socket of its own, which is freed when the Peer ends. The server
// is told data. Callbacks may run before Dial returns, and ctx matters only until it does.
func Dial(ctx context.Context, addr string, data uint32, options Options) (*Peer, error) {
	resolved, err := options.resolve(false)
	if err != nil {
		return nil, err
	}
	remote, err := lookUp(ctx, addr)
	if err != nil {
		return nil, fmt.Errorf("enet: %w", err)
	}
	conn, err := net.DialUDP("udp", nil, remote)
	if err != nil {
		return nil, fmt.Errorf("enet: %w", err)
	}
	h, err := newHost(conn, options, resolved)
	if err != nil {
		return nil, err
	}
	server := unmap(conn.RemoteAddr().(*net.UDPAddr).AddrPort())
	p := h.adopt(h.core.Connect(server, 0, uint32(random()), data))
	h.dialed, h.joined, h.closing = p, make(chan struct{}), true
	h.start()
	select {
	case <-h.joined:
		return p, nil
	case <-ctx.Done():
		p.fail(0, context.Cause(ctx))
		<-p.done
	case <-p.done:
		if p.joined {
			return p, nil
		}
	}
	return nil, fmt.Errorf("connect to %s: %w", addr, cmp.Or(p.Err(), ErrClosed))
}

// lookUp prefers IPv4, which is all that libenet itself has.
func lookUp(ctx context.Context, addr string) (*net.UDPAddr, error) {
	name, service, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "udp", service)
	if err != nil {
		return nil, err
	}
	ips, err := net.DefaultResolver.LookupIPAddr(ctx, cmp.Or(name, "127.0.0.1"))
	if err != nil {
		return nil, err
	}
	for _, ip := range ips {
		if ip.IP.To4() != nil {
			return &net.UDPAddr{IP: ip.IP, Port: port}, nil
		}
	}
	return &net.UDPAddr{IP: ips[0].IP, Port: port, Zone: ips[0].Zone}, nil
}
