package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// oneOf accepts a single argument that is among the names, and stores it.
func oneOf(what string, names []string, chosen *string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one %s: %s", what, strings.Join(names, ", "))
		}
		if *chosen = args[0]; !slices.Contains(names, *chosen) {
			return fmt.Errorf("there is no %s %q; choose from %s", what, *chosen, strings.Join(names, ", "))
		}
		return nil
	}
}

// maxDelay is the most that tickwire.Conditions takes.
const maxDelay = time.Minute

// network is the flags that make a connection worse.
type network struct{ tickwire.Conditions }

func (n *network) addFlags(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&n.RTT, "rtt", 0, "added round trip, such as 100ms")
	cmd.Flags().DurationVar(&n.Jitter, "jitter", 0, "variation in each way's delay, such as 15ms")
	cmd.Flags().Float64Var(&n.Loss, "loss", 0, "share of packets lost each way, such as 0.02")
}

func (n *network) validate() error {
	return cmp.Or(within("rtt", n.RTT, 0, maxDelay), within("jitter", n.Jitter, 0, maxDelay), within("loss", n.Loss, 0, 1))
}

// checkAddr checks only the form. Port 0, which picks a free one, is for listeners.
func checkAddr(addr string, lowestPort uint64) error {
	_, digits, err := net.SplitHostPort(addr)
	if port, portErr := strconv.ParseUint(digits, 10, 16); err != nil || portErr != nil || port < lowestPort {
		return fmt.Errorf("--addr is %q; it must be a host and a port, like %s", addr, host.DefaultAddr)
	}
	return nil
}

var transports = map[string]tickwire.Transport{"udp": tickwire.UDP, "websocket": tickwire.WebSocket, "webtransport": tickwire.WebTransport}

func checkTransport(name string) error {
	if transports[name] == 0 {
		return fmt.Errorf("there is no transport %q; choose udp, websocket or webtransport", name)
	}
	return nil
}

// checkServer checks an address to dial, which may be a URL.
func checkServer(addr string) error {
	if strings.HasPrefix(addr, "http://") || strings.HasPrefix(addr, "https://") {
		return nil
	}
	return checkAddr(addr, 1)
}

// rttRange is a flag of one duration, or two with ".." between.
type rttRange struct{ least, most time.Duration }

func (r *rttRange) Type() string { return "duration" }

func (r *rttRange) String() string {
	if r.least == r.most {
		return r.least.String()
	}
	return r.least.String() + ".." + r.most.String()
}

func (r *rttRange) Set(text string) (err error) {
	least, most, ranged := strings.Cut(text, "..")
	if !ranged {
		most = least
	}
	if r.least, err = time.ParseDuration(least); err == nil {
		r.most, err = time.ParseDuration(most)
	}
	if err != nil || r.least < 0 || r.most < r.least {
		return errors.New("write one round trip, like 100ms, or a rising range, like 20ms..250ms")
	}
	return nil
}

func within[T float64 | time.Duration](flag string, v, least, most T) error {
	if v >= least && v <= most { // false for NaN
		return nil
	}
	return fmt.Errorf("--%s is %v; it must be from %v to %v", flag, v, least, most)
}

func atLeast[T int | uint64 | time.Duration](flag string, v, least T) error {
	if v < least {
		return fmt.Errorf("--%s is %v; it must be at least %v", flag, v, least)
	}
	return nil
}
