package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/compat/godot/netfox"
	"github.com/tickwire/tickwire/internal/cli"
)

func godotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "godot", Short: "Host Godot games, or load a server of them", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("name a command: serve or bots") },
	}
	cmd.AddCommand(godotServeCommand(), godotBotsCommand())
	return cmd
}

var godotVersions = map[string]godot.Version{"3": godot.Godot3, "4": godot.Godot4}

func addGodotVersion(flags *pflag.FlagSet, to *string) {
	*to = "4"
	flags.Var(cli.Choice(to, "3", "4"), "godot", "the game's major version of Godot: 3 or 4")
}

type godotServeFlags struct {
	addr, version, logLevel string
	options                 godot.Options
	netfox                  netfox.Options
	noNetfox                bool
}

func godotServeCommand() *cobra.Command {
	f := godotServeFlags{addr: godot.DefaultAddr, logLevel: "info", netfox: netfox.Options{TickRate: 30}}
	cmd := &cobra.Command{
		Use: "serve", Short: "Relay for a Godot game over ENet and WebSocket, and keep netfox's clock", Args: cobra.NoArgs,
		Example: "  tickwire godot serve\n  tickwire godot serve --addr :7000 --tickrate 60\n  tickwire godot serve --godot 3",
		PreRunE: func(*cobra.Command, []string) error { return f.check() },
		RunE:    cli.Action(f.run),
	}
	flags, limits := cmd.Flags(), &f.options.Limits
	flags.SortFlags = false
	flags.Var(cli.Text(&f.addr, "address", cli.ListenAddr), "addr", "host and port: UDP for ENet, and TCP for WebSocket")
	addGodotVersion(flags, &f.version)
	flags.Var(cli.Count(&f.netfox.TickRate, 1), "tickrate", "netfox's ticks a second, as in the game's settings")
	flags.StringVar(&f.netfox.Version, "netfox", "", "the game's version of netfox, such as 1.40.2 (default the newest)")
	flags.Var(cli.Text(new(string), "list", f.setIDs), "netfox-ids", "the ids of netfox's ten commands, if they are not 0,1,2,3,4,5,6,7,8,9")
	flags.BoolVar(&f.netfox.ClientState, "client-state", false, "let netfox clients send each other the state of nodes that they own")
	flags.BoolVar(&f.noNetfox, "no-netfox", false, "only relay, for a game without netfox")
	flags.Var(cli.Count(&limits.MaxPeers, 1), "max-peers", "the most peers (default 2048)")
	flags.Var(cli.Count(&limits.MaxPerAddress, 1), "max-per-address", "the most peers from one address (default 64, with loopback exempt)")
	flags.Var(cli.Count(&limits.MaxPending, 1), "max-pending", "the most TCP connections that are not yet WebSockets (default 1024)")
	flags.Var(cli.Duration(&limits.JoinTimeout, time.Millisecond, 0), "join-timeout", "how long a WebSocket's handshake may take (default 3s)")
	flags.Var(cli.Duration(&limits.AckTimeout, time.Second, time.Minute), "ack-timeout", "how long an ENet peer may be silent, up to 1m (default 10s)")
	flags.Var(cli.Count(&limits.MaxMessage, 1), "max-message", "the most bytes in a packet (default 1 MiB)")
	flags.Var(cli.Count(&limits.MaxRate, 1), "max-rate", "the most packets a second from one peer, counting each relayed copy and KiB (default 20000)")
	flags.Var(cli.Count(&limits.MaxQueue, 1), "max-queue", "the most bytes waiting for one peer (default 4 MiB, or four packets)")
	flags.Var(cli.Count(&limits.MaxPathCache, 1), "max-path-cache", "the most bytes of one peer's node paths (default 2 MiB)")
	flags.Var(cli.Choice(&f.logLevel, "debug", "info", "warn", "error"), "log-level", "debug, info, warn or error")
	return cmd
}

func (f *godotServeFlags) setIDs(list string) error {
	t := &f.netfox.IDs
	ids := []*uint8{&t.Ping, &t.Pong, &t.RequestTime, &t.SetTime, &t.FullState, &t.DiffState, &t.Input, &t.FullSync, &t.DiffSync, &t.Identities}
	words := strings.Split(list, ",")
	for i, word := range words {
		id, err := strconv.ParseUint(strings.TrimSpace(word), 10, 8)
		if err != nil || len(words) != len(ids) {
			return errors.New("it must be ten numbers from 0 to 255, with commas between")
		}
		*ids[i] = uint8(id)
	}
	return nil
}

func (f *godotServeFlags) check() error {
	switch limits := f.options.Limits; {
	case limits.MaxMessage > 16<<20:
		return errors.New("--max-message may be at most 16 MiB")
	case limits.MaxQueue != 0 && limits.MaxQueue < 2*cmp.Or(limits.MaxMessage, 1<<20):
		return errors.New("--max-queue must be at least twice --max-message")
	}
	// A server that never listens finds what netfox would refuse.
	trial := godot.NewServer(godot.Options{})
	_, err := netfox.Attach(trial, f.netfox)
	return errors.Join(err, trial.Close())
}

func (f *godotServeFlags) run(cmd *cobra.Command) (err error) {
	log := cli.NewLog(cmd.ErrOrStderr(), f.logLevel, false)
	defer log.Close()
	f.options.Version, f.options.Logger = godotVersions[f.version], log.Logger
	server := godot.NewServer(f.options)
	defer func() { err = errors.Join(err, server.Close()) }()
	server.OnJoin(func(id godot.PeerID) {
		info, _ := server.Peer(id)
		log.Info("a peer joined", "peer", id, "addr", info.Addr, "websocket", info.WebSocket)
	})
	server.OnLeave(func(id godot.PeerID, reason error) {
		if reason == nil {
			log.Info("a peer left", "peer", id)
		} else if !errors.Is(reason, godot.ErrClosed) {
			log.Info("a peer was lost", "peer", id, "reason", reason)
		}
	})
	clock := ""
	if f.version == "4" && !f.noNetfox {
		if _, err := netfox.Attach(server, f.netfox); err != nil {
			return err
		}
		clock = fmt.Sprintf("It keeps netfox's clock, at %d ticks a second.\n", f.netfox.TickRate)
	}
	if err := server.Listen(f.addr); err != nil {
		return err
	}
	text := fmt.Sprintf("Serving Godot %s games at %s over ENet (UDP), and at ws://%[2]s over WebSocket.\n%s", f.version, server.Addr(), clock)
	if name, _, _ := net.SplitHostPort(server.Addr()); !net.ParseIP(name).IsLoopback() {
		text += "A firewall must let that port through for UDP and TCP. Neither is encrypted.\n"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%sCtrl-C stops it.\n", text)
	<-cmd.Context().Done()
	return nil
}
