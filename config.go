package tickwire

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tickwire/tickwire/internal/clock"
	"github.com/tickwire/tickwire/internal/link"
)

// Config holds a game's settings. The zero value works. But for Version, only the server's
// Config counts; a client learns what it needs on joining.
type Config struct {
	_ [0]func() // rules out ==, so that any field can be added

	// Version names this build of the game, in up to 64 bytes. A client that has one
	// joins only rooms of the same, and is otherwise told to update.
	Version string
	// TickRate is the steps in a second, from 1 to 128. The default is 30.
	TickRate int
	// SendRate is in how many of those the server sends, from a sixteenth of
	// them to all, which is the default. Clients send their input in every tick.
	SendRate int
	// Prediction is that of the entities that are given none, and of the world-wide
	// values. The default is [PredictedByOwner]; [PredictedByAll] predicts the whole world.
	Prediction Prediction
	// MaxRewind bounds lag compensation, at most to the second or so of history
	// that is kept. The default is half a second, or four sends if that is
	// longer. A negative one turns it off.
	MaxRewind time.Duration
	// Extrapolation is for how long a client carries motion on when state is late,
	// up to a second. The default is 100 ms, and a negative one turns it off.
	Extrapolation time.Duration
	// Smoothing is how long a correction takes to fade in, up to a second. The
	// default is 200 ms, and a negative one turns it off.
	Smoothing time.Duration
	// ViewRadius is how far players see, until [Player.SetViewRadius] says
	// otherwise. The default, zero, shows them their whole zone.
	ViewRadius float32
	// ViewMargin is how much further an entity must go before it leaves scope,
	// so that one on the border does not flicker. The default is a tenth of
	// the view radius.
	ViewMargin float32
	// ScopeInterval is the most ticks between two checks of a player's scope,
	// from 1 to 64. The default is 4. Spawns, despawns and changes of zone,
	// owner, parent or visibility take effect in their own tick.
	ScopeInterval int
	// MaxPlayers bounds a room's players, joining ones included. The default is 4,096.
	MaxPlayers int
	// SpectatorsSend lets spectators' commands, events, requests and proposals
	// reach the game's rules. By default they are refused.
	SpectatorsSend bool
	// Bandwidth caps the bytes a second that each client is sent; congestion
	// may lower that. The default is 512 KiB, and the least 4 KiB.
	Bandwidth int
	// Timeout is how long either side may be silent, from 2 seconds to 2
	// minutes. The default is 10 seconds.
	Timeout time.Duration
	// Grace is how long a player whose connection has dropped keeps their seat and
	// entities, while their client resumes by itself. The default is 20 seconds and
	// the most an hour. A negative one turns resuming off.
	Grace time.Duration
	// HoldOnUnload has a page that is reloaded or closed count as a dropped connection, so
	// that a player who joins again within Grace is as they were. By default they leave at once.
	HoldOnUnload bool
	// MessageRate bounds the commands, events and requests that each client may
	// send in a second, with four seconds' worth at once. The default is 256.
	MessageRate int
	// RequestTimeout is how long a client waits for a reply. The default is 5 seconds.
	RequestTimeout time.Duration
}

const (
	maxTickRate      = 128
	maxMessageRate   = 1 << 14
	defaultBandwidth = 512 << 10
	defaultTimeout   = 10 * time.Second
	minTimeout       = 2 * time.Second
	maxTimeout       = 2 * time.Minute
	maxGrace         = time.Hour
	maxRewind        = 64 * time.Second
	maxBlend         = time.Second
)

func (c Config) withDefaults() (Config, error) {
	c.TickRate = cmp.Or(c.TickRate, 30)
	c.ScopeInterval = cmp.Or(c.ScopeInterval, 4)
	c.MaxPlayers = cmp.Or(c.MaxPlayers, 4096)
	c.Bandwidth = cmp.Or(c.Bandwidth, defaultBandwidth)
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)
	c.Grace = max(cmp.Or(c.Grace, 20*time.Second), 0)
	c.MessageRate = cmp.Or(c.MessageRate, 256)
	c.RequestTimeout = cmp.Or(c.RequestTimeout, 5*time.Second)
	c.SendRate, c.Prediction = cmp.Or(c.SendRate, c.TickRate), cmp.Or(c.Prediction, PredictedByOwner)
	c.MaxRewind = max(cmp.Or(c.MaxRewind, max(time.Second/2, 4*time.Second/time.Duration(max(c.SendRate, 1)))), 0)
	c.Extrapolation = max(cmp.Or(c.Extrapolation, 100*time.Millisecond), 0)
	c.Smoothing = max(cmp.Or(c.Smoothing, 200*time.Millisecond), 0)
	if !hasServer {
		return c, nil
	}
	return c, errors.Join(
		checkCadence(c.timeRules().cadence),
		checkRange("the length of Config.Version", len(c.Version), 0, 64),
		checkRange("Config.Prediction", c.Prediction, PredictedByOwner, Unpredicted),
		checkRange("Config.MaxRewind", c.MaxRewind, 0, maxRewind),
		checkRange("Config.Extrapolation", c.Extrapolation, 0, maxBlend),
		checkRange("Config.Smoothing", c.Smoothing, 0, maxBlend),
		checkRange("Config.MessageRate", c.MessageRate, 1, maxMessageRate),
		checkRange("Config.RequestTimeout", c.RequestTimeout, time.Millisecond, maxTimeout),
		checkRange("Config.ViewRadius", c.ViewRadius, 0, maxLength),
		checkRange("Config.ViewMargin", c.ViewMargin, 0, maxLength),
		checkRange("Config.ScopeInterval", c.ScopeInterval, 1, 64),
		checkRange("Config.MaxPlayers", c.MaxPlayers, 1, 1<<15),
		checkRange("Config.Bandwidth", c.Bandwidth, link.MinRate, math.MaxInt32),
		checkRange("Config.Grace", c.Grace, 0, maxGrace),
		checkRange("Config.Timeout", c.Timeout, minTimeout, maxTimeout),
	)
}

func checkCadence(c clock.Cadence) error {
	if err := checkRange("Config.TickRate", c.TickRate, 1, maxTickRate); err != nil {
		return err
	}
	return checkRange("Config.SendRate", c.SendRate, (c.TickRate+clock.MaxInterval-1)/clock.MaxInterval, c.TickRate)
}

// timeRules gives times in the whole milliseconds that clients are told.
func (c Config) timeRules() timeRules {
	return timeRules{
		cadence: clock.Cadence{TickRate: c.TickRate, SendRate: c.SendRate}, rewind: c.MaxRewind.Truncate(time.Millisecond),
		extrapolation: c.Extrapolation.Truncate(time.Millisecond), smoothing: c.Smoothing.Truncate(time.Millisecond),
	}
}

// maxLength keeps the square of a distance within a float32.
const maxLength = 1e18

func checkRange[T cmp.Ordered](name string, v, least, most T) error {
	if v >= least && v <= most {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from %v to %v", name, v, least, most)
}
