package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"unicode"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/strike/internal/rules"
	"github.com/tickwire/tickwire/geom"
)

// key is a character, or a control sequence's last byte with any mouse report.
type key struct {
	char, sequence rune
	button, x, y   int
}

// readKeys returns at Ctrl-C, or when the terminal has gone.
func readKeys(ctx context.Context, from io.Reader, keys chan<- key) {
	const ctrlC, escape, longest = 3, 27, 32
	in := bufio.NewReader(from)
	for before := byte(0); ; {
		char, err := in.ReadByte()
		if err != nil || char == ctrlC {
			return
		}
		k := key{char: unicode.ToLower(rune(char))}
		if before == escape && (char == '[' || char == 'O') {
			var body []byte
			for char, err = in.ReadByte(); err == nil && ' ' <= char && char < '@' && len(body) < longest; char, err = in.ReadByte() {
				body = append(body, char)
			}
			k = key{sequence: rune(char)}
			if _, err := fmt.Sscanf(string(body), "<%d;%d;%d", &k.button, &k.x, &k.y); err != nil && unicode.ToLower(k.sequence) == 'm' {
				k = key{}
			}
		}
		before = char
		select {
		case keys <- k:
		case <-ctx.Done():
			return
		}
	}
}

// forSale is the buy menu, by its keys from 1.
var forSale = [...]rules.Item{rules.AK47, rules.M4A1, rules.AWP, rules.Kevlar, rules.DefuseKit, rules.Flashbang, rules.Smoke}

// player is the person at the terminal. The host's client is no different from a guest's.
type player struct {
	g     *rules.Game
	c     *tickwire.Client
	notes []string
	log   *lastLine

	in rules.Controls
	// A terminal tells of no key's release, so a press lasts for some frames, which its repeats renew.
	forward, right int
	mouse          key
	columns        int
	shopping       bool
	// round is the one in which it last faced the way that it spawned.
	round uint8

	news               string
	newsFor, hit, hurt int
}

func newPlayer(g *rules.Game, c *tickwire.Client, notes ...string) *player {
	p := &player{g: g, c: c, notes: notes, log: &lastLine{}, round: 255}
	g.Kills.OnClient(c, 0, func(m *tickwire.Message[rules.Kill]) {
		killer, _ := g.Seats.Get(c.World(), m.Value.Killer)
		victim, _ := g.Seats.Get(c.World(), m.Value.Victim)
		p.tell(fmt.Sprintf("%s killed %s (%s)", killer.Name, victim.Name, m.Value.Item.Spec().Name))
	})
	g.Hurts.OnClient(c, 0, func(*tickwire.Message[rules.Hurt]) { p.hurt = 10 })
	g.Shots.OnClient(c, func(act tickwire.Act[rules.Shot]) {
		if act.Stage == tickwire.Begun && act.Entity == c.Controlled() && act.Value.Hit {
			p.hit = 10
		}
	})
	return p
}

func (p *player) tell(news string) { p.news, p.newsFor = news, 4*p.g.TickRate() }

func (p *player) press(k key) {
	const held, nudge = 32, 0.06
	switch k.char {
	case 'w', 's':
		p.forward, p.in.Use = either(k.char == 'w', held, -held), false
	case 'd', 'a':
		p.right, p.in.Use = either(k.char == 'd', held, -held), false
	case 'x':
		p.forward, p.right = 0, 0
	case ' ':
		p.in.Jump = true
	case 'e':
		p.in.Use = !p.in.Use
	case 'f':
		p.in.Trigger = true
	case 'r':
		p.in.Reload = true
	case 'b':
		p.shopping = !p.shopping
	}
	switch number := int(k.char - '1'); {
	case p.shopping && 0 <= number && number < len(forSale):
		p.buy(forSale[number])
	case 0 <= number && number < len(p.in.Draw):
		p.in.Draw[number] = true
	case k.sequence == 'A' || k.sequence == 'B':
		p.turn(0, either[float32](k.sequence == 'A', nudge, -nudge))
	case k.sequence == 'C' || k.sequence == 'D':
		p.turn(either[float32](k.sequence == 'C', nudge, -nudge), 0)
	case k.sequence == 'M' || k.sequence == 'm':
		p.point(k)
	}
}

func (p *player) point(k key) {
	const left, wheelUp, wheelDown, perCell = 0, 64, 65, 0.03
	if p.mouse.sequence != 0 {
		p.turn(float32(k.x-p.mouse.x)*perCell, float32(p.mouse.y-k.y)*perCell)
	}
	switch p.mouse = k; k.button {
	case left:
		p.in.Fire = k.sequence == 'M'
		p.in.Trigger = p.in.Trigger || p.in.Fire
	case wheelUp:
		p.in.Previous = true
	case wheelDown:
		p.in.Next = true
	}
}

func (p *player) turn(yaw, pitch float32) {
	p.in.Yaw, p.in.Pitch = (p.in.Yaw + geom.Angle(yaw)).Wrap(), min(max(p.in.Pitch+geom.Angle(pitch), -1.5), 1.5)
}

func (p *player) buy(item rules.Item) {
	answered := func(_ struct{}, err error) {
		if p.tell("Bought: " + item.Spec().Name); err != nil {
			p.tell(err.Error())
		}
	}
	if err := p.g.Buying.Send(p.c, tickwire.Entity{}, rules.Buy{Item: item}, answered); err != nil {
		p.tell(err.Error())
	}
}

// steer gives the client one frame's input.
func (p *player) steer() {
	m := p.g.Match.Get(p.c.World())
	if body, ok := p.g.Bodies.Get(p.c.World(), p.c.Controlled()); ok && m.Round != p.round {
		p.round, p.in = m.Round, rules.Controls{Yaw: geom.V2(-body.Pos.X, 0).Angle()}
	}
	p.shopping = p.shopping && m.Phase != rules.Active
	// A terminal cannot lock the pointer, so at its edge the turn goes on.
	if x := p.mouse.x; x > 0 && (x <= 2 || x >= p.columns-1) {
		p.turn(either[float32](x <= 2, -0.04, 0.04), 0)
	}
	p.in.Forward, p.in.Right = runDown(&p.forward), runDown(&p.right)
	p.g.Controls.Set(p.c, p.in)
	p.in = rules.Controls{Yaw: p.in.Yaw, Pitch: p.in.Pitch, Fire: p.in.Fire, Use: p.in.Use}
	for _, timer := range []*int{&p.newsFor, &p.hit, &p.hurt} {
		runDown(timer)
	}
}

// runDown takes a count one nearer to zero, and returns the sign that it had.
func runDown(count *int) int8 {
	sign := min(max(*count, -1), 1)
	*count -= sign
	return int8(sign)
}

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
