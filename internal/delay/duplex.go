package delay

import (
	"sync"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/impair"
)

// maxDuplexHeld bounds the packets that a Duplex has in flight, both ways together.
const maxDuplexHeld = 4096

// Duplex is a bad network for one connection. It costs nothing until it is given
// conditions. It is safe for concurrent use.
type Duplex struct {
	seed    uint64
	deliver func(data []byte, inbound bool)
	line    atomic.Pointer[Line[struct{}]]

	mu       sync.Mutex
	closed   bool
	up, down *impair.Path
}

// NewDuplex returns a perfect network. Deliver's data is valid during the call.
func NewDuplex(seed uint64, deliver func(data []byte, inbound bool)) *Duplex {
	return &Duplex{seed: seed, deliver: deliver}
}

// Set changes the conditions, which should pass Validate.
func (d *Duplex) Set(c impair.Conditions) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if line := d.line.Load(); line != nil {
		line.mu.Lock()
		defer line.mu.Unlock()
		d.up.Set(c)
		d.down.Set(c)
	} else if c != (impair.Conditions{}) && !d.closed {
		d.up, d.down = impair.NewPath(c, d.seed), impair.NewPath(c, ^d.seed)
		d.line.Store(NewLine(maxDuplexHeld, d.route, func(p Parcel[struct{}]) { d.deliver(p.Data, p.Inbound) }, func() {}))
	}
}

func (d *Duplex) route(p Parcel[struct{}]) *impair.Path {
	if p.Inbound {
		return d.down
	}
	return d.up
}

// Impaired reports whether it has ever had conditions.
func (d *Duplex) Impaired() bool { return d.line.Load() != nil }

// Send delivers a packet, now or later or never.
func (d *Duplex) Send(data []byte, inbound bool) {
	if line := d.line.Load(); line != nil {
		line.Send(Parcel[struct{}]{Data: data, Inbound: inbound})
	} else {
		d.deliver(data, inbound)
	}
}

// Close delivers what is held, due or not, and waits for that.
func (d *Duplex) Close() {
	d.mu.Lock()
	d.closed = true
	d.mu.Unlock()
	if line := d.line.Load(); line != nil {
		line.Close()
	}
}
