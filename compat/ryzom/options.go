package ryzom

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

// DefaultAddr has the port that the original front end listens on.
const DefaultAddr = "127.0.0.1:47851"

// maxVisualBudget leaves room in a datagram for the record that passes the budget.
const maxVisualBudget = 1000

// Options adjusts [Listen]. The zero value works.
//
// Handlers may be nil. They run one at a time on the goroutine that ticks, so the state that only they
// touch needs no lock, and a slow one delays every peer. One that panics is logged, and its peer kicked.
type Options struct {
	// Addr is a host and a UDP port. Port 0 picks a free one. The default is [DefaultAddr].
	Addr string
	// Messages names messages. Database needs it, and gives each peer values of its own.
	// Clients are told the digests of both.
	Messages *schema.Messages
	Database *schema.Database
	// TicksPerPacket is 1, the default, for Ryzom Core 4, and 2 for Khanat and Ryzom 3.
	// It is not on the wire, and a client with the other value has the wrong tick.
	TicksPerPacket int
	// TickPeriod is from 1 ms to 1 s. The default is the game's 100 ms.
	TickPeriod time.Duration
	// FirstTick is where the count starts. The default is 1,000, since clients show a tick that trails it.
	FirstTick uint32
	// VisualBudget is the size of a packet, in bytes, at which visual records stop.
	// The default is 290, and the most 1,000.
	VisualBudget int

	// AnyCookie lets anyone in as any user, and gives a client with no cookie an id from 1,000,000,000 up.
	AnyCookie bool
	// CookieLifetime is how long an unused cookie lasts. The default is 15 minutes.
	CookieLifetime time.Duration
	// Timeout is how long a peer may be silent, and never takes effect within 3 s. The default is 10 s.
	// The original's shipped settings allow 10 minutes, which suits a client that stops to load.
	Timeout time.Duration
	// JoinTimeout is how long a login may go without an answer to its SYNC. The default is 10 s.
	JoinTimeout time.Duration

	// MaxPeers counts the pending too. The default is 2,048.
	MaxPeers int
	// MaxPending bounds the logins that have not answered yet. The default is 512.
	MaxPending int
	// MaxPerAddress bounds the peers from one IPv4 address or IPv6 /64. The default is 32, with loopback exempt.
	MaxPerAddress int
	// MaxCookies bounds those that are unused. The default is 65,536.
	MaxCookies int
	// MaxQueue bounds the bytes that one peer has not acknowledged, with 64 more for each message or part.
	// Past it a send fails. The default is 256 KiB.
	MaxQueue int
	// MaxPartial bounds one peer's incomplete messages, counted likewise. Past it the peer is kicked.
	// The default is 256 KiB.
	MaxPartial int

	// OnJoin comes first for each peer, once it has answered the server.
	OnJoin func(p *Peer)
	// OnMessage and OnTarget get what a peer sent, in order.
	OnMessage func(p *Peer, m Message)
	OnTarget  func(p *Peer, t Target)
	// OnQuit says that a peer has left the game and kept its connection. Its queues, database and
	// slots are emptied. It waits until it is sent something, which starts it again, or is kicked.
	OnQuit func(p *Peer)
	// OnLeave comes last for each peer. The reason is nil for one that chose to leave.
	OnLeave func(p *Peer, reason error)
	// OnTick runs in each tick, just before its packets are built.
	OnTick func(s *Server)

	// Logger defaults to [slog.Default]. Warnings are limited in rate.
	Logger *slog.Logger
}

// ClientOptions adjusts [Dial]. The zero value works with a server that takes any cookie.
//
// Handlers may be nil. They run one at a time on the client's goroutine, perhaps before Dial returns,
// and the client is silent meanwhile. One that panics is logged, and ends the connection.
type ClientOptions struct {
	// Cookie is the text that [Server.IssueCookie] or a login service gave.
	Cookie string
	// Language has up to 64 bytes. The default is "en".
	Language string
	// Messages names messages. Database needs it, and is kept in step with the server's.
	Messages *schema.Messages
	Database *schema.Database
	// TicksPerPacket must be the server's. The default is 1.
	TicksPerPacket int
	// KeepTrying logs in for as long as the context allows, as Khanat does.
	// Otherwise the client gives up after 26 tries, in about 8 s.
	KeepTrying bool
	// Reorder is how long a datagram that has overtaken others waits for them. Up to 8 wait.
	// By default none does, and the overtaken ones count as lost.
	Reorder time.Duration
	// Timeout ends a connection whose server is silent for this long. By default, as in the original, nothing does.
	Timeout time.Duration
	// MaxQueue bounds the bytes that the server has not acknowledged, with 64 more for each message or part.
	// Past it a send fails. The default is 256 KiB.
	MaxQueue int
	// MaxPartial bounds incomplete messages, counted likewise. Past it the connection ends. The default is 4 MiB.
	MaxPartial int

	// OnMessage gets every message, and the database's too, once they are applied.
	OnMessage func(c *Client, m Message)
	// OnChange gets each leaf of the database that took a new value.
	OnChange func(c *Client, change schema.Change)
	// OnTick runs after the messages of each packet that brings a new tick. What it sends leaves at once.
	OnTick func(c *Client)

	// Logger hears of a digest mismatch. The default is [slog.Default].
	Logger *slog.Logger
}

const maxLanguage = 64

func (o *Options) settle() error {
	o.Addr = cmp.Or(o.Addr, DefaultAddr)
	o.FirstTick = cmp.Or(o.FirstTick, 1000)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	return errors.Join(
		checkSchemas(o.Messages, o.Database),
		within("TicksPerPacket", &o.TicksPerPacket, 1, 1, 2),
		within("TickPeriod", &o.TickPeriod, 100*time.Millisecond, time.Millisecond, time.Second),
		within("VisualBudget", &o.VisualBudget, 290, 1, maxVisualBudget),
		orDefault("CookieLifetime", &o.CookieLifetime, 15*time.Minute),
		orDefault("Timeout", &o.Timeout, 10*time.Second),
		orDefault("JoinTimeout", &o.JoinTimeout, 10*time.Second),
		orDefault("MaxPeers", &o.MaxPeers, 2048),
		orDefault("MaxPending", &o.MaxPending, 512),
		orDefault("MaxPerAddress", &o.MaxPerAddress, 32),
		orDefault("MaxCookies", &o.MaxCookies, 1<<16),
		orDefault("MaxQueue", &o.MaxQueue, 256<<10),
		orDefault("MaxPartial", &o.MaxPartial, 256<<10),
	)
}

func (o *ClientOptions) settle() error {
	o.Language = cmp.Or(o.Language, "en")
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if len(o.Language) > maxLanguage {
		return fmt.Errorf("the option Language has %d bytes, and may have %d", len(o.Language), maxLanguage)
	}
	return errors.Join(
		checkSchemas(o.Messages, o.Database),
		within("TicksPerPacket", &o.TicksPerPacket, 1, 1, 2),
		orDefault("Reorder", &o.Reorder, 0),
		orDefault("Timeout", &o.Timeout, 0),
		orDefault("MaxQueue", &o.MaxQueue, 256<<10),
		orDefault("MaxPartial", &o.MaxPartial, 4<<20),
	)
}

func checkSchemas(messages *schema.Messages, database *schema.Database) error {
	if database != nil && messages == nil {
		return errors.New("the option Database needs Messages, which carry it")
	}
	return nil
}

func orDefault[T int | time.Duration](name string, value *T, otherwise T) error {
	if *value = cmp.Or(*value, otherwise); *value < 0 {
		return fmt.Errorf("the option %s is %v, and must not be negative", name, *value)
	}
	return nil
}

func within[T int | time.Duration](name string, value *T, otherwise, least, most T) error {
	if *value = cmp.Or(*value, otherwise); *value < least || *value > most {
		return fmt.Errorf("the option %s is %v, and must be from %v to %v", name, *value, least, most)
	}
	return nil
}
