package godot

import (
	"errors"
	"strings"
	"testing"
	"time"
)

// gameSum is the MD5 of "movesay".
const gameSum = "'b887cbf3cbbc67a332b47eab6fadbc89'"

func declareGame(r *rig) {
	must(r.t, r.Node("Game",
		Method{Name: "say", AnyPeer: true, Handler: func(c Call, n uint8, loud bool) error {
			if r.seen.add("say %d %d %t", c.Sender, n, loud); n == 13 {
				return errors.New("unlucky")
			}
			_ = 1 / n
			return nil
		}},
		Method{Name: "move", Mode: Unreliable, Handler: func(c Call, rest ...any) { r.seen.add("move %d %v", c.Sender, rest) }},
	))
}

func TestCallsReachHandlers(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		declareGame(r)
		a := r.join(2)
		a.says("20 0a000080 01 02 0207 81 'Game'", "01"+gameSum+"09000000 'Game'", "00 09 01 02 0208 01")
		r.saw("say 2 7 true", "say 2 8 false")
		for message, why := range map[string]string{
			"00 09 01 01 0207":         "it has 1 arguments, and the handler takes 2",
			"00 09 01 02 81 81":        "argument 1",
			"00 09 01 02 420001 81":    "argument 1",
			"00 09 01 02 0207":         "argument 2",
			"00 09 01 02 0207 81 81":   "after the last argument",
			"80 09 02":                 "no method with id 2; declared are [move say]",
			"80 09 00":                 "only the node's authority may call",
			"a0 06000080 00 'Nowhere'": "not declared",
		} {
			a.says(message)
			r.warned(why)
			r.saw()
		}
		a.says("00 09 01 02 020d 01")
		r.warned("unlucky")
		a.says("00 09 01 02 0200 01")
		r.warned("divide by zero")
		r.SetAuthority("Game", 2)
		a.says("80 09 00", "80 09 00 0102", "00 09 00 02 81 02ff")
		r.saw("say 2 13 false", "say 2 0 false", "move 2 []", "move 2 [[1 2]]", "move 2 [true -1]")
	})
}

func TestPathCacheInBothForms(t *testing.T) {
	for _, form := range []struct{ theirs, ours, mismatch string }{
		{"0201 01000000", "0201 09000000", "0200 0a000000"},
		{"0201 'Game'", "0201 'Game'", "0200 'Hub'"},
	} {
		withRig(t, Options{}, func(r *rig) {
			declareGame(r)
			must(t, r.Node("Hub", Method{Name: "x"}))
			a := r.join(2)
			a.says("01" + gameSum + "09000000 'Game'")
			a.got("01" + gameSum + "01000000 'Game'")
			must(t, r.RPC(2, "Game", "say", 7, true))
			a.got("20 0a000080 01 02 0207 81 'Game'")
			a.says(form.theirs)
			a.got(form.ours)
			must(t, r.RPC(Everyone, "Game", "move", []byte{1, 2}))
			a.got("u1:80 01 00 0102")

			a.says("01" + anySum + "0a000000 'Hub'")
			a.got(form.mismatch)
			r.warned("checksum mismatch")
			must(t, r.RPC(2, "Hub", "x"))
			a.got("01 '9dd4e461268c8034f5c8564e155c67a6' 02000000 'Hub'", "a0 06000080 00 'Hub'")
			a.says(strings.Replace(form.mismatch, "0a", "02", 1))
			r.warned("node=Hub declared=[x]")
			must(t, r.RPC(2, "Hub", "x"))
			a.got("80 02 00")
		})
	}
}

func TestASilentPeerIsConfirmedInTheNewForm(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		a := r.join(2)
		a.says("01" + anySum + "09000000 'Game'")
		time.Sleep(probePatience)
		a.got("01"+anySum+"01000000 'Game'", "0201 09000000")
	})
}

func TestConfiguredMethodsAreNumberedApart(t *testing.T) {
	n, err := newNode(false, "A", []Method{{Name: "move", Configured: true}, {Name: "say"}})
	if must(t, err); n.byName["move"].id != 0x8000 || n.byName["say"].id != 0 || "'"+n.checksum+"'" != gameSum {
		t.Fatalf("%+v", n)
	}
}

func TestAuthority(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		must(t, errors.Join(r.Node("Players/{owner}/Input"), r.Node("Cars/Car #{owner}"), r.Node("Cars/*/Gun")))
		r.join(7)
		r.SetAuthority("Ball", 7)
		r.SetAuthority("Players/6/Input", ServerID)
		for path, want := range map[string]PeerID{
			"Players/5/Input": 5, "Players/5/Input/Aim": 5, "Players/5": 1, "Players/05/Input": 1, "Players/+5/Input": 1, "Players/6/Input": 1,
			"Players/4294967298/Input": 1, "Cars/Car #8/Gun": 8, "Cars/Car #": 1, "Ball/Shadow": 7, "Balloon": 1,
		} {
			if got := r.Authority(path); got != want {
				t.Errorf("%s is %d's, not %d's", path, got, want)
			}
		}
		r.Kick(7, nil)
		if r.saw("leave 7 " + ErrClosed.Error()); r.Authority("Ball") != ServerID {
			t.Error("the next peer 7 would own the ball")
		}
	})
}

func TestMistakesInGoAreNamed(t *testing.T) {
	withRig(t, Options{}, func(r *rig) {
		declareGame(r)
		for why, err := range map[string]error{
			"declared twice":     r.Node("Game"),
			"below /root":        r.Node("/root/Game"),
			"one * or one":       r.Node("Players/{id}"),
			"a name of its own":  r.Node("A", Method{Name: "a"}, Method{Name: "a"}),
			"first parameter":    r.Node("A", Method{Name: "a", Handler: func(int) {}}),
			"must be a func":     r.Node("A", Method{Name: "a", Handler: 5}),
			"or an error":        r.Node("A", Method{Name: "a", Handler: func(Call) int { return 0 }}),
			"declare it":         r.RPC(Everyone, "Game", "shout"),
			"argument 2":         r.RPC(Everyone, "Game", "say", 1, make(chan int)),
			"more than 255 argu": r.RPC(Everyone, "Game", "say", make([]any, 256)...),
		} {
			if err == nil || !strings.Contains(err.Error(), why) {
				t.Errorf("wanted %q, got %v", why, err)
			}
		}
	})
}
