package cli

import (
	"time"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// MaxDelay is the most that tickwire.Conditions takes.
const MaxDelay = time.Minute

// AddConditions adds the flags that make a connection worse.
func AddConditions(flags *pflag.FlagSet, c *tickwire.Conditions) {
	flags.Var(Duration(&c.RTT, 0, MaxDelay), "rtt", "added round trip, such as 100ms")
	flags.Var(Duration(&c.Jitter, 0, MaxDelay), "jitter", "variation in each way's delay, such as 15ms")
	flags.Var(Share(&c.Loss, 1), "loss", "share of packets lost each way, such as 0.02")
}

// AddListenAddr adds --addr to a command that serves.
func AddListenAddr(flags *pflag.FlagSet, to *string) {
	*to = host.DefaultAddr
	flags.Var(Text(to, "address", ListenAddr), "addr", "host and port, for HTTP, WebSocket and UDP; WebTransport takes the next port")
}

// Transport is a flag that names one, and is UDP at first.
func Transport(to *tickwire.Transport) pflag.Value {
	*to = tickwire.UDP
	return value[tickwire.Transport]{to, "string", func(text string) (tickwire.Transport, error) {
		for _, transport := range []tickwire.Transport{tickwire.UDP, tickwire.WebSocket, tickwire.WebTransport} {
			if text == transport.String() {
				return transport, nil
			}
		}
		return 0, mustBe("udp, websocket or webtransport")
	}}
}
