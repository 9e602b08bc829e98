package lobby

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire"
)

// maxName is as in lobbyMember's tag.
const maxName = 64

var (
	errNoLobby  = errors.New("this room has no lobby")
	errLaunched = errors.New("the match has begun")
	errWatching = errors.New("spectators have no say")
	errNotHost  = errors.New("only the host may do that")
	errNoMember = errors.New("it needs another member as its target")
)

// Launch starts the match now, whoever is ready, as when the game's own timer has run out.
// It does nothing on a client, or unless the lobby is Gathering.
func (l *Lobby) Launch(t *tickwire.Tick) {
	w := t.World
	if !w.IsServer() || l.state.Get(w).Phase != Gathering {
		return
	}
	l.count(w)
	s := l.state.Edit(w)
	s.Phase = Launched
	s.Match++
	if w.Room().Lock(true); l.options.OnLaunch != nil {
		l.options.OnLaunch(t)
	}
}

// Reopen ends the match: the room is unlocked, and no one is ready. It does nothing on a client,
// or unless the lobby has Launched. A match that everyone has left ends so by itself.
func (l *Lobby) Reopen(t *tickwire.Tick) {
	w := t.World
	if !w.IsServer() || l.state.Get(w).Phase != Launched {
		return
	}
	l.state.Edit(w).Phase = Gathering
	for _, m := range l.members.EditAll(w) {
		m.Ready = false
	}
	l.count(w)
	if w.Room().Lock(false); l.options.OnReopen != nil {
		l.options.OnReopen(t)
	}
}

// open is for a new world and a restored one, whose save may be from before the game had a lobby.
func (l *Lobby) open(w *tickwire.World) {
	switch phase := l.state.Get(w).Phase; {
	case phase == Launched:
		w.Room().Lock(true)
	case phase == Absent && (l.options.In == nil || l.options.In(w.Room())):
		l.state.Edit(w).Phase = Gathering
		for p := range w.Players() {
			l.admit(w, p)
		}
		l.count(w)
	}
}

// admit makes a member's entity. The player does not own it, or it would move to other rooms with them.
func (l *Lobby) admit(w *tickwire.World, p *tickwire.Player) {
	if l.state.Get(w).Phase == Absent {
		return
	}
	member := lobbyMember{Player: p.ID(), Host: l.members.Len(w) == 0}
	for e, m := range l.members.All(w) {
		member.Order = max(member.Order, m.Order+1)
		if host := w.Player(m.Player); m.Host && host != nil && host.Bot() && !p.Bot() {
			l.members.Edit(w, e).Host, member.Host = false, true
		}
	}
	w.Spawn(l.members.With(member), tickwire.Always, tickwire.Unpredicted)
}

func (l *Lobby) find(p *tickwire.Player) (tickwire.Entity, lobbyMember) {
	for e, m := range l.members.All(p.World()) {
		if m.Player == p.ID() {
			return e, m
		}
	}
	return tickwire.Entity{}, lobbyMember{}
}

func (l *Lobby) seeOff(t *tickwire.Tick, p *tickwire.Player, _ *tickwire.Disconnect) {
	w := t.World
	e, left := l.find(p)
	if !w.Despawn(e) || !left.Host {
		return
	}
	if members := l.Members(w); len(members) > 0 {
		heir := slices.MinFunc(members, func(a, b Member) int { return unfitness(w.Player(a.Player)) - unfitness(w.Player(b.Player)) })
		l.members.Edit(w, heir.Entity).Host = true
	}
}

// unfitness ranks who should host. A bot is last, since people would wait for ever for it to launch.
func unfitness(p *tickwire.Player) int {
	switch {
	case p == nil || p.Bot():
		return 2
	case !p.Connected():
		return 1
	}
	return 0
}

func (l *Lobby) step(t *tickwire.Tick) {
	if l.state.Get(t.World).Phase == Absent {
		return
	}
	switch s := l.count(t.World); {
	case l.members.Len(t.World) == 0:
		l.Reopen(t)
	case l.options.Auto && s.Ready >= s.Needed:
		l.Launch(t)
	}
}

// count brings the members and the totals up to date.
func (l *Lobby) count(w *tickwire.World) lobbyState {
	s := l.state.Edit(w)
	s.Ready, s.Needed = 0, uint32(l.options.MinPlayers)
	for _, m := range l.members.EditAll(w) {
		p := w.Player(m.Player)
		if m.Away = p == nil || !p.Connected(); m.Ready && !m.Away {
			s.Ready++
		}
		if p != nil && l.options.Name != nil && (s.Phase == Gathering || m.Name == "") {
			name := l.options.Name(p)
			m.Name = strings.ToValidUTF8(name[:min(len(name), maxName)], "")
		}
	}
	if !l.options.Partial {
		s.Needed = max(s.Needed, uint32(l.members.Len(w)))
	}
	return *s
}

func (l *Lobby) ifGathering(from *tickwire.Player, _ tickwire.Entity) error {
	switch phase := l.state.Get(from.World()).Phase; {
	case phase == Absent:
		return errNoLobby
	case from.Spectator():
		return errWatching
	case phase == Launched:
		return errLaunched
	}
	return nil
}

func (l *Lobby) ifHost(from *tickwire.Player, target tickwire.Entity) error {
	if err := l.ifGathering(from, target); err != nil {
		return err
	}
	if _, m := l.find(from); !m.Host {
		return errNotHost
	}
	return nil
}

func (l *Lobby) answerReady(t *tickwire.Tick, m *tickwire.Message[lobbyReady]) (struct{}, error) {
	if e, _ := l.find(m.From); t.World.Alive(e) {
		l.members.Edit(t.World, e).Ready = m.Value.Ready
	}
	return struct{}{}, nil
}

func (l *Lobby) answerLaunch(t *tickwire.Tick, _ *tickwire.Message[lobbyLaunch]) (struct{}, error) {
	if s := l.count(t.World); s.Ready < s.Needed {
		return struct{}{}, fmt.Errorf("it needs %d ready, and has %d", s.Needed, s.Ready)
	}
	l.Launch(t)
	return struct{}{}, nil
}

func (l *Lobby) answerKick(t *tickwire.Tick, m *tickwire.Message[lobbyKick]) (struct{}, error) {
	member, _ := l.members.Get(t.World, m.Target)
	p := t.World.Player(member.Player)
	if p == nil || p == m.From {
		return struct{}{}, errNoMember
	}
	p.Kick("the host has removed you from the room")
	return struct{}{}, nil
}
