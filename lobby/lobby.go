// Package lobby gathers a room's players before a match. Each says when they are
// ready, and the host launches, which locks the room. docs/lobby.md has the rules.
//
// It uses nothing but the engine's public API, so a game with other rules can copy it.
package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
)

// Options shapes a lobby. The zero value works. Its functions run on the server.
type Options struct {
	// MinPlayers is the fewest who must be ready. The default is 1.
	MinPlayers int
	// Partial lets MinPlayers who are ready launch for all. By default everyone must be ready.
	Partial bool
	// Auto launches as soon as enough are ready, without waiting for the host.
	Auto bool
	// In says which rooms have a lobby, when each starts. By default all do.
	In func(room *tickwire.Room) bool
	// Name gives a member's, of up to 64 bytes. It is asked in every tick until the launch.
	Name func(p *tickwire.Player) string
	// OnLaunch starts the match, and OnReopen clears it away.
	OnLaunch, OnReopen func(t *tickwire.Tick)
}

// Phase is where a room stands.
type Phase uint8

const (
	// Absent is the phase of a room with no lobby, and on a client until the first state has come.
	Absent Phase = iota
	// Gathering takes new players, and waits for them to be ready.
	Gathering
	// Launched is a match under way, in a locked room.
	Launched
)

// State is a lobby as a whole.
type State struct {
	Phase Phase
	// Ready counts the members who are ready and not away. While Gathering, Needed of them can launch.
	Ready, Needed int
	// Match counts the launches.
	Match int
}

// Member is a player in a lobby.
type Member struct {
	// Entity is seen by all, and lasts while the player stays. A game may add components to it.
	Entity tickwire.Entity
	// Player is their id, and Name is from Options.Name, or "".
	Player, Name string
	// Away is set while their seat is held for them to resume.
	Host, Ready, Away bool
}

// These names are on the wire and in saves, beside those of the game's own types.
type (
	lobbyState struct {
		Phase                Phase `net:"range=0..2"`
		Ready, Needed, Match uint32
	}
	lobbyMember struct {
		Player string `net:"max=128,once"`
		Name   string `net:"max=64"`
		// Order rises with the time of joining.
		Order             uint32 `net:"once"`
		Host, Ready, Away bool
	}
	lobbyReady  struct{ Ready bool }
	lobbyLaunch struct{}
	lobbyKick   struct{}
)

// Lobby is a lobby's declarations. Like a Game it holds no state, so it serves every room.
type Lobby struct {
	options   Options
	state     *tickwire.Value[lobbyState]
	members   *tickwire.Store[lobbyMember]
	readying  *tickwire.Requests[lobbyReady, struct{}]
	launching *tickwire.Requests[lobbyLaunch, struct{}]
	kicking   *tickwire.Requests[lobbyKick, struct{}]
}

// New gives a game a lobby. Hooks that the game adds afterwards find it up to date with who has joined or left.
func New(game *tickwire.Game, options Options) *Lobby {
	if options.MinPlayers < 0 {
		game.AddError(fmt.Errorf("the lobby's MinPlayers is %d; make it 1 or more", options.MinPlayers))
	}
	options.MinPlayers = max(options.MinPlayers, 1)
	l := &Lobby{options: options, state: tickwire.Global(game, lobbyState{}), members: tickwire.Component[lobbyMember](game)}
	l.readying = tickwire.Request(game, l.ifGathering, l.answerReady)
	l.readying.Limit(10, 2*time.Second) // each change goes to everyone
	l.launching = tickwire.Request(game, l.ifHost, l.answerLaunch)
	l.kicking = tickwire.Request(game, l.ifHost, l.answerKick)

	game.OnStart(l.open)
	game.OnRestore(l.open)
	game.OnJoin(func(t *tickwire.Tick, p *tickwire.Player) { l.admit(t.World, p) })
	game.OnArrive(func(t *tickwire.Tick, p *tickwire.Player, _ string) { l.admit(t.World, p) })
	game.OnLeave(l.seeOff)
	game.System(tickwire.OnServer, 0, l.step)
	return l
}

// State returns the lobby of a world, on either side.
func (l *Lobby) State(w *tickwire.World) State {
	s := l.state.Get(w)
	return State{Phase: s.Phase, Ready: int(s.Ready), Needed: int(s.Needed), Match: int(s.Match)}
}

// Members returns the members in the order they joined, on either side. Spectators are not among them.
func (l *Lobby) Members(w *tickwire.World) []Member {
	var members []Member
	for e, m := range l.members.All(w) {
		members = append(members, Member{Entity: e, Player: m.Player, Name: m.Name, Host: m.Host, Ready: m.Ready, Away: m.Away})
	}
	order := func(m Member) uint32 {
		stored, _ := l.members.Get(w, m.Entity)
		return stored.Order
	}
	slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(order(a), order(b)) })
	return members
}

// SetReady tells the server whether a client's player is ready. A later Poll calls done, if it
// is not nil, as for [tickwire.Requests.Send].
func (l *Lobby) SetReady(c *tickwire.Client, ready bool, done func(error)) error {
	return l.readying.Send(c, tickwire.Entity{}, lobbyReady{ready}, outcome(done))
}

// AskLaunch asks the server to launch. It is refused unless the player is the host and enough are ready.
func (l *Lobby) AskLaunch(c *tickwire.Client, done func(error)) error {
	return l.launching.Send(c, tickwire.Entity{}, lobbyLaunch{}, outcome(done))
}

// AskKick asks the server to remove another member, by their Entity. Only the host may, and only before the launch.
func (l *Lobby) AskKick(c *tickwire.Client, member tickwire.Entity, done func(error)) error {
	return l.kicking.Send(c, member, lobbyKick{}, outcome(done))
}

func outcome(done func(error)) func(struct{}, error) {
	if done == nil {
		return nil
	}
	return func(_ struct{}, err error) { done(err) }
}
