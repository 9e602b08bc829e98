package host

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/mono"
	"github.com/tickwire/tickwire/internal/realtime"
	"github.com/tickwire/tickwire/internal/seats"
)

// fillGap is how often a room's empty seats are counted.
const fillGap = 250 * time.Millisecond

// fill keeps bots in a room's empty seats while anyone is there. It only adds them: the
// core sends one away when a player comes, so that the game never has too many.
func (r *Room) fill() {
	type end struct {
		number int
		err    error
	}
	// A bot's number is its place here, which has the channel that stops it.
	stops, playing := make([]chan struct{}, min(r.game.Fill, r.seats.Capacity())), 0
	ends, ticker := make(chan end, len(stops)), time.NewTicker(fillGap)
	defer ticker.Stop()
	for done := false; !done || playing > 0; {
		select {
		case e := <-ends:
			stops[e.number] = nil
			playing--
			if p, panicked := errors.AsType[*realtime.Panic](e.err); panicked {
				r.server.log.Error("a bot has crashed, so the room gets no more", "room", r.spec.ID, "error", e.err, "stack", string(p.Stack))
				done = true
			}
			continue
		case <-ticker.C:
		}
		count := r.seats.Count(mono.Now())
		done = done || r.stopping.Load()
		for number, stop := range stops {
			switch wanted := !done && count.Players+count.Spectators > 0; {
			case !wanted && stop != nil:
				nudge(stop)
			case wanted && stop == nil && count.Players+playing < len(stops):
				stop = make(chan struct{}, 1)
				stops[number] = stop
				playing++
				go func() { ends <- end{number, r.playBot(number, stop)} }()
			}
		}
	}
}

// playBot returns once the bot has left.
func (r *Room) playBot(number int, stop <-chan struct{}) error {
	c, err := r.connect(r.server.life, fmt.Sprint(seats.BotPrefix, number+1))
	if err != nil {
		return err
	}
	frames := time.NewTicker(time.Second / time.Duration(r.game.TickRate()))
	defer frames.Stop()
	err = safely(func() error {
		for frame := r.game.Bot(c, rand.Uint64()); c.Poll() == nil; frame() {
			select {
			case <-frames.C:
			case <-stop:
				return nil
			}
		}
		return nil
	})
	return errors.Join(err, closeBot(c))
}

// closeBot runs the bot's hooks once more, and they may be what has panicked.
func closeBot(c *tickwire.Client) error {
	return safely(func() error {
		c.Close()
		return nil
	})
}
