package carrier

import (
	"encoding/binary"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/delay"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
)

const (
	// MaxQueued bounds the bytes that wait to be written. More are lost, as on any
	// network. The link stops sending long before that, unless one send is huge.
	MaxQueued = 256 << 10
	// ClosePatience is how long closing may wait for the other side.
	ClosePatience = time.Second
)

// Path is a driver.Path over a Conn. A goroutine of its own writes, so Send never waits.
type Path struct {
	conn    Conn
	network *delay.Duplex
	receive func(packet []byte)
	wake    chan struct{}
	close   sync.Once
	closing chan struct{}

	mu      sync.Mutex
	queued  []byte // packets, each after its length
	traffic driver.Traffic
}

// NewPath returns a path, which Run starts.
func NewPath(conn Conn, conditions impair.Conditions) *Path {
	p := &Path{conn: conn, wake: make(chan struct{}, 1), closing: make(chan struct{})}
	p.network = delay.NewDuplex(rand.Uint64(), p.deliver)
	p.SetConditions(conditions)
	return p
}

// Run hands each packet to receive, one at a time unless the conditions change. When
// the transport ends it tells ended why, and it returns once the path is closed too.
func (p *Path) Run(receive func(packet []byte), ended func(err error)) {
	p.receive = receive
	var writer sync.WaitGroup
	writer.Go(p.write)
	for {
		packet, err := p.conn.Read()
		if err != nil {
			p.network.Close()
			ended(err)
			break
		}
		if len(packet) <= p.Medium().MaxPacket {
			p.network.Send(packet, true)
		}
	}
	p.Close()
	p.conn.Abort()
	writer.Wait()
}

func (p *Path) deliver(packet []byte, inbound bool) {
	p.mu.Lock()
	if inbound {
		p.traffic.Add(driver.Traffic{PacketsIn: 1, BytesIn: uint64(len(packet))})
		p.mu.Unlock()
		p.receive(packet)
		return
	}
	if len(p.queued) < MaxQueued {
		p.traffic.Add(driver.Traffic{PacketsOut: 1, BytesOut: uint64(len(packet))})
		p.queued = append(binary.LittleEndian.AppendUint16(p.queued, uint16(len(packet))), packet...)
	}
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *Path) write() {
	var batch []byte
	for open := true; open; {
		select {
		case <-p.wake:
		case <-p.closing:
			open = false
			p.network.Close()
		}
		p.mu.Lock()
		batch, p.queued = p.queued, batch[:0]
		p.mu.Unlock()
		for rest := batch; len(rest) > 0; {
			end := 2 + int(binary.LittleEndian.Uint16(rest))
			if p.conn.Write(rest[2:end]) != nil {
				break // the reader finds out why, after what it has yet to read
			}
			rest = rest[end:]
		}
	}
	p.conn.Close()
}

// Medium is the Conn's.
func (p *Path) Medium() driver.Medium { return p.conn.Medium() }

// Send queues a packet.
func (p *Path) Send(_ int, packet []byte) { p.network.Send(packet, false) }

// SetConditions puts a bad network in front of the real one.
func (p *Path) SetConditions(c impair.Conditions) { p.network.Set(c) }

// Traffic returns the counters.
func (p *Path) Traffic() driver.Traffic {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.traffic
}

// Bytes counts the packets alone.
func (p *Path) Bytes() (in, out uint64) {
	t := p.Traffic()
	return t.BytesIn, t.BytesOut
}

// Close has the transport closed, after what is queued.
func (p *Path) Close() {
	p.close.Do(func() {
		close(p.closing)
		time.AfterFunc(ClosePatience, p.conn.Abort)
	})
}
