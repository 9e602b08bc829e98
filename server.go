package tickwire

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ghost"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/scope"
	"github.com/tickwire/tickwire/internal/seats"
	"github.com/tickwire/tickwire/internal/state"
)

// server is the core of one world's server. A tick goes
//
//	joins, writes, messages, leaves, input, systems: the game's code
//	commit                                  quantise what was edited
//	scope                                   in parallel, then applied in order
//	outbox                                  queue the events for those who see them
//	encode                                  in parallel: the deltas that clients share
//	send                                    in parallel
type server struct {
	game    *Game
	world   *World
	options driver.ServerOptions
	period  time.Duration
	rules   timeRules
	// now is when the last tick began, and due when that of tick is expected to.
	now, due time.Duration
	// foreseen is set once the game may have predicted entities.
	foreseen bool
	// tick is the one being built: a change made between two steps belongs to the next.
	tick Tick

	store    *state.Store
	source   *ghost.Source
	index    *scope.Index
	rescoped []int32
	packer   schema.Packer
	packed   [pageSize]schema.Words // scratch space
	named    map[string]Entity

	connections []*connection
	players     []*Player // those who have joined, in that order
	everyone    []*Player // they and the spectators
	absent      []*Player // those whose seats are held
	movers      []*Player // those whose moves have yet to start
	turns       []*Player // scratch space
	leaver      *Player   // the one in OnLeave
	seats       map[string]*Player
	opened      int
	roster      roster
	// closed is what everyone is told once the room is closing. A frozen one runs none of the game's code.
	closed                      *Disconnect
	frozen, starting, restoring bool
	startErr                    error
	arrivals                    arrivals
	inbox                       inbox[*connection]
	outbox                      outbox
	writes                      pendingWrites
	message                     bits.Writer
	paused                      bool
	outgoing                    []byte

	constants     [][]byte // as control messages
	constantBytes int
	schemaBits    bits.Writer

	workers  []*worker
	scoping  scopeJob
	encoding encodeJob
	sending  sendJob
	counts   driver.Stats
	// These are there only while someone looks.
	meter     *meter
	followers []*follower
	// taping is set while the world is recorded, and replay if it is a replay.
	taping     *taping
	lastOfTape bool
	replay     *playback
}

// worker is one core's scratch space.
type worker struct {
	ghosts  ghost.Worker
	packet  link.Packet
	preface bits.Writer
	search  scope.Search
	pinned  []int32
	// tally and sent are for the meter.
	tally state.Tally
	sent  uint64
}

func newServer(g *Game, options driver.ServerOptions) (*server, error) {
	if err := g.freeze(); err != nil {
		return nil, err
	}
	rules := g.config.timeRules()
	s := &server{
		game: g, options: options, seats: map[string]*Player{},
		rules: rules, foreseen: g.predicts() && g.config.Prediction != Unpredicted,
		period: time.Second / time.Duration(g.config.TickRate),
		store:  state.NewStore(&g.schema, rules.ring()),
		index:  scope.NewIndex(cmp.Or(g.config.ViewRadius/2, 64)),
	}
	if s.now, s.roster.connections = options.Now, map[*connection]struct{}{}; options.Seats == nil {
		s.options.Seats = seats.New(g.config.MaxPlayers, 0)
	}
	s.options.Restore = nil // or it would be kept for as long as the world
	s.source = ghost.NewSource(s.store)
	s.scoping.server, s.encoding.server, s.sending.server = s, s, s
	g.schema.Write(&s.schemaBits)
	s.world = newWorld(g, s, g.reporter(options.Problems))
	if s.trackNames(); options.Replay {
		s.replay = &playback{turns: map[string]*driver.Turn{}, unseen: map[driver.Unseen]bool{}}
	}
	s.world.seed, s.world.ownSeed = options.Seed, options.OwnSeed
	s.tick = Tick{World: s.world, Dt: 1 / float32(g.config.TickRate)}

	// A restored world goes on counting, since games keep times as ticks.
	if s.tick.Number = 1; options.Restore != nil {
		s.tick.Number = max(options.Restore.World.Tick-1, 1)
	}
	s.begin(s.tick.Number)
	s.world.ids[0], s.world.records[0] = worldEntity, record{visibility: Always, priority: 1 << 16}
	s.spawned(0)
	for _, global := range g.globals {
		global.apply(s.world, 0)
	}
	if s.starting = options.Restore == nil; s.starting {
		for i := 0; !options.Bare && i < len(g.onStart); i++ {
			if g.onStart[i](s.world); s.startErr != nil {
				return nil, s.startErr
			}
		}
	} else if err := s.restore(options.Restore); err != nil {
		return nil, err
	}
	if options.Replay && options.Restore != nil {
		s.become(&driver.State{World: options.Restore.Again, Properties: options.Properties}) // OnRestore did not run in the recorded world
		s.tidy()
	}
	s.starting, s.world.ordered = false, s.taping != nil || options.Replay
	s.world.setBusy(true)
	s.commit()
	s.updatePlacements()
	s.outbox.flush(s)
	s.begin(max(s.tick.Number+1, options.FirstTick))
	s.world.setBusy(false)
	return s, nil
}

func (s *server) begin(tick state.Tick) {
	s.tick.Number = tick
	s.source.Begin(tick)
	s.world.forgetDraws()
}

func (s *server) Period() time.Duration { return s.period }

func (s *server) Tick(now time.Duration, runner driver.Runner) {
	s.now, s.due = now, now
	for len(s.workers) < runner.Workers() {
		s.workers = append(s.workers, new(worker))
	}
	s.step()
	s.world.setBusy(true)
	s.commit()
	s.meter.lap(phaseCommit)
	s.updateScopes(runner)
	s.meter.lap(phaseScope)
	s.outbox.flush(s)
	s.meter.lap(phaseEvents)
	if s.sending.state = s.rules.cadence.Sends(s.tick.Number); s.sending.state {
		for _, c := range s.connections {
			c.sender.Forecast()
		}
		runner.Run(&s.encoding, s.source.Seal())
	}
	s.meter.lap(phaseEncode)
	runner.Run(&s.sending, len(s.connections))
	if s.meter.lap(phaseSend); s.meter != nil {
		s.endMetering()
	}
	s.followers = slices.DeleteFunc(s.followers, (*follower).lapsed)
	s.due += s.period
	s.begin(s.tick.Number + 1)
	s.world.setBusy(false)
	s.endTaping()
}

// hear gives the game what has come over the network.
func (s *server) hear() {
	s.taping.beginTick()
	s.takeArrivals()
	s.makeRoom(0)
	for _, c := range s.connections {
		c.link.Release(s.now, c)
		c.watch(s.now)
		if !c.seated && c.greeted && c.why == nil && c.player.admitted && s.findRoom(c.player) {
			c.seated = true
			c.player.keepOnly(c.player.passes[0])
			s.join(c.player)
		}
	}
	// A player's last commands still run, so leaves come after them.
	if s.taping.takeTurns(); !s.frozen {
		s.writes.apply(s)
		s.inbox.each(s.dispatch)
	}
	s.inbox.reset()
	s.connections = slices.DeleteFunc(s.connections, s.retire)
	s.absent = slices.DeleteFunc(s.absent, s.expire)
}

func (s *server) step() {
	t := &s.tick
	if s.replay != nil {
		s.replay.step()
	} else {
		s.hear()
	}
	if s.meter.lap(phaseMessages); s.paused {
		return
	}
	if s.share(true); s.game.input != nil {
		s.game.input.serve(s)
	}
	s.meter.lap(phaseInput)
	if s.game.runSystems(OnServer, t); s.options.Last != nil {
		s.share(false)
		s.options.Last()
		s.world.near.release()
	}
	s.meter.lap(phaseSystems)
	s.movers = slices.DeleteFunc(s.movers, (*Player).startMove)
	if s.share(false); t.Number%int64(recordSeconds*s.game.config.TickRate) == 0 {
		s.keepRecords()
	}
}

// retire sees off the player of a closing connection, and reports whether the
// connection is done with.
func (s *server) retire(c *connection) bool {
	if c.why == nil {
		if entity, found := c.sender.TooLarge(); found {
			s.world.problem("too large", "entity %v takes over %d bytes, so it cannot be sent; split it up",
				s.world.ids[entity], link.MaxQueuedBytes)
		}
		return false
	}
	if c.dismissed() && c.farewell == 0 && c.closingAt == s.now && !c.finished {
		return false // this tick's events have yet to find it
	}
	if c.sender.Close(); c.player != nil && c.player.conn == c && !c.held {
		s.part(c.player)
	}
	if c.finished {
		c.count(&s.counts)
		s.roster.close(c)
	}
	return c.finished
}

func (s *server) Shutdown(now time.Duration, why driver.Farewell) {
	s.closed = cmp.Or(s.closed, newDisconnect(Reason(why.Reason), why.Detail))
	s.options.Seats.Close()
	for _, c := range s.connections {
		c.close(now, s.closed)
	}
}

func (s *server) Freeze() {
	s.frozen, s.paused = true, true
	s.stopTaping()
}

func (c *connection) count(stats *driver.Stats) {
	counts := c.link.Stats()
	stats.Malformed += counts.Malformed
	stats.Lost += counts.Lost
	stats.Deferred += c.sender.Deferred
}

func (s *server) Stats() driver.Stats {
	stats := s.counts
	stats.Connections, stats.Players, stats.Entities = len(s.connections), len(s.players), s.world.count
	stats.History = s.store.Tracks()
	for _, c := range s.connections {
		c.count(&stats)
	}
	for _, w := range s.workers {
		stats.Encoded += w.ghosts.Encoded
	}
	return stats
}
