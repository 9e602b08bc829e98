package replay_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsim"
	"github.com/tickwire/tickwire/replay"
)

func Example() {
	type Score struct{ Points int32 }
	declare := func(perJoin int32) *tickwire.Game {
		game := tickwire.NewGame("count", tickwire.Config{})
		score := tickwire.Global(game, Score{})
		game.OnJoin(func(t *tickwire.Tick, _ *tickwire.Player) { score.Edit(t.World).Points += perJoin })
		return game
	}
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	network, err := netsim.New(declare(1), netsim.Options{})
	check(err)
	var file bytes.Buffer
	recording, err := replay.Record(network.World(), &file)
	check(err)
	_, err = network.Join("ada")
	check(err)
	network.Run(time.Second)
	recording.Stop()
	network.Step()
	check(recording.Wait())

	for _, perJoin := range []int32{1, 5} {
		again, err := replay.Open(declare(perJoin), file.Bytes())
		check(err)
		fmt.Println(again.Run())
	}
	// Output:
	// <nil>
	// tick 32: the replay differs from the recording: the world: Score.Points is 5, and was 1
}
