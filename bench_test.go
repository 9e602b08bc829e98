package tickwire_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/netsim"
)

// BenchmarkPlazaInMemory is both ends of the plaza with no sockets: the profile
// to read when tuning a client. `tickwire bench` measures the server.
func BenchmarkPlazaInMemory(b *testing.B) {
	config := plaza.Standard()
	config.Walkers, config.ViewRadius = 110, 0
	game := plaza.New(config)
	network, err := netsim.New(game.Game, netsim.Options{})
	if err != nil {
		b.Fatal(err)
	}
	const clients = 20
	for i := range clients {
		c, err := network.Join(fmt.Sprint(i))
		if err != nil {
			b.Fatal(err)
		}
		c.OnFrame(game.Bot(c.Client, uint64(i)))
	}
	network.Run(3 * time.Second)
	for b.Loop() {
		network.Step()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*clients*config.Walkers), "ns/update")
}
