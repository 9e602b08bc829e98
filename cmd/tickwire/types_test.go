package main

import (
	"testing"

	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/starter"
)

func TestTypesOfAServerAreThoseOfItsGames(t *testing.T) {
	server, err := host.Listen(starter.Game(), host.Options{Addr: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	if err := server.Add(samples["plaza"]().Game.Game, host.Hosting{}); err != nil {
		t.Fatal(err)
	}
	remote := "types --addr " + server.Addr()
	for game, line := range map[string]string{"coins": remote, "plaza": remote + " --game plaza"} {
		local := start(t, "types "+game).exits(0)
		local.prints(&local.stdout, `name: "`+game+`";`)
		if asked := start(t, line).exits(0); asked.stdout.String() != local.stdout.String() {
			asked.fail("want:\n%s", &local.stdout)
		}
	}
	refused := start(t, remote+" --game chess").exits(1)
	if refused.prints(&refused.stderr, "chess"); refused.stdout.String() != "" {
		refused.fail("it printed types")
	}
}

func TestTypesUsage(t *testing.T) {
	for line, want := range map[string]string{
		"types":                          "name one game: .*plaza.*coins",
		"types chess":                    `there is no game "chess"`,
		"types plaza --addr 127.0.0.1:1": "not both",
		"types --game plaza":             "give its --addr",
		"types --addr=":                  "it must be a host and a port",
	} {
		c := start(t, line).exits(2)
		c.prints(&c.stderr, want)
	}
}
