package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// BotsFlags are those of the bots command.
type BotsFlags struct {
	Addr  string
	Count int
	For   time.Duration
	JSON  bool

	dial       tickwire.DialOptions
	properties []string
}

// AddTo declares them, in the order that help lists them in.
func (f *BotsFlags) AddTo(flags *pflag.FlagSet) {
	flags.SortFlags, f.Count, f.For = false, 10, 10*time.Second
	addServerAddr(flags, &f.Addr)
	flags.Var(Count(&f.Count, 1), "count", "how many bots")
	flags.Var(Duration(&f.For, 0, 0), "for", "how long they play once joined; 0 is until interrupted")
	flags.Var(Transport(&f.dial.Transport), "transport", "how they connect: udp, websocket or webtransport")
	flags.Var(Text(&f.dial.Room, "id", notEmpty), "room", "join the room with this id")
	flags.Var(Text(&f.dial.Code, "code", notEmpty), "code", "join the room with this code")
	flags.Var(listValue{&f.properties, "name=value", property}, "property", "join or create rooms with this property; may be repeated")
	flags.StringVar(&f.dial.Token, "token", "", "a bearer token, in which {n} stands for the bot's number")
	addSwitch(flags, &f.JSON, "json", "write the result as JSON")
	AddConditions(flags, &f.dial.Conditions)
}

// Check finds flags that do not go together.
func (f *BotsFlags) Check() error {
	if f.dial.Room != "" && f.dial.Code != "" || f.dial.Room+f.dial.Code != "" && len(f.properties) > 0 {
		return errors.New("choose a room by one of --room, --code and --property")
	}
	return nil
}

// DialOptions returns those of one bot.
func (f *BotsFlags) DialOptions(n int) tickwire.DialOptions {
	options := f.dial
	options.Token, options.Properties = strings.ReplaceAll(options.Token, "{n}", strconv.Itoa(n)), map[string]string{}
	for _, text := range f.properties {
		name, value, _ := strings.Cut(text, "=")
		options.Properties[name] = value
	}
	return options
}

func addServerAddr(flags *pflag.FlagSet, to *string) {
	*to = host.DefaultAddr
	flags.Var(Text(to, "address", serverAddr), "addr", "the server's host and port, or its URL")
}

func serverAddr(addr string) error {
	if isURL(addr) {
		return nil
	}
	return DialAddr(addr)
}

func property(text string) error {
	if strings.IndexByte(text, '=') < 1 {
		return mustBe("a name and a value, like mode=duel")
	}
	return nil
}
