package tickwire

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/clock"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/state"
)

// timeRules are the settings of time that the server gives its clients.
type timeRules struct {
	cadence                          clock.Cadence
	rewind, extrapolation, smoothing time.Duration
}

func (r *timeRules) ticks(d time.Duration) float64 {
	return float64(d) / float64(time.Second/time.Duration(r.cadence.TickRate))
}

func (r *timeRules) ring() int { return state.RingFor(r.cadence.History()) }

// rewound keeps the time of a view within what a step in some tick may look at.
func (r *timeRules) rewound(at float64, tick state.Tick) float64 {
	limit := min(r.ticks(r.rewind), float64(r.ring()-r.cadence.Interval()))
	return max(min(at, float64(tick-1)), float64(tick-1)-limit, 1)
}

func (c *connection) welcome(now time.Duration) {
	s, config := c.server, &c.server.game.config
	var w bits.Writer
	w.Write(controlWelcome|wireVersion<<8, 16)
	w.Uint64(uint64(s.tick.Number))
	w.Uint64(s.world.seed)
	for _, n := range [...]int{config.TickRate, config.SendRate, config.MessageRate} {
		w.Count(uint32(n))
	}
	for _, d := range [...]time.Duration{config.Timeout, config.RequestTimeout, s.rules.rewind, s.rules.extrapolation, s.rules.smoothing, config.Grace} {
		w.Count(uint32(d.Milliseconds()))
	}
	var pass string
	if newest := c.player.passes[0]; newest != nil {
		pass = newest.Text()
	}
	if s.options.Host != nil {
		pass += "." + s.options.Host.Proof(c.player.id, c.player.spectator)
	}
	w.Text(c.player.id)
	w.Text(pass)
	w.Bits(s.schemaBits.Bytes(), s.schemaBits.Len())
	var err error
	if c.controls, err = c.link.Send(now, link.Control, w.Bytes()); err != nil {
		c.close(now, newDisconnect(Incompatible, "the game's schema is too large to send"))
	}
}

func (c *clientCore) welcome(data []byte) {
	if version := data[1]; version != wireVersion {
		c.abort(Incompatible, fmt.Sprintf("the server speaks version %d of the wire, and the client %d", version, wireVersion))
		return
	}
	r := bits.NewReader(data[2:])
	duration := func(most time.Duration) time.Duration {
		return time.Duration(r.Count(uint32(most.Milliseconds()))) * time.Millisecond
	}
	tick, seed := state.Tick(r.Uint64()), r.Uint64()
	cadence := clock.Cadence{TickRate: int(r.Count(maxTickRate)), SendRate: int(r.Count(maxTickRate))}
	c.messageGap = time.Second / time.Duration(max(r.Count(maxMessageRate), 1))
	timeout, requestTimeout := duration(maxTimeout), duration(maxTimeout)
	rules := timeRules{cadence, duration(maxRewind), duration(maxBlend), duration(maxBlend)}
	grace, player, pass := duration(maxGrace), r.Text(schema.MaxName), r.Text(maxPass)
	theirs, err := schema.Read(&r)
	if err == nil && (tick <= 0 || tick > maxFirstTick || checkCadence(cadence) != nil || !hasBuiltins(theirs)) {
		err = errors.New("the welcome is malformed")
	}
	if err != nil {
		c.abort(ProtocolError, err.Error())
		return
	}
	known := c.schema // of the last connection
	if c.game != nil {
		known = &c.game.schema
	}
	if known != nil {
		if err := schema.Compare(known, theirs); err != nil {
			c.abort(Incompatible, err.Error())
			return
		}
		theirs = known
	}
	c.resumer.pass, c.resumer.patience = pass, timeout+grace
	c.schema, c.player, c.rules, c.seed, c.requestTimeout = theirs, player, rules, seed, requestTimeout
	c.link.SetTimeout(max(timeout, minTimeout))
	c.receiver = ghost.NewReceiver(state.NewStore(theirs, rules.ring()), tick, cadence)
	if c.game != nil && c.game.smooth {
		c.receiver.Remember()
	}
	c.sync = clock.NewSync(cadence, rules.ring())
	// The lane is empty, so this cannot fail.
	_, _ = c.link.Send(c.receivedAt, link.Control, []byte{controlReady})
}

// maxFirstTick leaves a float64 room for the fractions of a tick.
const maxFirstTick = 1 << 40

func hasBuiltins(s *schema.Schema) bool {
	if len(s.Components) < builtinComponents {
		return false
	}
	fields := s.Components[childOfComponent].Type.Fields
	return len(fields) == 1 && fields[0].Type.Kind == schema.Ref
}
