package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
)

// Embedded is the value of --nats that runs the NATS server in the process.
const Embedded = "embedded"

// ServeHelp says what the list of flags does not.
const ServeHelp = `A flag may also come from a variable, as TICKWIRE_MAX_ROOMS for --max-rooms, or else from --config.
Secrets come only from variables: ` + KeyVariable + `, ` + AdminTokenVariable + ` and ` + NATSTokenVariable + `.
SIGTERM drains the server. Ctrl-C saves and stops it at once.`

// ServeFlags are those of a server.
type ServeFlags struct {
	InspectFlags
	Addr, PublicAddr, PublicURL, CertFile, KeyFile string
	Origins                                        []string
	Data, Scene, Node, LogLevel                    string
	MaxRooms, Capacity, Fill, JoinRate             int
	SaveEvery, Drain                               time.Duration
	Agones, LogJSON, Overlay                       bool
	Conditions                                     tickwire.Conditions
	NATS                                           struct {
		URL, Listen, Name, Credentials, CAFile, CertFile, KeyFile string
		Replicas                                                  int
	}
}

// AddTo declares them, in the order that help lists them in.
func (f *ServeFlags) AddTo(flags *pflag.FlagSet) {
	flags.SortFlags, f.Drain, f.LogLevel = false, 20*time.Second, "info"
	flags.Var(path(new(string), "file"), configFlag, "a YAML file that sets these flags, by their names")
	AddListenAddr(flags, &f.Addr)
	flags.Var(Text(&f.PublicAddr, "address", DialAddr), "public-addr", "host and port at which players reach the UDP port, if that differs")
	flags.Var(Text(&f.PublicURL, "url", BaseURL), "public-url", "where players reach this node's HTTP, when another node sends them")
	flags.Var(path(&f.CertFile, "file"), "cert", "a certificate's PEM file, for HTTPS and WebTransport")
	flags.Var(path(&f.KeyFile, "file"), "key", "the PEM file of that certificate's key")
	flags.Var(listValue{&f.Origins, "url", origin}, "origin", "another site whose pages may connect, like https://example.com; may be repeated")
	flags.Var(Count(&f.JoinRate, 0), "join-rate", "how many times a minute one public address may join; 0 is no limit")

	flags.Var(Count(&f.MaxRooms, 1), "max-rooms", "the most rooms on this node")
	flags.Var(Count(&f.Capacity, 1), "capacity", "the most players in a room")
	flags.Var(Count(&f.Fill, 0), "fill", "bots make a room's players up to this many, while anyone is there")
	flags.Var(path(&f.Data, "dir"), "data", "a folder for saves; with --nats embedded, for the files of NATS")
	flags.Var(Duration(&f.SaveEvery, 10*time.Millisecond, 0), "save-every", "how often each room is saved")
	flags.Var(Duration(&f.Drain, 0, 0), "drain", "how long matches may go on after SIGTERM")

	flags.Var(path(&f.Scene, "file"), "scene", "a scene file that new rooms start from; a room's save wins over it")
	f.InspectFlags.AddTo(flags)

	flags.Var(Text(&f.NATS.URL, "url", natsURL), "nats", `join the cluster at a NATS URL, or with "embedded" run NATS in this process`)
	flags.Var(Text(&f.NATS.Listen, "address", ListenAddr), "nats-listen", "host and port at which other nodes reach the embedded NATS")
	flags.Var(Text(&f.NATS.Name, "name", notEmpty), "nats-name", "the cluster's name, which keeps it apart from others on the same NATS")
	flags.Var(path(&f.NATS.Credentials, "file"), "nats-creds", "a NATS credentials file")
	flags.Var(path(&f.NATS.CAFile, "file"), "nats-ca", "the PEM file of the authority behind the NATS server's certificate")
	flags.Var(path(&f.NATS.CertFile, "file"), "nats-cert", "the PEM file of a client's certificate for NATS, or of the embedded server's")
	flags.Var(path(&f.NATS.KeyFile, "file"), "nats-key", "the PEM file of that certificate's key")
	flags.Var(Count(&f.NATS.Replicas, 1), "nats-replicas", "how many NATS servers keep each save")
	flags.Var(Text(&f.Node, "name", notEmpty), "node", "this node's name in /rooms and logs")
	addSwitch(flags, &f.Agones, "agones", "report to the Agones sidecar, and take the public address from it")

	flags.Var(Choice(&f.LogLevel, "debug", "info", "warn", "error"), "log-level", "debug, which has joins and leaves, info, warn or error")
	addSwitch(flags, &f.LogJSON, "log-json", "write logs as JSON")
	addSwitch(flags, &f.Overlay, "overlay", "show the network overlay in the page; ?overlay in its URL does so for one tab")
	AddConditions(flags, &f.Conditions)
}

// Check finds flags that do not go together.
func (f *ServeFlags) Check(flags *pflag.FlagSet) error {
	for _, pair := range [][2]string{
		{"cert", "key"}, {"key", "cert"}, {"nats-cert", "nats-key"}, {"nats-key", "nats-cert"}, {"nats-cert", "nats"}, {"nats-name", "nats"},
	} {
		if flags.Changed(pair[0]) && !flags.Changed(pair[1]) {
			return fmt.Errorf("--%s needs --%s", pair[0], pair[1])
		}
	}
	for _, name := range []string{"nats-creds", "nats-ca", "nats-replicas"} {
		if flags.Changed(name) && (f.NATS.URL == "" || f.NATS.URL == Embedded) {
			return fmt.Errorf("--%s needs --nats with a URL", name)
		}
	}
	if f.NATS.Listen != "" && f.NATS.URL != Embedded {
		return errors.New("--nats-listen needs --nats embedded")
	}
	return nil
}

func origin(text string) error {
	if scheme, site, _ := strings.Cut(strings.TrimSuffix(text, "/"), "://"); text != "*" && (scheme == "" || site == "" || strings.ContainsAny(site, "/, ")) {
		return mustBe("one site with no path, like https://example.com, https://*.example.com or *")
	}
	return nil
}

func natsURL(text string) error {
	for server := range strings.SplitSeq(text, ",") {
		if text != Embedded && !strings.Contains(server, ":") {
			return mustBe("%s, or a URL like nats://127.0.0.1:4222", Embedded)
		}
	}
	return nil
}
