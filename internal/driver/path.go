package driver

// Conn is the core's end of a connection.
type Conn any

// Path is the transport's end of a connection.
type Path interface {
	Medium() Medium
	// Send never blocks. Different paths are sent on by different workers at once.
	Send(worker int, packet []byte)
	// Bytes counts what the transport has received and sent, with its own headers.
	Bytes() (in, out uint64)
	// Close says that the core is done with the path.
	Close()
}

// Medium describes a path.
type Medium struct {
	Transport Transport
	// MaxPacket is from 1,024 to 8,000 bytes, and Overhead is what the transport
	// and the network add to each.
	MaxPacket, Overhead int
}

// Transport is the root package's.
type Transport uint8

// The transports.
const (
	UDP Transport = iota + 1
	WebSocket
	WebTransport
	InProcess
)

// Claim is what a transport has proven of a client.
type Claim struct {
	Player, Room string
	// Resumes is the pass that it came with, or nil.
	Resumes Pass
	// Issue, if set, makes a pass for the same player and room. It may return nil.
	Issue func() Pass
}

// Pass is a ticket with which a client can come back to its seat. Passes are comparable.
type Pass interface {
	Text() string
	Revoke()
}

// Traffic counts packets and their bytes.
type Traffic struct{ PacketsIn, PacketsOut, BytesIn, BytesOut uint64 }

// Add adds another count.
func (t *Traffic) Add(other Traffic) {
	t.PacketsIn += other.PacketsIn
	t.PacketsOut += other.PacketsOut
	t.BytesIn += other.BytesIn
	t.BytesOut += other.BytesOut
}
