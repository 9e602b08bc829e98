package app

import (
	"cmp"
	"os"

	"github.com/tickwire/tickwire/internal/cli"
)

// applyFlags lays what was given over what the game's code has set.
func (n *node) applyFlags() {
	o, f := &n.options, &n.flags
	for name, apply := range map[string]func(){
		"addr":        func() { o.Addr = f.Addr },
		"public-addr": func() { o.PublicAddr = f.PublicAddr },
		"public-url":  func() { o.PublicURL = f.PublicURL },
		"cert":        func() { o.CertFile, o.KeyFile = f.CertFile, f.KeyFile },
		"origin":      func() { o.Origins = f.Origins },
		"node":        func() { o.Node = f.Node },
		"max-rooms":   func() { o.MaxRooms = f.MaxRooms },
		"join-rate":   func() { o.JoinRate = cmp.Or(f.JoinRate, -1) },
		"capacity":    n.applyCapacity,
		"fill":        func() { o.Hosting.Fill = f.Fill },
		"save-every":  func() { o.SaveEvery = f.SaveEvery },
		"rtt":         func() { o.Conditions.RTT = f.Conditions.RTT },
		"jitter":      func() { o.Conditions.Jitter = f.Conditions.Jitter },
		"loss":        func() { o.Conditions.Loss = f.Conditions.Loss },
	} {
		if n.given.Changed(name) {
			apply()
		}
	}
	if o.Hosting.Bot == nil {
		o.Hosting.Bot = n.Bot
	}
	o.Key, o.AdminToken = cmp.Or(n.key, o.Key), cmp.Or(os.Getenv(cli.AdminTokenVariable), o.AdminToken)
}

func (n *node) applyCapacity() {
	hosting := &n.options.Hosting
	if hosting.Main.Capacity = n.flags.Capacity; hosting.Created != nil {
		hosting.Created = new(*hosting.Created) // the game's own stays as it is
		hosting.Created.Capacity = n.flags.Capacity
	}
}
