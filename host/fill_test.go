package host_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// awaitPawns waits until a room has so many of people, and so many of bots that have played.
func (s *served) awaitPawns(room *host.Room, people, bots int) {
	s.t.Helper()
	eventually(s.t, "the room has its people and bots", func() bool {
		var scores []uint16
		check(s.t, room.Look(func(w *tickwire.World) {
			for _, pawn := range s.pawns.All(w) {
				scores = append(scores, pawn.Score)
			}
		}))
		return len(scores) == people+bots && len(slices.DeleteFunc(scores, func(score uint16) bool { return score == 0 })) == bots
	})
}

func (g *table) bot(c *tickwire.Client, _ uint64) func() { return func() { g.aims.Set(c, Aim{7}) } }

func TestBotsFillARoomWhileAnyoneIsThereAndGiveWay(t *testing.T) {
	t.Parallel()
	g := newTable(tickwire.Config{MaxPlayers: 4})
	s := serveTable(t, g, host.Options{Hosting: host.Hosting{Fill: 3, Bot: g.bot}})
	room := s.Room("table")
	var people []*tickwire.Client
	for n := 1; n <= 4; n++ {
		people = append(people, s.dial(tickwire.DialOptions{}))
		s.awaitPawns(room, n, max(3-n, 0))
		if listed := room.Info().Players; listed != n {
			t.Errorf("%d players are listed, want %d", listed, n)
		}
	}
	for n := 3; n > 0; n-- {
		people[n].Close()
		s.awaitPawns(room, n, 3-n)
	}
	people[0].Close()
	s.awaitPawns(room, 0, 0)
}

func TestBotsKeepNoMatchOpenAndStopWithTheServer(t *testing.T) {
	t.Parallel()
	g := newTable(tickwire.Config{})
	s := serveTable(t, g, host.Options{Hosting: host.Hosting{Fill: 9, Bot: g.bot, Created: &host.RoomOptions{Idle: time.Millisecond}}})
	creator := s.dial(tickwire.DialOptions{Create: true, Capacity: 2})
	match := s.Room(creator.RoomID())
	s.awaitPawns(match, 1, 1)
	creator.Close()
	select {
	case <-match.Done():
	case <-time.After(patience):
		t.Error("the match is still open")
	}
	s.dial(tickwire.DialOptions{})
	s.awaitPawns(s.Room("table"), 1, 8) // TestMain finds any goroutine that outlives the server
}

func TestABotThatPanicsHarmsNoPlayer(t *testing.T) {
	t.Parallel()
	var made atomic.Int32
	s := serve(t, host.Options{Hosting: host.Hosting{Fill: 2, Bot: func(*tickwire.Client, uint64) func() {
		made.Add(1)
		return func() { panic("no brain") }
	}}})
	c := s.dial(tickwire.DialOptions{})
	s.awaitLeave(tickwire.Left)
	if s.play(c, 7); made.Load() != 1 {
		t.Errorf("%d bots were made", made.Load())
	}
}

func TestNoOneElseMayPassForABot(t *testing.T) {
	t.Parallel()
	_, err := serve(t, host.Options{}).Join(t.Context(), "bot:1")
	wantError(t, err, `"bot:"`)
	_, err = host.NewKey().Ticket("bot:1", "table", time.Minute)
	wantError(t, err, `"bot:"`)
	_, err = host.Listen(newTable(tickwire.Config{}).Game, host.Options{Addr: "127.0.0.1:0", Hosting: host.Hosting{Fill: 2}})
	wantError(t, err, "needs a Bot")
}

func TestReadyAloneKeepsAClientInStepAndTellsOfTheEnd(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{})
	c := s.joinAsHost()
	s.aims.Set(c, Aim{7})
	kicked := false
	for deadline := time.After(patience); c.Poll() == nil; {
		if _, pawn := s.pawn(c.World(), "host"); pawn.Score == 7 && !kicked {
			check(t, s.Kick("host", "enough"))
			kicked = true
		}
		select {
		case <-c.Ready():
		case <-deadline:
			t.Fatalf("no signal came; kicked: %v", kicked)
		}
	}
	wantDisconnect(t, c.Poll(), tickwire.Kicked, "enough")
	closed := s.joinAsHost()
	if closed.Close(); len(closed.Ready()) == 0 {
		t.Error("an end before the first call is not signalled")
	}
}
