// Package bench measures a server in a process of its own, against real
// clients in this one. docs/benchmarks.md defines the workloads and figures.
package bench

import "github.com/tickwire/tickwire/games/plaza"

// Workload is a plaza with one client for each of its Players.
type Workload struct {
	Name, Summary string
	Config        plaza.Config
}

// Workloads lists them all.
func Workloads() []Workload {
	vary := func(change func(*plaza.Config)) plaza.Config {
		config := plaza.Standard()
		change(&config)
		return config
	}
	return []Workload{
		{"plaza", "100 clients among 1,000 walkers", plaza.Standard()},
		{"plaza10", "1,000 clients among 10,000 walkers", vary(func(c *plaza.Config) {
			c.Side, c.Walkers, c.Players = 3162.28, 10_000, 1000
		})},
		{"erratic", "plaza with sudden turns", vary(func(c *plaza.Config) { c.Whim = 0.1 })},
		{"quiet", "plaza among 209,000 motionless entities", vary(func(c *plaza.Config) {
			c.Statues, c.Landmarks = 9000, 200_000
		})},
		{"brawl", "256 erratic clients who all see each other, at 60 ticks/s", vary(func(c *plaza.Config) {
			c.Walkers, c.Players, c.Whim, c.ViewRadius, c.TickRate = 256, 256, 0.1, 0, 60
		})},
	}
}
