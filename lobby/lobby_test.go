package lobby_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/lobby"
	"github.com/tickwire/tickwire/netsim"
)

type rig struct {
	*lobby.Lobby
	t                 *testing.T
	net               *netsim.Network
	launches, reopens int
	next              func(*tickwire.Tick)
}

func start(t *testing.T, options lobby.Options) *rig {
	t.Helper()
	r := &rig{t: t}
	game := tickwire.NewGame("duel", tickwire.Config{Timeout: 2 * time.Second, SpectatorsSend: true, ViewRadius: 5})
	options.OnLaunch, options.OnReopen = func(*tickwire.Tick) { r.launches++ }, func(*tickwire.Tick) { r.reopens++ }
	r.Lobby = lobby.New(game, options)
	game.System(tickwire.OnServer, 0, func(t *tickwire.Tick) {
		if next := r.next; next != nil {
			r.next = nil
			next(t)
		}
	})
	var err error
	r.net, err = netsim.New(game, netsim.Options{Seed: 1, Conditions: tickwire.Conditions{RTT: 80 * time.Millisecond, Loss: 0.1}})
	must(t, err)
	t.Cleanup(func() { must(t, r.net.Err()) })
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	if !r.net.RunUntil(time.Minute, done) {
		r.t.Fatalf("gave up waiting for %s; the server has %q", what, describe(r.Lobby, r.net.World()))
	}
}

func (r *rig) enter(c *netsim.Client, err error) *netsim.Client {
	r.t.Helper()
	must(r.t, err)
	r.until("joining", func() bool { return c.Joined() || c.Err() != nil })
	return c
}

func (r *rig) join(name string) *netsim.Client { return r.enter(r.net.Join(name)) }

func describe(l *lobby.Lobby, w *tickwire.World) string {
	s := l.State(w)
	text := fmt.Sprintf("%s %d/%d", [...]string{"absent", "gathering", "launched"}[s.Phase], s.Ready, s.Needed)
	for _, m := range l.Members(w) {
		text += " " + m.Player
		for i, is := range []bool{m.Host, m.Ready, m.Away} {
			if is {
				text += []string{":host", ":ready", ":away"}[i]
			}
		}
	}
	return text
}

func (r *rig) sees(c *netsim.Client, want string) {
	r.t.Helper()
	r.until(want, func() bool { return describe(r.Lobby, c.World()) == want })
}

// answer sends a request, and wants it refused with some words, or with none granted.
func (r *rig) answer(words string, send func(done func(error)) error) {
	r.t.Helper()
	var got error
	answered := false
	must(r.t, send(func(err error) { got, answered = err, true }))
	r.until("an answer", func() bool { return answered })
	if (got == nil) != (words == "") || got != nil && !strings.Contains(got.Error(), words) {
		r.t.Fatalf("got %v, want %q", got, words)
	}
}

func (r *rig) ready(c *netsim.Client, ready bool, words string) {
	r.t.Helper()
	r.answer(words, func(done func(error)) error { return r.SetReady(c.Client, ready, done) })
}

func (r *rig) launch(c *netsim.Client, words string) {
	r.t.Helper()
	r.answer(words, func(done func(error)) error { return r.AskLaunch(c.Client, done) })
}

func (r *rig) ended(c *netsim.Client, want tickwire.Reason) {
	r.t.Helper()
	r.until("the end", func() bool { return c.Err() != nil })
	if why, ok := errors.AsType[*tickwire.Disconnect](c.Err()); !ok || why.Reason != want {
		r.t.Fatalf("got %v, want %v", c.Err(), want)
	}
}

func TestTwoMatches(t *testing.T) {
	r := start(t, lobby.Options{MinPlayers: 2})
	ann := r.join("ann")
	r.ready(ann, true, "")
	r.launch(ann, "needs 2 ready, and has 1")
	bob, cat := r.join("bob"), r.join("cat")
	r.ready(bob, true, "")
	r.sees(cat, "gathering 2/3 ann:host:ready bob:ready cat")
	r.launch(ann, "needs 3")
	r.ready(cat, true, "")
	r.ready(bob, false, "")
	r.launch(ann, "needs 3")
	r.ready(bob, true, "")
	r.launch(bob, "only the host")
	r.launch(ann, "")
	r.sees(cat, "launched 3/3 ann:host:ready bob:ready cat:ready")
	r.launch(ann, "has begun")
	r.ready(bob, false, "has begun")
	r.ended(r.join("dan"), tickwire.Full)

	r.next = r.Reopen
	r.sees(cat, "gathering 0/3 ann:host bob cat")
	r.sees(r.join("dan"), "gathering 0/4 ann:host bob cat dan")
	r.next = func(t *tickwire.Tick) { r.Reopen(t); r.Launch(t); r.Launch(t) }
	r.sees(cat, "launched 0/4 ann:host bob cat dan")
	if match := r.State(cat.World()).Match; r.launches != 2 || r.reopens != 1 || match != 2 {
		t.Errorf("%d launches and %d reopenings, and it is match %d", r.launches, r.reopens, match)
	}
}

func TestADropHoldsThePlaceAndTheLaunch(t *testing.T) {
	r := start(t, lobby.Options{Auto: true})
	ann, bob := r.join("ann"), r.join("bob")
	r.ready(ann, true, "")
	ann.Partition(true)
	r.sees(bob, "gathering 0/2 ann:host:ready:away bob")
	r.ready(bob, true, "")
	r.sees(bob, "gathering 1/2 ann:host:ready:away bob:ready")
	ann.Partition(false)
	r.sees(ann, "launched 2/2 ann:host:ready bob:ready")

	bob.Drop()
	r.until("a resume into the locked room", func() bool { return r.State(bob.World()).Phase == lobby.Absent || r.Members(r.net.World())[1].Away })
	r.sees(bob, "launched 2/2 ann:host:ready bob:ready")
}

func TestTheHostPassesToTheEarliestWhoIsThere(t *testing.T) {
	r := start(t, lobby.Options{})
	ann, bob, cat, dan := r.join("ann"), r.join("bob"), r.join("cat"), r.join("dan")
	bob.Partition(true)
	r.sees(dan, "gathering 0/4 ann:host bob:away cat dan")
	ann.Close()
	r.sees(dan, "gathering 0/3 bob:away cat:host dan")
	r.join("ann")
	cat.Partition(true)
	r.sees(dan, "gathering 0/2 dan:host ann")
}

func TestABotHostsOnlyWhileNoPersonIsThere(t *testing.T) {
	r := start(t, lobby.Options{})
	bot := r.join("bot:1")
	r.join("bot:2")
	r.sees(bot, "gathering 0/2 bot:1:host bot:2")
	ann, bob := r.join("ann"), r.join("bob")
	r.sees(bot, "gathering 0/4 bot:1 bot:2 ann:host bob")
	ann.Close()
	r.sees(bot, "gathering 0/3 bot:1 bot:2 bob:host")
	bob.Close()
	r.sees(bot, "gathering 0/2 bot:1:host bot:2")
}

func TestAnAbandonedMatchReopens(t *testing.T) {
	r := start(t, lobby.Options{Auto: true, Partial: true})
	ann, bob := r.join("ann"), r.join("bob")
	r.ready(bob, true, "")
	r.sees(ann, "launched 1/1 ann:host bob:ready")
	ann.Close()
	bob.Close()
	r.until("reopening", func() bool { return r.reopens == 1 })
	r.sees(r.join("cat"), "gathering 0/1 cat:host")
}

func TestSpectatorsOnlyWatch(t *testing.T) {
	r := start(t, lobby.Options{})
	early, ann := r.enter(r.net.Spectate("early")), r.join("ann")
	r.sees(early, "gathering 0/1 ann:host")
	r.ready(early, true, "spectators")
	r.launch(early, "spectators")
	r.ready(ann, true, "")
	r.launch(ann, "")
	r.sees(r.enter(r.net.Spectate("late")), "launched 1/1 ann:host:ready")
}

func TestTheHostKicks(t *testing.T) {
	r := start(t, lobby.Options{})
	ann, bob, cat := r.join("ann"), r.join("bob"), r.join("cat")
	cat.Partition(true)
	r.sees(ann, "gathering 0/3 ann:host bob cat:away")
	members := r.Members(ann.World())
	kick := func(by *netsim.Client, e tickwire.Entity, words string) {
		t.Helper()
		r.answer(words, func(done func(error)) error { return r.AskKick(by.Client, e, done) })
	}
	kick(bob, members[0].Entity, "only the host")
	kick(ann, members[0].Entity, "another member")
	kick(ann, tickwire.Entity{}, "another member")
	kick(ann, members[1].Entity, "")
	kick(ann, members[2].Entity, "")
	r.ended(bob, tickwire.Kicked)
	r.net.Run(2 * time.Second)
	if got := describe(r.Lobby, ann.World()); got != "gathering 0/1 ann:host" {
		t.Errorf("got %q, well within the grace of one who was kicked while away", got)
	}
}

func TestNamesAreCutToFit(t *testing.T) {
	r := start(t, lobby.Options{Name: func(p *tickwire.Player) string { return p.ID() + strings.Repeat("é", 40) }})
	ann := r.join("ann")
	r.sees(ann, "gathering 0/1 ann:host")
	if got := r.Members(ann.World())[0].Name; got != "ann"+strings.Repeat("é", 30) {
		t.Errorf("got %q", got)
	}
}

func TestARoomWithNoLobby(t *testing.T) {
	r := start(t, lobby.Options{In: func(room *tickwire.Room) bool { return room.Property("ranked") != "" }})
	ann := r.join("ann")
	r.next = r.Launch
	r.ready(ann, true, "no lobby")
	r.sees(r.join("bob"), "absent 0/0")
}

func TestABadOptionIsAMistakeOfTheGame(t *testing.T) {
	game := tickwire.NewGame("duel", tickwire.Config{})
	lobby.New(game, lobby.Options{MinPlayers: -1})
	if err := game.Err(); err == nil || !strings.Contains(err.Error(), "MinPlayers") {
		t.Errorf("got %v", err)
	}
}

func TestUnderFaultsEveryPlayerIsAMemberAndOneIsHost(t *testing.T) {
	launches := 0
	_, err := netsim.Check(netsim.CheckOptions{Runs: 4, Seed: 1}, func(uint64) netsim.Scenario {
		game := tickwire.NewGame("duel", tickwire.Config{})
		var l *lobby.Lobby
		l = lobby.New(game, lobby.Options{Partial: true, OnLaunch: func(t *tickwire.Tick) {
			launches++
			l.Reopen(t) // the check's own players must be able to join
		}})
		play := func(c *tickwire.Client, random *rand.Rand) func() {
			return func() {
				if random.IntN(20) == 0 {
					_ = errors.Join(l.SetReady(c, random.IntN(3) > 0, nil), l.AskLaunch(c, nil)) // the client may be resuming
				}
			}
		}
		return netsim.Scenario{Game: game, Play: play, Verify: func(w *tickwire.World) error {
			var players, members []string
			hosts := 0
			for p := range w.Players() {
				players = append(players, p.ID())
			}
			for _, m := range l.Members(w) {
				if members = append(members, m.Player); m.Host {
					hosts++
				}
			}
			if fmt.Sprint(players) != fmt.Sprint(members) || hosts != min(len(players), 1) {
				return fmt.Errorf("the players are %v, and the lobby is %s", players, describe(l, w))
			}
			return nil
		}}
	})
	if must(t, err); launches == 0 {
		t.Error("no match was launched")
	}
}
