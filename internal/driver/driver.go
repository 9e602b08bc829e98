// Package driver is the border between the engine's core, which has no socket,
// clock or goroutine, and whatever runs it: real sockets or the simulator.
//
// Times are monotonic, from any start that is not negative.
package driver

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/seats"
)

// A transport wraps one of these in a failure that is not a plain refusal.
var (
	ErrIncompatible = errors.New("incompatible")
	ErrFull         = errors.New("full")
	ErrTimeout      = errors.New("timed out")
)

// Failure is a refusal, or a failure of one of those kinds, in words for the player.
type Failure struct {
	Kind   error
	Detail string
}

func (f Failure) Error() string { return f.Detail }
func (f Failure) Unwrap() error { return f.Kind }

// ResumePatience is how long one attempt to resume waits for an answer.
const ResumePatience = 5 * time.Second

// Server is the core of one world's server. One goroutine at a time uses it.
type Server interface {
	// Period is the time between ticks.
	Period() time.Duration
	// Connect takes a client whose identity the transport has proven.
	Connect(now time.Duration, claim Claim, path Path) Conn
	// Receive takes a packet, which is valid during the call, and when it arrived.
	Receive(from Conn, at time.Duration, packet []byte)
	// Drop says that a transport has ended, and whether the client meant to leave.
	Drop(from Conn, at time.Duration, left bool)
	// Tick runs one step of the game and sends its result.
	Tick(now time.Duration, runner Runner)
	// Shutdown starts closing every connection. Ticks finish the job.
	Shutdown(now time.Duration, why Farewell)
	// Forsake sends each client one farewell, as worker zero, and ClosePaths closes every path. They
	// are for a core whose goroutine has gone or is stuck, and will never use its Runner again.
	Forsake(why Farewell)
	// ClosePaths also ends a tape, with the tick that was under way if the goroutine is known to have gone.
	ClosePaths(gone bool)
	Keeper
	// Stats returns the counters.
	Stats() Stats
}

// Stats counts what a server has done.
type Stats struct {
	Connections, Players, Entities int
	// Malformed and Excess count authentic packets or messages that were dropped.
	Malformed, Excess uint64
	// Refused counts the messages and writes that broke a rule of the game.
	Refused uint64
	// Encoded counts records encoded, and Deferred updates that waited for budget.
	Encoded, Deferred uint64
	// Lost counts the packets that did not arrive.
	Lost uint64
	// History counts the parts of entities whose past is being kept.
	History int
}

// Runner runs independent jobs, on one worker or several.
type Runner interface {
	// Workers returns how many there can be.
	Workers() int
	// Run covers the items from 0 up to n with calls to job, and returns when
	// they are done and what they sent is on its way.
	Run(job Job, n int)
}

// Job does the items from first up to end.
type Job interface {
	Do(now time.Duration, worker, first, end int)
}

// Client is the core of a client. It is safe for concurrent use.
type Client interface {
	// Receive takes a packet, which is valid during the call, and when it arrived.
	Receive(at time.Duration, packet []byte)
	// Start gives it an open path.
	Start(path Path)
	// Upkeep keeps the connection alive while the game is not polling.
	Upkeep()
	// Fail ends the connection for a reason of the transport's.
	Fail(err error)
	// Abandon says farewell once, without waiting for an answer.
	Abandon()
	// Progress says whether the first state has come, and why the connection
	// has ended, if it has.
	Progress() (joined bool, err error)
}

// ServerOptions are what a driver tells a core.
type ServerOptions struct {
	Room, Code string
	Properties map[string]string
	// Seats has Config.MaxPlayers if it is nil.
	Seats *seats.Book
	// Fill is how many players bots may make up. The default is the seats.
	Fill int
	// Host is nil in the simulator. Now is when the world is made, from Restore if that is set.
	Host    Host
	Now     time.Duration
	Restore *Restore
	// Bare leaves out OnStart, and Replay is set for a Replayer.
	Bare, Replay bool
	// Seed starts the random numbers that clients can predict, and OwnSeed the others.
	Seed, OwnSeed uint64
	// Audit compares every value with its wire form in every tick.
	Audit    bool
	Problems Problems
	// FirstTick, if set, moves the tick counter on, to try its wrap on the wire.
	FirstTick int64
	// Last, if set, runs after the systems in every tick.
	Last func()
	// Study, if set, is asked about each new connection.
	Study func(path Path) Study
}

// Problems says where the mistakes that the engine works around are reported.
type Problems struct {
	// Report, if set, replaces the default handler. With Always it also hears
	// what the game's own handler does.
	Report func(error)
	Always bool
}

// Study is how the simulator watches and bends one end of a connection.
type Study struct {
	Tracer Tracer
	// FirstNumber starts every counter there, to try its wrap. Both ends need the same.
	FirstNumber uint64
	// Burst lets the budget of so long be spent at once.
	Burst time.Duration
}

// Tracer hears of one side's messages, by their lane on the link.
type Tracer interface {
	Sent(lane uint8, data []byte)
	// Handled is when the game gets a message, which may be after it arrived.
	Handled(lane uint8, data []byte)
}

// ClientOptions are what a driver tells a client's core.
type ClientOptions struct {
	Now      func() time.Duration
	Problems Problems
	// Wait blocks until the transport has stopped.
	Wait func()
	// Redial, if set, starts a new connection for a core, with a pass as its ticket.
	// It does not wait, and reports failure to the core.
	Redial func(core Client, pass string)
	Study
}

// The root package sets these, so that it need not export its cores. Their
// untyped values are its *Game, *World and *Client.
var (
	NewServer func(game any, options ServerOptions) (core Server, world any, err error)
	NewClient func(game any, options ClientOptions) (core Client, client any, err error)
	// Schema returns that of a *Game, or what a *Client has been sent.
	Schema func(gameOrClient any) (*schema.Schema, error)
	// DeclareCall adds a call to a game's schema, with the layouts of two types.
	DeclareCall func(game any, call schema.Call, args, result reflect.Type)
	// DialUntyped is Dial in a browser's build, which also gives the client as package bridge
	// needs it. Its Close does not wait, and closed is called when it would have returned.
	DialUntyped func(ctx context.Context, game any, addr string, options any, closed func()) (client, untyped any, err error)
	// Compare describes how a client's world differs from what its server
	// means it to hold, or returns nil.
	Compare func(server Server, client any) error
	// Pause stops the game's input and systems on a server and its clients.
	Pause func(server Server, clients ...any)
	// CheckBooks describes a way in which a server's records disagree, or have
	// outgrown their bounds.
	CheckBooks func(server Server) error
	// CheckAtRest is for a paused game on a good network. It describes an entity
	// that is wrongly in or out of a client's scope, or anything still queued.
	CheckAtRest func(server Server, client any) error
)
