package rtype_test

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/rtype"
	game "github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
)

func TestALegacyClientAndANativeOneFinishAMatchTogether(t *testing.T) {
	for first, wantEnding := range map[string]rtype.Code{"legacy": rtype.LeftWon, "native": rtype.RightWon} {
		t.Run(first+" first", func(t *testing.T) {
			t.Parallel()
			s := serve(t, rtype.Options{})
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			var old *rtype.Client
			if first == "legacy" {
				old = must(rtype.Dial(ctx, s.gateway.Addr(), rtype.Multi))(t)
			}
			native := must(tickwire.Dial(ctx, s.game.Game, s.server.Addr(), tickwire.DialOptions{}))(t)
			defer native.Close()
			if old == nil {
				old = must(rtype.Dial(ctx, s.gateway.Addr(), rtype.Multi))(t)
			}
			defer old.Close()

			var ending rtype.Message
			var playErr error
			var playing sync.WaitGroup
			playing.Go(func() { ending, playErr = legacy.Bot{}.Play(ctx, old) })
			asked := map[game.Phase]bool{}
			var m game.Match
			await(t, "the outcome", func() bool {
				err := native.Poll()
				switch m = s.game.Match.Get(native.World()); {
				case asked[m.Phase] || len(m.Seats) < 2:
				case m.Phase == game.Gathering:
					err, asked[m.Phase] = s.game.Launches.Send(native, tickwire.Entity{}, game.Launch{Mode: game.PvP}, func(struct{}, error) {}), true
				case m.Phase == game.Launching:
					err, asked[m.Phase] = s.game.Readies.Send(native, tickwire.Entity{}, game.Ready{}, func(struct{}, error) {}), true
				}
				return err != nil || m.Outcome != game.Undecided
			})
			if playing.Wait(); playErr != nil || ending.Code != wantEnding || rtype.Code(220+int(m.Outcome)) != wantEnding {
				t.Errorf("the legacy client was told %v (%v), and the native one %d; want %v", ending.Code, playErr, m.Outcome, wantEnding)
			}
		})
	}
}

func TestMatchesOnOneAddressAreKeptApart(t *testing.T) {
	t.Parallel()
	s := serve(t, rtype.Options{})
	var lobby []*wire
	for index := range int32(4) {
		lobby = append(lobby, s.greet(rtype.Multi, accepted(index)))
	}
	fifth, solo := s.greet(rtype.Multi, accepted(0)), s.greet(rtype.Solo, accepted(0), launched)
	fifth.send(header(rtype.PvP, 0))
	fifth.expect(launched)
	s.greet(rtype.Multi, accepted(0))
	lobby[3].send(header(rtype.FriendlyFire, 3))
	lobby[0].expect(joined, joined, joined, launched)

	// All three have the index 0, and they claim in another order than they launched in.
	sockets := []net.Conn{lobby[0].claim(0), fifth.claim(0), solo.claim(0)}
	for i, w := range lobby[1:] {
		w.expect(append(slices.Repeat([]rtype.Message{joined}, 2-i), launched)...)
		w.claim(int32(i + 1))
	}
	four, duel, alone := newOriginal(t), newOriginal(t), newOriginal(t)
	four.listen(sockets[0], four.flying)
	duel.listen(sockets[1], func() bool { return duel.ending.Code != 0 })
	alone.listen(sockets[2], alone.flying)
	if four.own.spawn.Team != 0 || four.own.y != 108 || duel.ending.Code != rtype.LeftWon || alone.own.y != 270 {
		t.Errorf("the ships are %+v and %+v, and the ending is %v", four.own, alone.own, duel.ending.Code)
	}
}

func TestPlayersWhoComeTogetherFillLobbies(t *testing.T) {
	t.Parallel()
	s := serve(t, rtype.Options{})
	var joining sync.WaitGroup
	for range 12 {
		joining.Go(func() {
			if c, err := rtype.Dial(t.Context(), s.gateway.Addr(), rtype.Multi); err != nil {
				t.Error(err)
			} else {
				t.Cleanup(c.Close)
			}
		})
	}
	joining.Wait()
	await(t, "three rooms, and no more", func() bool { return len(s.server.Rooms()) == 3 })
}

func TestAnEndedMatchRepeatsItsEndingAndMakesRoom(t *testing.T) {
	t.Parallel()
	s := serve(t, rtype.Options{MaxMatches: 1})
	w := s.greet(rtype.Multi, accepted(0))
	w.send(header(rtype.PvP, 0))
	w.expect(launched)
	for udp, i := w.claim(0), 0; i < 3; i++ {
		o := newOriginal(t)
		o.listen(udp, func() bool { return o.ending.Code == rtype.LeftWon })
	}
	await(t, "a seat in the next match", func() bool {
		c, err := rtype.Dial(t.Context(), s.gateway.Addr(), rtype.Solo)
		if err == nil {
			c.Close()
		}
		return !errors.Is(err, rtype.ErrRefused)
	})
	_ = w.conn.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
	if n, err := w.conn.Read(make([]byte, 1)); n > 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the end screen's connection got %d bytes: %v", n, err)
	}
}

func TestIdleConnectionsGiveWayAndPlayersDoNot(t *testing.T) {
	for name, options := range map[string]rtype.Options{"in all": {MaxConnections: 2}, "of an address": {MaxPerAddress: 2}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, options)
			first, idle := s.greet(rtype.Multi, accepted(0)), s.greet(205, refusal)
			s.greet(rtype.Multi, accepted(1))
			idle.expectEnd()
			excess := s.connect()
			excess.expect(refusal)
			excess.expectEnd()
			first.expect(joined)
		})
	}
}

func TestAHelloIsRefusedWhenNoPortIsFree(t *testing.T) {
	t.Parallel()
	taken := must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))(t)
	defer func() { _ = taken.Close() }()
	port := taken.LocalAddr().(*net.UDPAddr).AddrPort().Port()
	serve(t, rtype.Options{FirstPort: port, LastPort: port}).greet(rtype.Solo, refusal)
}

func TestConnectionsAreBoundedInTimeAndBytes(t *testing.T) {
	t.Parallel()
	impatient := func(timeouts rtype.Timeouts) *served {
		s := serveNatively(t)
		newPilot := func(c *tickwire.Client) rtype.Pilot { return legacy.NewPilot(s.game, c) }
		s.gateway = must(timeouts.Listen(s.server, s.game.Game, newPilot))(t)
		return s
	}
	impatient(rtype.Timeouts{Idle: time.Millisecond}).connect().expectEnd()
	impatient(rtype.Timeouts{Claim: time.Millisecond}).greet(rtype.Solo, accepted(0), launched).expectEnd()

	s := impatient(rtype.Timeouts{Partial: time.Millisecond})
	half := s.connect()
	half.send(hello(rtype.Multi)[:11])
	half.expectEnd()

	s = serve(t, rtype.Options{})
	talker, other := s.greet(rtype.Multi, accepted(0)), s.greet(rtype.Multi, accepted(1))
	talker.expect(joined)
	talker.send(make([]byte, rtype.MaxLobbyBytes))
	talker.expectEnd()
	other.expect(accepted(0))
}

func TestListenRefusesBadOptions(t *testing.T) {
	s := serve(t, rtype.Options{})
	for _, options := range []rtype.Options{{FirstPort: 9, LastPort: 8}, {LastPort: 8}, {MaxMatches: -1}, {Addr: "4848"}, {Addr: s.gateway.Addr()}} {
		if g, err := legacy.Listen(s.server, s.game, options); err == nil {
			t.Errorf("%+v is taken", options)
			_ = g.Close()
		}
	}
}
