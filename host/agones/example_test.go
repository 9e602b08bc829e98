package agones_test

import (
	"context"
	"log"
	"os/signal"
	"syscall"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/agones"
)

func Example() {
	ctx := context.Background()
	sidecar, err := agones.Connect(ctx, agones.Options{})
	if err != nil {
		log.Panic(err)
	}
	server, err := host.Listen(tickwire.NewGame("arena", tickwire.Config{}), host.Options{
		Addr: ":7777", PublicAddr: sidecar.PublicAddr(), NoWebTransport: !sidecar.WebTransport(),
	})
	if err != nil {
		log.Panic(err)
	}
	terminated, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(terminated, func() {
		deadline, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		log.Print(server.Drain(deadline))
	})
	log.Print(sidecar.Run(ctx, server))
}
