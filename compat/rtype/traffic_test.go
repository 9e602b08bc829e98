package rtype_test

import (
	"flag"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/rtype"
	game "github.com/tickwire/tickwire/games/rtype"
	"github.com/tickwire/tickwire/games/rtype/legacy"
	"github.com/tickwire/tickwire/netsim"
)

// traffic is the UDP that one player is sent.
type traffic struct{ datagrams, bytes int }

func (c traffic) row(name string, steps int) string {
	const headers = 28 // IPv4 and UDP
	rate := func(n int) float64 { return float64(n) * second / float64(steps) }
	return fmt.Sprintf("| %s | %.0f | %.0f | %.0f |", name, rate(c.datagrams), rate(c.bytes), rate(c.bytes+headers*c.datagrams))
}

var longest = flag.Bool("longest", false, "have TestTraffic play the longest recorded game, not the shortest")

// TestTraffic counts three ways of sending a recorded game. With -longest and -v it prints the table of docs/rtype.md.
func TestTraffic(t *testing.T) {
	var script steppedScript
	var name string
	for _, v := range vectors(t, "stepped") {
		if s := steppedScriptOf(t, v.replay()); name == "" || s.Steps > script.Steps == *longest {
			script, name = s, v.name()
		}
	}
	if name == "" {
		t.Skip("there is no stepped recording")
	}
	old, score := originalTraffic(t, script)
	gateway, native, ownScore := ownTraffic(t, script)
	if ownScore != score || gateway.datagrams >= old.datagrams || native.bytes >= gateway.bytes {
		t.Errorf("the scores are %d and %d, and the traffic %+v, %+v and %+v", score, ownScore, old, gateway, native)
	}
	t.Logf("%s, %d steps, %d datagrams from the original\n%s", name, script.Steps, old.datagrams, strings.Join([]string{
		"| Each second | Datagrams | Bytes | With headers |",
		old.row("original", script.Steps), gateway.row("gateway", script.Steps), native.row("native", script.Steps),
	}, "\n"))
}

func originalTraffic(t *testing.T, script steppedScript) (c traffic, score uint32) {
	match := steppedLaunch(t, script)
	for e, b := range match.Bodies.All(match.spectator.World()) {
		match.ids[e] = uint32(b.Slot)
	}
	for range script.Steps {
		for _, datagram := range match.step(t) {
			c.datagrams++
			for _, m := range datagram {
				c.bytes += len(encode(rtype.Message{Code: rtype.Code(m["code"])}))
			}
		}
	}
	return c, match.Match.Get(match.network.World()).Score
}

// ownTraffic counts what the first player gets over the engine's encrypted UDP, and what a gateway makes of that.
func ownTraffic(t *testing.T, script steppedScript) (gateway, native traffic, score uint32) {
	r := newRig(t, game.Options{Original: true}, 0)
	var first *netsim.Client
	var session rtype.Session
	model := newOriginal(t)
	for player := range script.Players {
		c := must(r.network.Join(fmt.Sprint("player ", player)))(t)
		if (&steppedMatch{Game: r.game}).play(c, script.totals(t, player)); player == 0 {
			first = c
			session = rtype.NewSession(c.Client, legacy.NewPilot(r.game, c.Client), home, netip.AddrPort{}, func(data []byte, _ netip.AddrPort) {
				gateway.datagrams, gateway.bytes = gateway.datagrams+1, gateway.bytes+len(data)
				model.readUDP(data)
			})
		}
		r.until("a seat", c.Joined)
	}
	session.Wish(rtype.Code(script.Mode))
	r.until("the launch", func() bool { return model.readTCP(session.Step()) })
	session.Hear(netip.AddrPortFrom(home, 1), header(rtype.Claim, 0))
	session.Steer()
	r.until("the start", func() bool {
		m := r.game.Match.Get(first.World())
		return m.Phase == game.Playing && first.Stats().Tick == m.Begins-1
	})
	session.Step()
	before := first.Stats()
	for range script.Steps {
		r.network.Step()
		session.Step()
		model.frame()
	}
	if model.timedOut > 0 {
		t.Errorf("%d things lingered until the timeout", model.timedOut)
	}
	after := first.Stats()
	return gateway, traffic{int(after.PacketsIn - before.PacketsIn), int(after.BytesIn - before.BytesIn)}, r.game.Match.Get(r.network.World()).Score
}
