package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestRTypeServeTakesBothSortsOfBot(t *testing.T) {
	const address = `127\.0\.0\.1:\d+`
	server := start(t, "rtype serve --addr 127.0.0.1:0 --udp-ports 0 --original --max-matches 2")
	server.prints(&server.stdout, "Ctrl-C")
	lobby := server.prints(&server.stdout, address)
	web := strings.TrimPrefix(server.prints(&server.stdout, "http://"+address), "http://")

	var report rtypeReport
	bots := start(t, "rtype bots --count 3 --mode solo --for 100ms --json --addr "+lobby).exits(1)
	if err := json.Unmarshal([]byte(bots.stdout.String()), &report); err != nil || report.Joined != 2 || report.Refused != 1 {
		bots.fail("the report is %+v: %v", report, err)
	}
	bots.prints(&bots.stderr, "the server has no seat")
	start(t, "bots rtype --count 1 --for 100ms --addr "+web).exits(0)

	second := start(t, "rtype serve --addr "+lobby).exits(1)
	second.prints(&second.stderr, "choose another with --addr")
	server.interrupt()
	server.exits(0)
}

func TestRTypeUsage(t *testing.T) {
	for _, line := range []string{"", "play", "serve --addr 4848", "serve --udp-ports 9-3", "serve --udp-ports 0-9", "bots --mode duel"} {
		start(t, "rtype "+line).exits(2)
	}
}
