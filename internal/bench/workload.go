// Package bench measures a server in a process of its own, against real
// clients in this one. docs/benchmarks.md defines the workloads and figures.
package bench

import (
	"fmt"
	"math"

	"github.com/tickwire/tickwire/games/plaza"
)

// Workload is some rooms of a plaza, with one client for each of their Players.
type Workload struct {
	Name, Summary string
	Rooms         int
	Config        plaza.Config
}

func (w Workload) clients() int { return w.Rooms * w.Config.Players }

// roomOf deals clients out to the rooms. A lone room is the server's standing one, which is named as the game is.
func (w Workload) roomOf(client int) string {
	if w.Rooms == 1 {
		return "plaza"
	}
	return fmt.Sprint("plaza-", client%w.Rooms)
}

// Workloads lists them all.
func Workloads() []Workload {
	vary := func(change func(*plaza.Config)) plaza.Config {
		config := plaza.Standard()
		change(&config)
		return config
	}
	return []Workload{
		{"plaza", "100 clients among 1,000 walkers", 1, plaza.Standard()},
		{"plaza10", "1,000 clients among 10,000 walkers", 1, vary(func(c *plaza.Config) {
			c.Side, c.Walkers, c.Players = 3162.28, 10_000, 1000
		})},
		{"erratic", "plaza with sudden turns", 1, vary(func(c *plaza.Config) { c.Whim = 0.1 })},
		{"quiet", "plaza among 209,000 motionless entities", 1, vary(func(c *plaza.Config) {
			c.Statues, c.Landmarks = 9000, 200_000
		})},
		{"brawl", "256 erratic clients who all see each other, at 60 ticks/s", 1, vary(func(c *plaza.Config) {
			c.Walkers, c.Players, c.Whim, c.ViewRadius, c.TickRate = 256, 256, 0.1, 0, 60
		})},
		{"rooms", "100 rooms of 10 clients among 50 walkers, who see their whole room", 100, vary(func(c *plaza.Config) {
			c.Walkers, c.Players, c.ViewRadius = 50, 10, 0
		})},
	}
}

// MaxClients is what a room holds by default.
const MaxClients = 4096

// WithClients scales a workload: more rooms, or more entities in a world that is as dense.
func (w Workload) WithClients(clients int) Workload {
	c := &w.Config
	if w.Rooms > 1 {
		w.Rooms = max(clients/c.Players, 2)
		return w
	}
	if c.ViewRadius > 0 {
		c.Side *= float32(math.Sqrt(float64(clients) / float64(c.Players)))
	}
	for _, count := range []*int{&c.Walkers, &c.Statues, &c.Landmarks} {
		*count = *count * clients / c.Players
	}
	c.Players = clients
	return w
}
