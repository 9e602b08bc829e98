package app

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestCodeAndFlagsBothReachTheServer(t *testing.T) {
	t.Setenv("TICKWIRE_ADMIN_TOKEN", "the-admin-token-of-this-test")
	t.Setenv("TICKWIRE_PASSWORD", "sesame")
	page := t.TempDir()
	check(t, os.WriteFile(filepath.Join(page, "index.html"), []byte("<p>"), 0o666))
	game := Game{Game: emptyGame(), Page: page, Flags: flag.NewFlagSet("", flag.ContinueOnError)}
	password := game.Flags.String("password", "", "")
	game.Configure = func(o *host.Options) error {
		o.Node, o.Hosting.Main.Capacity = "from-code", 1
		o.Authenticate = func(r *http.Request) (string, error) {
			if name, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "+*password+"-"); ok {
				return "player " + name, nil
			}
			return "", errors.New("who goes there")
		}
		return nil
	}
	r, server := serve(t, game, "--capacity", "2", "--log-level", "debug", "--log-json")
	if room := server.Rooms()[0]; room.Node != "from-code" || room.Capacity != 2 {
		t.Errorf("the room is %+v", room)
	}
	if _, text := get(t, server.URL(), ""); text != `<meta name="tickwire-overlay" content="on"><p>` {
		t.Errorf("the page is %s", text)
	}
	if status, _ := get(t, server.URL()+"metrics", os.Getenv("TICKWIRE_ADMIN_TOKEN")); status != http.StatusOK || strings.Contains(r.String(), "admin-token") {
		t.Errorf("the admin token got status %d, and the output is\n%s", status, r)
	}
	start(t, game, "bots", "--addr", server.Addr(), "--count", "1").exits(1).prints("who goes there")
	start(t, game, "bots", "--addr", server.Addr(), "--count", "3", "--for", "1ms", "--token", "sesame-{n}").exits(1).prints("2 joined, 1 refused")
	r.prints(`(?m)^\{.*"level":"DEBUG".*"player [012]".*\}$`)
}

func TestMistakesStopTheProgram(t *testing.T) {
	clash := flag.NewFlagSet("", flag.ContinueOnError)
	clash.String("data", "", "")
	no := errors.New("the game says no")
	for want, game := range map[string]Game{
		"has no Game":       {},
		"but no Page":       {Game: emptyGame(), Wasm: map[string]string{"game.wasm": "."}},
		"lost is not there": {Game: emptyGame(), Page: "lost"},
		"has --data":        {Game: emptyGame(), Flags: clash},
		"says no":           {Game: emptyGame(), Configure: func(*host.Options) error { return no }},
		"game says no":      {Game: emptyGame(), OnReady: func(*host.Server) error { return no }},
	} {
		start(t, game, "--addr", "127.0.0.1:0").exits(1).prints(want)
	}
	start(t, Game{Game: emptyGame()}, "bost").exits(2).prints(`(?s)unknown command.*bots.*'game --help'`)
	t.Setenv("TICKWIRE_KEY", "short")
	start(t, Game{Game: emptyGame()}, "--addr", "127.0.0.1:0").exits(2).prints("TICKWIRE_KEY: a key is 64")
}

func TestSIGTERMLetsAMatchGoOn(t *testing.T) {
	game := Game{Game: emptyGame(), Hosting: host.Hosting{NoMain: true, Created: &host.RoomOptions{}}}
	r, server := serve(t, game, "--drain", "1h")
	player, err := tickwire.Dial(t.Context(), game.Game, server.Addr(), tickwire.DialOptions{})
	check(t, err)
	defer player.Close()
	self, err := os.FindProcess(os.Getpid())
	if check(t, err); self.Signal(syscall.SIGTERM) != nil {
		t.Skip("this system has no SIGTERM")
	}
	r.await("the drain", func() bool {
		status, _ := get(t, server.URL()+"healthz", "")
		return status != http.StatusOK
	})
	tick := player.Stats().Tick
	r.await("more ticks", func() bool {
		check(t, player.Poll())
		return player.Stats().Tick > tick+10
	})
	player.Close()
	r.exits(0)
}

func TestAWorldOutlastsItsServer(t *testing.T) {
	t.Parallel()
	type Count struct{ N int32 }
	for name, args := range map[string][]string{"folder": nil, "NATS": {"--nats", "embedded"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			game, dir := Game{Game: emptyGame()}, t.TempDir()
			count := tickwire.Global(game.Game, Count{})
			for want := range int32(2) {
				r, server := serve(t, game, append(args, "--data", dir)...)
				r.await("the room", func() bool { return server.Room("test") != nil })
				check(t, server.Do(func(w *tickwire.World) {
					if got := count.Get(w).N; got != want {
						t.Errorf("the count is %d, want %d", got, want)
					}
					count.Edit(w).N++
				}))
				r.interrupt()
				r.exits(0)
			}
		})
	}
}

func TestNodesMeetThroughAnEmbeddedNATS(t *testing.T) {
	t.Setenv("TICKWIRE_NATS_TOKEN", "a secret, with/odd@letters")
	game := Game{Game: emptyGame()}
	first, _ := serve(t, game, "--node", "one", "--nats", "embedded", "--nats-listen", "127.0.0.1:0")
	second, server := serve(t, game, "serve", "--node", "two", "--nats", first.prints(`join with --nats (\S+)`))
	second.await("the first node's room", func() bool { return len(server.Rooms()) == 1 && server.Rooms()[0].Node == "one" })
	if status, _ := get(t, server.URL()+"metrics", second.prints(`Admin token: (\S+)`)); status != http.StatusOK {
		t.Errorf("the printed token got status %d", status)
	}
	second.interrupt()
	if text := second.exits(0).String() + first.String(); strings.Contains(text, "letters") {
		t.Errorf("the token shows in\n%s", text)
	}
}

func TestAnEndlessStepIsAFailure(t *testing.T) {
	t.Parallel()
	var stuck atomic.Bool
	game := Game{Game: emptyGame(), Configure: func(o *host.Options) error { o.StallLimit = time.Second; return nil }}
	game.Game.System(tickwire.OnServer, 0, func(*tickwire.Tick) {
		if stuck.Load() {
			<-t.Context().Done()
		}
	})
	r, _ := serve(t, game)
	stuck.Store(true)
	r.exits(1).prints(`(?m)^game: .*test`)
}

func TestBotsFollowAMove(t *testing.T) {
	t.Parallel()
	var arrived atomic.Int32
	game := Game{Game: emptyGame(), Hosting: host.Hosting{Created: &host.RoomOptions{}}}
	game.Bot = func(c *tickwire.Client, _ uint64) func() {
		counted := false
		return func() {
			if !counted && c.RoomID() == "test" {
				counted = true
				arrived.Add(1)
			}
		}
	}
	r, server := serve(t, game)
	bots := start(t, game, "bots", "--addr", server.Addr(), "--count", "2", "--for", "0", "--property", "mode=duel")
	bots.prints("playing")
	for _, room := range server.Rooms() {
		if room.Properties["mode"] == "duel" {
			check(t, server.Room(room.ID).Do(func(w *tickwire.World) {
				for p := range w.Players() {
					p.Move("test", func(_ *tickwire.Tick, err error) { t.Error(err) })
				}
			}))
		}
	}
	r.await("the bots to move", func() bool { return arrived.Load() == 2 })
	bots.interrupt()
	bots.exits(0).prints("2 joined, 0 refused, 0 dropped, 2 resumed")
}

func TestBotsSpeakTheWebTransports(t *testing.T) {
	t.Parallel()
	game, used := Game{Game: emptyGame()}, new(output)
	game.Bot = func(c *tickwire.Client, _ uint64) func() {
		fmt.Fprintln(used, c.Stats().Transport)
		return nil
	}
	_, server := serve(t, game)
	for _, transport := range []string{"websocket", "webtransport"} {
		start(t, game, "bots", "--addr", server.URL(), "--count", "1", "--for", "100ms", "--transport", transport).exits(0).prints(`[1-9]\d* bytes in`)
	}
	if used.String() != "websocket\nwebtransport\n" {
		t.Errorf("the bots used %s", used)
	}
}

func TestAgonesHearsOfTheStartAndTheEnd(t *testing.T) {
	heard := new(output)
	sidecar := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(heard, r.URL.Path)
		fmt.Fprint(w, `{"status":{"state":"Scheduled","address":"127.0.0.1","ports":[{"port":7001}]}}`)
	}))
	defer sidecar.Close()
	t.Setenv("AGONES_SDK_HTTP_PORT", sidecar.URL[strings.LastIndexByte(sidecar.URL, ':')+1:])
	r, server := serve(t, Game{Game: emptyGame()}, "--agones")
	if _, offer := get(t, server.URL()+"transports", ""); !strings.Contains(offer, "7001") || strings.Contains(r.String(), "WebTransport") {
		t.Errorf("with one public port it offers %s, and prints\n%s", offer, r)
	}
	r.await("the sidecar to hear", func() bool { return strings.Contains(heard.String(), "/ready") })
	r.interrupt()
	if r.exits(0); !strings.HasSuffix(heard.String(), "/shutdown\n") {
		t.Errorf("the sidecar heard\n%s", heard)
	}
}
