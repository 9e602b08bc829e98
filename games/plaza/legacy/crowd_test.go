package legacy

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/gateway"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
	"github.com/tickwire/tickwire/netsim"
)

// steppedWorld runs in virtual time, so that each of the gateway's ticks finds as much news on any machine.
// Its clients are made beforehand, and are polled only by the gateway.
type steppedWorld chan *tickwire.Client

func (w steppedWorld) Join(context.Context, string) (*tickwire.Client, error) { return <-w, nil }

// pacer walks to and fro from where it is told that it starts.
func pacer(messages *schema.Messages) ryzom.ClientOptions {
	var x, y int32
	placed := false
	return ryzom.ClientOptions{
		Messages: messages, KeepTrying: true,
		OnMessage: func(_ *ryzom.Client, m ryzom.Message) {
			if fields, err := m.Fields(); err == nil {
				x, y, placed = fields[1].(int32), fields[2].(int32), true
			}
		},
		OnTick: func(c *ryzom.Client) {
			if placed {
				x += 600 - 1200*int32(c.Tick()/20%2)
				_ = c.Send("POSITION", c.Tick(), x, y, 0, 0) // it fails only at the end
			}
		},
	}
}

// BenchmarkCrowd is one tick of a gateway and its front end, with 200 clients who all move and
// see each other and about 100 walkers. It leaves out the world's own ticks.
func BenchmarkCrowd(b *testing.B) {
	const size = 200
	game, adapter := New()
	network, err := netsim.New(game.Game, netsim.Options{Seed: 1})
	if err != nil {
		b.Fatal(err)
	}
	world, players := make(steppedWorld, size), []*tickwire.Client(nil)
	for i := range size {
		c, err := network.Join(strconv.Itoa(i))
		if err != nil || !network.RunUntil(time.Minute, c.Joined) {
			b.Fatal("a player cannot join: ", err)
		}
		c.Stall(true)
		world <- c.Client
		players = append(players, c.Client)
	}
	paused, resume := make(chan struct{}), make(chan struct{})
	front, err := gateway.Listen(world, adapter, gateway.Options{Options: ryzom.Options{
		Addr: "127.0.0.1:0", Messages: schema.SampleMessages(), AnyCookie: true, Logger: slog.New(slog.DiscardHandler),
		TickPeriod: time.Millisecond, Timeout: time.Hour, JoinTimeout: time.Hour,
		OnTick: func(*ryzom.Server) {
			select {
			case paused <- struct{}{}:
				<-resume
			case <-resume: // closed, at the end
			}
		},
	}})
	if err != nil {
		b.Fatal(err)
	}
	var clients sync.WaitGroup
	for range size {
		clients.Go(func() {
			if c, err := ryzom.Dial(b.Context(), front.Addr(), pacer(schema.SampleMessages())); err == nil {
				<-b.Context().Done()
				_ = c.Close()
			}
		})
	}
	b.Cleanup(clients.Wait)
	<-paused
	for warm := 0; warm < 40; {
		if time.Sleep(10 * time.Millisecond); front.Stats().Seated == size {
			network.Run(100 * time.Millisecond)
			warm++
		}
		resume <- struct{}{}
		<-paused
	}
	before := front.Stats()
	for b.Loop() {
		b.StopTimer()
		network.Run(100 * time.Millisecond)
		b.StartTimer()
		resume <- struct{}{}
		<-paused
	}
	after := front.Stats()
	b.ReportMetric(float64(after.BytesOut-before.BytesOut)/float64(after.DatagramsOut-before.DatagramsOut), "B/packet")
	b.ReportMetric(float64(after.Moves-before.Moves)/float64(b.N), "moves/op")
	if after.Unseated != 0 {
		b.Errorf("the counters are %+v", after)
	}
	for _, c := range players {
		c.Close() // one at a time, as netsim needs
	}
	close(resume)
	if err := front.Close(); err != nil {
		b.Error(err)
	}
}
