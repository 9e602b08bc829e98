package host

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/secure"
)

// DefaultAddr is where a server listens unless told otherwise.
const DefaultAddr = "127.0.0.1:7777"

// Cluster joins a server to others. Package cluster makes one.
type Cluster mesh.Hidden

// Close leaves the cluster. Only one that was never given to [Listen] needs it.
func (c *Cluster) Close() error { return mesh.Of(c).Close() }

// Options adjusts [Listen]. The zero value serves guests at [DefaultAddr], in one room, and saves nothing.
type Options struct {
	// Addr is a host and port. Port 0 picks a free one, and no host means every
	// interface, over IPv4 and IPv6. A machine with several addresses on one
	// network should name the one that players use.
	Addr string
	// Key is the secret behind the server's identity and its tickets. The
	// default is a random one, which no backend can mint for.
	Key Key
	// Authenticate names the player who asks for a ticket, or refuses with an
	// error that they are shown. It is called on many goroutines. Without it,
	// anyone joins as a guest, unless Key is set: then only tickets minted with the key
	// are admitted. A guest who brings the same bearer token again is the same player.
	Authenticate func(r *http.Request) (player string, err error)
	// JoinRate is how many times in a minute one public address may ask for a ticket. The default
	// is 60, and a negative one is no limit. A proxy on a private address names the player in X-Forwarded-For.
	JoinRate int
	// Handler serves the routes that the server does not, such as a page from package web.
	Handler http.Handler
	// Origins are the sites whose pages may connect, besides the server's own:
	// "https://example.com", "https://*.example.com", or "*" for all.
	Origins []string
	// CertFile and KeyFile hold a certificate in PEM, for HTTPS and WebTransport. New
	// files are picked up without a restart. Without them the TCP port is plain HTTP,
	// and WebTransport uses short-lived certificates of its own, which clients pin.
	CertFile, KeyFile string
	// PublicAddr is the host and port at which players reach the UDP port, with
	// WebTransport's after it. The default is the host that they asked for over HTTP, and Addr's port.
	PublicAddr string
	// NoWebTransport leaves the next port alone, so browsers use WebSocket.
	NoWebTransport bool
	// Conditions makes every remote client's network worse, for trying a game out.
	Conditions tickwire.Conditions

	// Hosting is that of the game given to Listen.
	Hosting Hosting
	// MaxRooms bounds this node's rooms. The default is 1,000.
	MaxRooms int
	// StallLimit is how long a room's code may run without returning, before the room is
	// abandoned and the server drains. The default is 5 seconds, and a negative one is no limit.
	StallLimit time.Duration

	// Store keeps saves, records and bans. Without it or a Cluster, rooms
	// are not saved, and the rest lasts as long as the server.
	Store store.Store
	// SaveEvery is the time between a room's saves. The default is 30 seconds.
	SaveEvery time.Duration
	// Cluster brings its own store. The server closes it, also if Listen fails.
	Cluster *Cluster
	// Node is the server's name in the list of rooms. The default is its address.
	Node string
	// PublicURL is where players reach this very node over HTTP, when another sends them here. The default is [Server.URL].
	PublicURL string

	// AdminToken is the bearer token for /metrics and /debug/pprof/. The default is a random one.
	AdminToken string
	// Logger hears of rooms as Info, and of players as Debug. It never holds up a tick, and
	// gets each sort of warning at most five times in ten seconds. The default is [slog.Default].
	Logger *slog.Logger
}

// Hosting says how a game's rooms come about. The zero value has one room.
type Hosting struct {
	// Main describes the room that is always open, once in a cluster. Its id is the game's name.
	Main RoomOptions
	// NoMain leaves that room out.
	NoMain bool
	// Places are more rooms like the main one, each with an ID. A node opens those that no other has when it starts.
	Places []RoomOptions
	// Created, if set, lets players create rooms like this, and has a join that finds
	// no seat create one. Players may lower its capacity, make it private, and add properties but change none.
	Created *RoomOptions
	// Admit may refuse a player who asks for a seat, with an error that they are shown.
	// It is not asked about a move, and is called on many goroutines.
	Admit func(a Applicant) error
	// Fill has bots make a room's players up to so many, or to its capacity, while anyone is in it. Each is a client
	// in this process. They are not counted in the list of rooms, keep no records, and give way to whoever joins.
	Fill int
	// Bot returns the function that plays one frame for such a client. A Poll follows each frame.
	Bot func(c *tickwire.Client, seed uint64) (frame func())
	// OnResult gets what a game gives to [tickwire.Room.Report], on a goroutine of its own.
	OnResult func(room RoomInfo, result any)
}

// RoomOptions describes a room.
type RoomOptions struct {
	// Game is the name of one of the server's, for Open and Create. The default is the first.
	Game string
	// ID names a place that lasts, such as a level of a shared world: up to 128 bytes of
	// printable text. The default, a random id, is for a match.
	ID string
	// Properties are shown in the list of rooms, and joins are matched by them.
	Properties map[string]string
	// A Private room is not listed, and is joined only by its code or by a move.
	Private bool
	// A Transient room is not saved, and so ends with its node.
	Transient bool
	// Capacity lowers the game's Config.MaxPlayers. Spectators have seats of their own, by default none.
	Capacity, Spectators int
	// Idle is how long the room may be empty. Then a match ends, by default after 30 seconds. One with
	// an ID by default stays open; otherwise it is saved and closed, until someone joins it.
	Idle time.Duration

	onTick func(took time.Duration) // see package hosthook
}

// RoomInfo describes a room at some moment.
type RoomInfo struct {
	ID      string `json:"id"`
	Game    string `json:"game"`
	Version string `json:"version"`
	Code    string `json:"code"`
	Node    string `json:"node"`
	// Players and Spectators count the seats that are taken, held or reserved.
	Players    int               `json:"players"`
	Capacity   int               `json:"capacity"`
	Spectators int               `json:"spectators"`
	Private    bool              `json:"private"`
	Locked     bool              `json:"locked"`
	Properties map[string]string `json:"properties"`
}

const (
	defaultIdle   = 30 * time.Second
	maxSpectators = 1 << 15
)

// describe checks options, and gives a new room its id and code.
func (g *hosted) describe(o RoomOptions) (ledger.Room, error) {
	room := ledger.Room{
		ID: o.ID, Game: g.Name(), Version: g.Version(), Code: newCode(), Properties: maps.Clone(o.Properties),
		Named: o.ID != "", Private: o.Private, Saved: g.saves && !o.Transient,
		Capacity: cmp.Or(o.Capacity, g.MaxPlayers), Spectators: o.Spectators, Idle: o.Idle,
	}
	if !room.Named {
		room.ID, room.Idle = ledger.NewID(), cmp.Or(o.Idle, defaultIdle)
	}
	switch {
	case len(o.ID) > secure.MaxName || !driver.IsLine(o.ID):
		return room, fmt.Errorf("a room's id is %.140q; it must be up to %d bytes of printable text", o.ID, secure.MaxName)
	case o.Capacity < 0 || o.Capacity > g.MaxPlayers:
		return room, fmt.Errorf("a room's capacity is %d; it must be from 1 to the game's %d", o.Capacity, g.MaxPlayers)
	case o.Spectators < 0 || o.Spectators > maxSpectators:
		return room, fmt.Errorf("a room's spectators are %d; they must be from 0 to %d", o.Spectators, maxSpectators)
	case o.Idle < 0:
		return room, errors.New("a room's Idle is negative")
	case room.Saved && g.unsavable != nil:
		return room, fmt.Errorf("a room of %s cannot be saved; mend this, or make the room Transient:\n%w", g.Name(), g.unsavable)
	}
	return room, driver.CheckProperties(o.Properties)
}

// Applicant is someone who asks for a seat.
type Applicant struct {
	Player string
	// Room has no ID if they would create it.
	Room      RoomInfo
	Spectator bool
}
