package tickwire_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	tw "github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/sim"
)

// wire is a path that keeps what is sent on it.
type wire struct{ packets [][]byte }

func (*wire) Medium() driver.Medium       { return driver.Medium{MaxPacket: 1177} }
func (w *wire) Send(_ int, packet []byte) { w.packets = append(w.packets, slices.Clone(packet)) }
func (*wire) Bytes() (in, out uint64)     { return 0, 0 }
func (*wire) Close()                      {}

func (w *wire) take() (packets [][]byte) {
	packets, w.packets = w.packets, nil
	return packets
}

type serial struct{ now *time.Duration }

func (serial) Workers() int                    { return 1 }
func (s serial) Run(job driver.Job, items int) { job.Do(*s.now, 0, 0, items) }

// FuzzAuthenticPackets plays a made-up game, and from some tick on corrupts the
// packets one way, as a peer with the keys could. Neither end may panic.
func FuzzAuthenticPackets(f *testing.F) {
	for seed := range uint64(60) {
		f.Add(seed, uint8(seed%3*4), seed%2 == 0, seed%5 == 0, []byte{byte(seed * 7), 1 << (seed % 8), byte(seed * 31), byte(seed)})
	}
	f.Fuzz(func(t *testing.T, seed uint64, from uint8, toServer, generic bool, damage []byte) {
		scenario, now, quiet := sim.Scenario(seed), time.Second, driver.Problems{Report: func(error) {}}
		server, _, err := driver.NewServer(scenario.Game, driver.ServerOptions{Problems: quiet})
		must(t, err)
		game := map[bool]*tw.Game{false: scenario.Game}[generic]
		core, handle, err := driver.NewClient(game, driver.ClientOptions{Now: func() time.Duration { return now }, Problems: quiet})
		must(t, err)
		client, frame := handle.(*tw.Client), func() {}
		if client.OnEvent(func(string, tw.Entity, tw.Fields) {}); !generic {
			frame = scenario.Play(client, rand.New(rand.NewPCG(seed, 0)))
		}
		var up, down wire
		conn := server.Connect(now, driver.Claim{Player: "player0"}, &down)
		core.Start(&up)
		for tick := range int(from%32) + 24 {
			corrupt := func(packet []byte, hit bool) []byte {
				for i := 0; hit && tick >= int(from%32) && i+1 < len(damage); i += 2 {
					packet[(int(damage[i])*(tick+1))%(len(packet)-2)+2] ^= damage[i+1]
				}
				return packet
			}
			for _, packet := range up.take() {
				server.Receive(conn, now, corrupt(packet, toServer))
			}
			server.Tick(now, serial{&now})
			for _, packet := range down.take() {
				core.Receive(now, corrupt(packet, !toServer))
			}
			frame()
			if client.Poll() != nil {
				break
			}
			for e := range client.World().Entities() {
				if client.World().Position(e); tick%8 == 0 {
					client.World().Inspect(e)
				}
			}
			now += server.Period()
		}
		must(t, driver.CheckBooks(server))
	})
}
