package rtype

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
)

// ports gives each player a UDP socket.
type ports struct {
	first, last uint16

	// formers has the address of each fixed port's last player.
	formers sync.Map
}

// open picks at random, so that a neighbour at the player's address cannot know which.
func (p *ports) open(host netip.Addr) (conn *net.UDPConn, err error) {
	for _, i := range rand.Perm(int(p.last-p.first) + 1) {
		if conn, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(host, p.first+uint16(i)))); err == nil {
			return conn, nil
		}
	}
	return nil, fmt.Errorf("no UDP port is free; the last: %w", err)
}

func portOf(conn *net.UDPConn) uint16 { return conn.LocalAddr().(*net.UDPAddr).AddrPort().Port() }

func (p *ports) former(conn *net.UDPConn) netip.AddrPort {
	stored, _ := p.formers.Load(portOf(conn))
	former, _ := stored.(netip.AddrPort)
	return former
}

func (p *ports) close(conn *net.UDPConn, player netip.AddrPort) {
	if p.first != 0 && player.IsValid() {
		p.formers.Store(portOf(conn), player)
	}
	_ = conn.Close() // nothing is buffered
}
