package bench

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/internal/bots"
)

const (
	// tappedEvery is the share of the players whose datagrams are overheard, over UDP.
	tappedEvery = 10
	// newcomerGap is the rest between a transport's newcomers.
	newcomerGap = time.Second
	// mostMissed is the share of updates that may miss their tick, and leastForce that of the siege which must be mustered.
	mostMissed, leastForce = 0.01, 0.95
)

var transports = [...]tickwire.Transport{tickwire.UDP, tickwire.WebSocket, tickwire.WebTransport}

// SiegeOptions describes a siege of one room.
type SiegeOptions struct {
	Options
	// Junk is in datagrams a second, and HalfOpen in connections.
	Junk, HalfOpen int
}

// Span is how the server and its real players fared for a time.
type Span struct {
	AchievedTickRate float64 `json:"achieved_tick_rate"`
	TickP99          float64 `json:"tick_p99_ms"`
	HoldsRate        bool    `json:"holds_rate"`
	Updates          uint64  `json:"updates"`
	MissedUpdates    uint64  `json:"missed_updates"`
	CPUPerTick       float64 `json:"cpu_ms_per_tick"`
	PeakRSS          float64 `json:"peak_rss_mib"`
}

// Newcomers are the players who tried to join over one transport.
type Newcomers struct {
	Transport string  `json:"transport"`
	Tried     int     `json:"tried"`
	Joined    int     `json:"joined"`
	Slowest   float64 `json:"slowest_ms"`
	failure   error
}

// Discards are what the server threw away, by its own count.
type Discards struct {
	Malformed  uint64 `json:"malformed"`
	Forged     uint64 `json:"forged"`
	Replayed   uint64 `json:"replayed"`
	Excess     uint64 `json:"excess"`
	Refused    uint64 `json:"refused"`
	Overflowed uint64 `json:"overflowed"`
}

// SiegeResult is a siege's figures.
type SiegeResult struct {
	Clients  int  `json:"clients"`
	TickRate int  `json:"tick_rate"`
	Calm     Span `json:"calm"`
	Siege    Span `json:"siege"`
	Dropped  int  `json:"players_dropped"`

	Junk float64 `json:"junk_per_second"`
	// HalfOpen is the mean number held, and Opened counts renewals too.
	HalfOpen float64 `json:"half_open"`
	Opened   int     `json:"half_open_opened"`
	// Rogues counts the times that each sort was admitted.
	Rogues    map[string]int `json:"rogues"`
	Newcomers []Newcomers    `json:"newcomers"`
	Discards  Discards       `json:"discards"`
	// Problems is empty if the server passed.
	Problems []string `json:"problems"`
}

// siege aims only at the server that it has started.
type siege struct {
	*SiegeOptions
	server  *child
	addr    netip.AddrPort
	game    *plaza.Game
	players *bots.Swarm[*bots.Player]
	taps    taps
}

// Siege measures a server in peace, and then under junk, idle connections and clients that misbehave.
func Siege(ctx context.Context, o SiegeOptions) (r SiegeResult, err error) {
	s := &siege{SiegeOptions: &o, game: plaza.New(o.Config)}
	if r, err = s.run(ctx); ctx.Err() != nil {
		return r, ctx.Err()
	}
	return r, err
}

func (s *siege) run(ctx context.Context) (r SiegeResult, err error) {
	r.Clients, r.TickRate = s.clients(), s.Config.TickRate
	if err := s.checkProfile(); err != nil {
		return r, err
	}
	if s.server, err = startChild(ctx, s.Command, setup{Workload: s.Workload}); err != nil {
		return r, err
	}
	defer s.server.stop()
	if s.addr, err = netip.ParseAddrPort(s.server.addr); err != nil {
		return r, err
	}
	defer s.taps.close()
	s.players = bots.Start[*bots.Player](s.period())
	defer s.players.Close()
	calm := s.Options
	calm.For = min(s.For/2, 5*time.Second)
	if err := warmUp(ctx, &calm, "calm", s.players, func(n int) (*bots.Player, error) { return s.dial(ctx, n) }); err != nil {
		return r, err
	}
	if r.Calm, err = s.measure(order{Measure: calm.For}); err != nil {
		return r, err
	}
	s.Stage("siege: measuring", s.For)
	if err := s.besiege(ctx, &r); err != nil {
		return r, err
	}
	var after sampled
	err = s.server.ask(order{Sample: true}, &after)
	_, dropped := s.players.Failures()
	r.Dropped, r.Discards = len(dropped), Discards(after.Dropped)
	r.Problems = s.judge(&r)
	return r, err
}

func (s *siege) dial(ctx context.Context, n int) (p *bots.Player, err error) {
	addr, options := s.server.addr, tickwire.DialOptions{Transport: s.Transport}
	if n%tappedEvery == 0 {
		options.Transport = tickwire.UDP
		if options.Ticket, err = s.ticket(ctx); err == nil {
			addr, err = s.taps.add(s.addr)
		}
		if err != nil {
			return nil, err
		}
	}
	return bots.Dial(ctx, s.game.Game, addr, options, s.game.Bot, n)
}

func (s *siege) measure(o order) (span Span, err error) {
	var u usage
	before := bots.Sum(s.players)
	if err := s.server.ask(o, &u); err != nil {
		return span, err
	}
	got := bots.Sum(s.players).Since(before)
	span = Span{
		TickP99: 1e3 * u.TickP99.Seconds(), Updates: got.Updates, MissedUpdates: got.Missed,
		CPUPerTick: 1e3 * u.CPU.Seconds() / s.ticksOf(u), PeakRSS: float64(u.PeakRSS) / mebibyte,
	}
	span.AchievedTickRate, span.HoldsRate = s.rateOf(u)
	return span, nil
}

// besiege measures from the first blow, since a sudden start is the hardest part.
func (s *siege) besiege(ctx context.Context, r *SiegeResult) error {
	junk, err := newJunk(s.addr, s.taps.all)
	if err != nil {
		return err
	}
	defer junk.close()
	lasting, lift := context.WithCancel(ctx)
	var forces sync.WaitGroup
	forces.Go(func() { r.Junk = junk.pour(lasting, s.Junk) })
	forces.Go(func() { r.HalfOpen, r.Opened = s.holdHalfOpen(lasting) })
	forces.Go(func() { r.Rogues = s.sendRogues(lasting) })
	r.Newcomers = make([]Newcomers, len(transports))
	for i, transport := range transports {
		forces.Go(func() { r.Newcomers[i] = s.sendNewcomers(ctx, lasting, transport) })
	}
	r.Siege, err = s.measure(order{Measure: s.For, Profile: s.Profile})
	lift()
	forces.Wait()
	return err
}

// sendNewcomers has players join and leave, one at a time. The end of the siege cuts none short.
func (s *siege) sendNewcomers(ctx, lasting context.Context, transport tickwire.Transport) Newcomers {
	n := Newcomers{Transport: transport.String()}
	for more := true; more; more = wait(lasting, newcomerGap) {
		start := time.Now()
		c, err := tickwire.Dial(ctx, s.game.Game, s.server.addr, tickwire.DialOptions{Transport: transport})
		if n.Tried++; err != nil {
			n.failure = err
			continue
		}
		n.Joined, n.Slowest = n.Joined+1, max(n.Slowest, 1e3*time.Since(start).Seconds())
		c.Close()
	}
	return n
}

// judge also fails a siege that was too weak to prove anything.
func (s *siege) judge(r *SiegeResult) []string {
	problems := []string{}
	failIf := func(bad bool, format string, args ...any) {
		if bad {
			problems = append(problems, fmt.Sprintf(format, args...))
		}
	}
	failIf(!r.Siege.HoldsRate && r.Calm.HoldsRate, "the server did not hold its tick rate")
	failIf(!r.Siege.HoldsRate && !r.Calm.HoldsRate, "the server did not hold its tick rate even in peace; is this machine busy?")
	failIf(r.Dropped > 0, "%d real players were dropped", r.Dropped)
	failIf(float64(r.Siege.MissedUpdates) >= mostMissed*float64(r.Siege.Updates), "%d updates came, and %d missed their tick", r.Siege.Updates, r.Siege.MissedUpdates)
	for _, n := range r.Newcomers {
		failIf(n.Joined < n.Tried, "%d could not join over %s; the last: %v", n.Tried-n.Joined, n.Transport, n.failure)
	}
	failIf(r.Junk < leastForce*float64(s.Junk), "this machine sent only %.0f junk datagrams a second", r.Junk)
	failIf(r.HalfOpen < leastForce*float64(s.HalfOpen), "this machine held only %.0f half-open connections", r.HalfOpen)
	for _, rogue := range rogues {
		failIf(r.Rogues[rogue.name] == 0, "the client that %s was never admitted", rogue.name)
	}
	return problems
}
