package rtype_test

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/rtype"
	game "github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/netsim"
)

const (
	second  = 62
	keyStep = 500.0 / 120
)

// home is an address that all of a rig's players share. Nothing is sent to it.
var home = netip.MustParseAddr("192.0.2.1")

// rig is a room and its original clients, in virtual time.
type rig struct {
	t       *testing.T
	game    *game.Game
	network *netsim.Network
	players []*player
}

type player struct {
	*original
	rtype.Session
	client *netsim.Client
	addr   netip.AddrPort
	// loses decides on each datagram for the player, and losesClaim on their one Claim.
	loses      func() bool
	losesClaim bool
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func newRig(t *testing.T, rules game.Options, players int) *rig {
	r := &rig{t: t, game: game.New(rules)}
	r.network = must(netsim.New(r.game.Game, netsim.Options{Seed: 1}))(t)
	for range players {
		r.join(netip.AddrPort{})
	}
	return r
}

func (r *rig) join(former netip.AddrPort) *player {
	p := &player{original: newOriginal(r.t), addr: netip.AddrPortFrom(home, uint16(50000+len(r.players)))}
	p.client = must(r.network.Join(fmt.Sprint("player ", len(r.players))))(r.t)
	p.Session = rtype.NewSession(p.client.Client, legacy.NewPilot(r.game, p.client.Client), home, former, func(datagram []byte, to netip.AddrPort) {
		switch {
		case to != p.addr:
			r.t.Fatalf("a datagram for %v went to %v", p.addr, to)
		case p.loses != nil && p.loses():
			p.lossless = false
		default:
			p.readUDP(datagram)
		}
	})
	p.client.OnFrame(p.Steer)
	r.players = append(r.players, p)
	r.until("a seat", func() bool { return len(p.lobby) > 0 })
	return p
}

func (r *rig) step() {
	r.network.Step()
	for _, p := range r.players {
		if p.readTCP(p.Step()) && !p.losesClaim {
			p.press(rtype.Claim)
		}
		p.frame()
	}
}

func (r *rig) run(ticks int, each func()) {
	for range ticks {
		if each != nil {
			each()
		}
		r.step()
	}
}

func (r *rig) until(what string, done func() bool) (ticks int) {
	r.t.Helper()
	for ; !done(); ticks++ {
		if r.step(); ticks > int(time.Minute/time.Second)*second {
			r.t.Fatalf("%s did not come", what)
		}
	}
	return ticks
}

// launch returns once the first player has a ship.
func (r *rig) launch(mode rtype.Code) (ticks int) {
	r.t.Helper()
	r.players[0].Wish(mode)
	return r.until("a ship", r.players[0].flying)
}

func (p *player) press(keys ...rtype.Code) {
	for _, key := range keys {
		p.Hear(p.addr, header(key, p.index))
	}
}

func header(code rtype.Code, id int32) []byte {
	return rtype.Message{Code: code, ID: id}.Append(nil, rtype.FromClient)
}

func near(a, b float32) bool { return max(a-b, b-a) < 0.05 }
