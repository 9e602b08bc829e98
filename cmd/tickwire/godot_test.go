package main

import (
	"encoding/json"
	"testing"
)

func TestGodotServeRelaysForBots(t *testing.T) {
	for version, copies := range map[string]struct {
		to    string
		count int64
	}{"4": {"one", 1}, "3": {"all", 3}} {
		server := start(t, "godot serve --addr 127.0.0.1:0 --tickrate 60 --netfox-ids 1,0,2,3,4,5,6,7,8,9 --max-peers 4 --join-timeout 1m --godot "+version)
		server.prints(&server.stdout, "Ctrl-C")
		addr := server.prints(&server.stdout, `127\.0\.0\.1:\d+`)

		var r godotReport
		bots := start(t, "godot bots --count 4 --rate 50 --for 100ms --transport both --json --to "+copies.to+" --godot "+version+" --addr "+addr).exits(0)
		err := json.Unmarshal([]byte(bots.stdout.String()), &r)
		if err != nil || r.Joined != 4 || r.Refused != 0 || r.Sent == 0 || r.Delivered != r.Sent*copies.count || r.Lost != 0 || r.LatencyP50 <= 0 {
			bots.fail("the report is %+v: %v", r, err)
		}
		start(t, "godot bots --count 5 --for 1ms --transport websocket --godot "+version+" --addr "+addr).exits(1)
		server.prints(&server.stderr, "MaxPeers")

		second := start(t, "godot serve --addr "+addr).exits(1)
		second.prints(&second.stderr, "choose another with --addr")
		server.interrupt()
		server.exits(0)
	}
}

func TestGodotUsage(t *testing.T) {
	for _, line := range []string{"", "play", "serve --addr 7000", "serve --godot 2", "serve --tickrate 0", "serve --netfox new",
		"serve --netfox-ids 1,2", "serve --netfox-ids 1,1,2,3,4,5,6,7,8,9", "serve --max-queue 10", "serve --ack-timeout 5m",
		"bots --count 1", "bots --to me"} {
		start(t, "godot "+line).exits(2)
	}
}
