package host_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestHostPlaysBesideAGuestAndSeesNoMore(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{})
	local, remote := s.joinAsHost(), s.dial(tickwire.DialOptions{})
	s.play(local, 7, remote)
	s.play(remote, 8, local)
	for c, other := range map[*tickwire.Client]*tickwire.Client{local: remote, remote: local} {
		_, mine := s.pawn(c.World(), c.PlayerID())
		_, theirs := s.pawn(c.World(), other.PlayerID())
		if mine.Coins != startingCoins || theirs.Coins != 0 {
			t.Errorf("%s sees its own pawn as %+v, and the other as %+v", c.PlayerID(), mine, theirs)
		}
	}

	local.Close()
	s.awaitLeave(tickwire.Left)
	eventually(t, "the host's pawn went", func() bool { return remote.Poll() == nil && s.pawns.Len(remote.World()) == 1 })
}

func TestHostCannotChangeTheServersWorld(t *testing.T) {
	t.Parallel()
	g, problems := newTable(tickwire.Config{}), make(chan error, 16)
	g.OnProblem(func(err error) { problems <- err })
	s := serveTable(t, g, host.Options{})
	local := s.joinAsHost()
	s.play(local, 7)

	e, _ := s.pawn(local.World(), "host")
	s.pawns.Edit(local.World(), e).Coins = 255
	local.World().Despawn(e)
	local.World().Spawn(s.pawns.With(Pawn{Name: "ghost"}))
	s.play(local, 8)

	check(t, s.Do(func(w *tickwire.World) {
		if w == local.World() || local.World().IsServer() {
			t.Error("the host's client has the server's world")
		}
		if pawn, _ := s.pawns.Get(w, e); pawn.Coins != startingCoins || s.pawns.Len(w) != 1 {
			t.Errorf("the server has %d pawns, and the host's is %+v", s.pawns.Len(w), pawn)
		}
	}))
	if len(problems) == 0 {
		t.Error("the attempt was not reported")
	}
}

func TestFailedJoinDisturbsNoOne(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{})
	local := s.joinAsHost()
	for _, name := range []string{"", strings.Repeat("x", 129), "\xff"} {
		_, err := s.Join(t.Context(), name)
		wantError(t, err, "1 to 128 bytes of UTF-8")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Join(ctx, "host"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	s.play(local, 7)
}
