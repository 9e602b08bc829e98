//go:build !js

// Coins hosts a race for a coin, and the page that plays it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/starter/coins/rules"
	"github.com/tickwire/tickwire/web"
)

func main() {
	addr := flag.String("addr", host.DefaultAddr, "the host and port to serve on")
	flag.Parse()
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	site := web.New(web.Options{Files: os.DirFS("page"), Wasm: map[string]string{"game.wasm": "."}, Game: rules.Game})
	server, err := host.Listen(rules.Game, host.Options{Addr: *addr, Handler: site})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Play at %s in two tabs. Ctrl-C stops the server.\n", server.URL())
	<-stop
	site.Close()
	_ = server.Close() // tells the players
}
