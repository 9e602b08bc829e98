package udp

import (
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/delay"
	"github.com/tickwire/tickwire/internal/impair"
)

// Conn is the client's end. Its methods are safe for concurrent use.
type Conn struct {
	server  netip.AddrPort
	socket  atomic.Pointer[net.UDPConn]
	direct  atomic.Pointer[directSocket] // in its place, after Detach
	network *delay.Duplex
	readers sync.WaitGroup

	lifecycle sync.Mutex // orders Rebind and Close
	closed    atomic.Bool

	receiving sync.Mutex // readers overlap after Rebind
	receive   func(data []byte)
}

// Dial connects to a server, through a bad network unless c is zero.
//
// receive is called for each datagram, one call at a time, possibly before Dial returns. data is
// valid during the call. It may call Write and Rebind, but not Close.
func Dial(addr netip.AddrPort, c impair.Conditions, seed uint64, receive func(data []byte)) (*Conn, error) {
	if !addr.IsValid() {
		return nil, errNoAddress
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	conn := &Conn{server: unmap(addr), receive: receive}
	conn.network = delay.NewDuplex(seed, conn.deliver)
	conn.network.Set(c)
	if err := conn.Rebind(); err != nil {
		conn.network.Close()
		return nil, err
	}
	return conn, nil
}

// Write sends a datagram. Any failure, such as an ICMP refusal, counts as loss.
func (c *Conn) Write(datagram []byte) { c.forward(datagram, false) }

// SetConditions replaces those of Dial. They should pass Validate.
func (c *Conn) SetConditions(conditions impair.Conditions) {
	if c.network.Set(conditions); c.network.Impaired() && c.direct.Load() != nil {
		_ = c.Rebind() // failing that, only what is sent is impaired
	}
}

// Detach stops the reading goroutine, where the system allows that and the network
// is not impaired. Until the next Rebind, datagrams then wait for Pull.
func (c *Conn) Detach() {
	c.lifecycle.Lock()
	defer c.lifecycle.Unlock()
	if c.network.Impaired() || c.direct.Load() != nil {
		return
	}
	if direct := takeOver(c.socket.Load()); direct != nil {
		c.direct.Store(direct)
		_ = c.socket.Load().Close() // the socket lives on in the other descriptor
	}
}

// Pull hands over what waits for it, with how long ago that came, as Dial's receive is called.
func (c *Conn) Pull(receive func(age time.Duration, data []byte)) {
	if direct := c.direct.Load(); direct != nil {
		c.receiving.Lock()
		defer c.receiving.Unlock()
		direct.pull(receive)
	}
}

func (c *Conn) closeDirect() (closed bool) {
	direct := c.direct.Swap(nil)
	if direct != nil {
		direct.close()
	}
	return direct != nil
}

// Rebind carries on from a fresh socket, as after a change of network. It does not wait for a call
// of receive that is under way. If it fails, the old socket stays in use.
func (c *Conn) Rebind() error {
	c.lifecycle.Lock()
	defer c.lifecycle.Unlock()
	if c.closed.Load() {
		return net.ErrClosed
	}
	socket, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(c.server))
	if err != nil {
		return err
	}
	if old := c.socket.Swap(socket); old != nil {
		_ = old.Close() // the new socket works whatever became of the old
	}
	c.closeDirect()
	c.readers.Go(func() {
		// The extra byte shows up an oversize datagram.
		readUntilClosed(socket, make([]byte, MaxDatagram+1), func(_ netip.AddrPort, data []byte) {
			c.forward(data, true)
		})
	})
	return nil
}

// Close sends what impairment still holds, then stops the Conn's goroutines and waits for them, so
// the caller must not hold a lock that receive takes.
func (c *Conn) Close() error {
	c.lifecycle.Lock()
	c.closed.Store(true)
	c.lifecycle.Unlock()
	c.network.Close()
	defer c.readers.Wait()
	if c.closeDirect() {
		return nil
	}
	return c.socket.Load().Close()
}

func (c *Conn) forward(data []byte, inbound bool) {
	if len(data) <= MaxDatagram {
		c.network.Send(data, inbound)
	}
}

func (c *Conn) deliver(data []byte, inbound bool) {
	if !inbound {
		if direct := c.direct.Load(); direct != nil {
			direct.write(data)
		} else {
			_, _ = c.socket.Load().Write(data)
		}
		return
	}
	c.receiving.Lock()
	defer c.receiving.Unlock()
	if !c.closed.Load() {
		c.receive(data)
	}
}
