package tickwire

import "github.com/tickwire/tickwire/internal/driver"

// Transport is what carries a connection's packets.
type Transport uint8

// The transports.
const (
	// UDP is the engine's own, and the cheapest. Browsers do not have it.
	UDP = Transport(driver.UDP)
	// WebSocket gets through wherever a web page does, but a loss delays all that follows it.
	WebSocket = Transport(driver.WebSocket)
	// WebTransport is datagrams over QUIC. A native client must import package webtransport to use it.
	WebTransport = Transport(driver.WebTransport)
	// InProcess is that of a player who hosts. It cannot be dialled.
	InProcess = Transport(driver.InProcess)
)

func (t Transport) String() string {
	if t > InProcess {
		t = 0
	}
	return [...]string{"no transport", "udp", "websocket", "webtransport", "in process"}[t]
}
