package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
)

// load reads a file as conf/game.yaml, with a command line.
func load(t *testing.T, file string, args ...string) (*ServeFlags, *pflag.FlagSet, error) {
	t.Chdir(t.TempDir())
	if os.Mkdir("conf", 0o777) != nil || os.WriteFile("conf/game.yaml", []byte(file), 0o666) != nil {
		t.Fatal("cannot write the file")
	}
	f, flags := new(ServeFlags), pflag.NewFlagSet("", pflag.ContinueOnError)
	f.AddTo(flags)
	return f, flags, cmp.Or(flags.Parse(append(args, "--config", "conf/game.yaml")), Fill(flags), f.Check(flags))
}

func TestFlagsWinOverVariablesAndThoseOverTheFile(t *testing.T) {
	t.Setenv("TICKWIRE_NODE", "variable")
	t.Setenv("TICKWIRE_MAX_ROOMS", "2")
	t.Setenv("TICKWIRE_ORIGIN", "https://a.example, https://b.example")
	t.Setenv("TICKWIRE_CAPACITY", "")
	t.Setenv(KeyVariable, "the secret, and no file")
	t.Setenv("TICKWIRE_KEY_FILE", "key.pem")
	f, _, err := load(t, "node: file\nmax-rooms: 3\ncapacity: 4\norigin: '*'\ncert: cert.pem\ndrain: 1s", "--node", "flag", "--drain", "0")
	got := fmt.Sprintln(f.Node, f.MaxRooms, f.Capacity, f.Origins, f.Drain, f.KeyFile, filepath.ToSlash(f.CertFile), err)
	if want := "flag 2 4 [https://a.example https://b.example] 0s key.pem conf/cert.pem <nil>\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestWaysToWriteAFile(t *testing.T) {
	want := ServeFlags{
		Addr: ":7000", Origins: []string{"https://a.example"}, Data: filepath.Join("conf", "saves"), Capacity: 10,
		Drain: 20 * time.Second, LogLevel: "info", LogJSON: true, InspectFlags: InspectFlags{Scenes: "scenes", Replays: "replays"},
	}
	for _, file := range []string{
		"version: 1\naddr: :7000\norigin: https://a.example\ndata: saves\ncapacity: 10\nlog-json: true\n",
		"\uFEFF# Mine\r\n---\r\naddr: ':7000'\r\norigin:\r\n  - https://a.example\r\ndata: ./saves/ \r\ncapacity: 010\r\nlog-json: Yes\r\n---\r\n",
		"{\n\t\"version\": 1, \"addr\": \":7000\", \"origin\": [\"https://a.example\"],\n\t\"data\": \"saves\", \"capacity\": 10, \"log-json\": true\n}",
	} {
		if f, _, err := load(t, file); err != nil || !reflect.DeepEqual(*f, want) {
			t.Errorf("%q gave %+v and the error %v", file, f, err)
		}
	}
	if f, _, err := load(t, "# nothing yet\n"); err != nil || f.Drain != want.Drain {
		t.Errorf("an empty file gave %+v and the error %v", f, err)
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for file, want := range map[string]string{
		"node: a\nmaxRooms: 3":            `game.yaml:2: there is no key "maxRooms"; did you mean max-rooms?`,
		"address: :7777":                  "did you mean addr?",
		"origins: []":                     "did you mean origin?",
		"colour: red":                     "the keys are the flags that --help lists",
		"config: other.yaml":              "but for config",
		"admin_token: hunter2":            "set TICKWIRE_ADMIN_TOKEN",
		"\n\ndrain: 20":                   "game.yaml:3: drain is 20; it must be a duration with a unit",
		"loss: 5%":                        `game.yaml:1: loss is "5%"; it must be from 0 to 1, like 0.02`,
		"origin:\n- '*'\n- a.example":     "game.yaml:3: origin is a.example; it must be one site",
		"public-url: http://a:hunter2@b/": `public-url is "http://...@b/"`,
		"data:\nnode: a":                  "game.yaml:1: data has no value",
		"nats:\n  url: x":                 "game.yaml:1: nats takes a single value",
		"node: a\nnode: b":                "game.yaml:2: node is set on line 1 too",
		"future: 1\nversion: 2":           "game.yaml:2: version is 2; this program reads version 1",
		"node: a\n---\nnode: b":           "game.yaml:3: a second document",
		"node=a":                          "game.yaml:1: write a flag's name, a colon",
		"node: a\norigin: *":              "game.yaml:2: ",
		"nats-listen: 127.0.0.1:0":        "--nats-listen needs --nats embedded",
		strings.Repeat("#", maxConfig+1):  "game.yaml has over",
	} {
		if _, _, err := load(t, file); !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("%.40q gave %v, want %s", file, err, want)
		}
	}
	t.Setenv("TICKWIRE_AGONES", "maybe")
	if _, _, err := load(t, ""); fmt.Sprint(err) != "TICKWIRE_AGONES is maybe; it must be true or false" {
		t.Errorf("a bad variable gave %v", err)
	}
}

func TestGivenFlagsCanBeGivenAgain(t *testing.T) {
	first, flags, err := load(t, "", "--drain", "0", "--agones", "--overlay=false", "--origin", "*", "--origin", "https://a.example", "--data", "-a b", "--loss", "0.25")
	again, _, errAgain := load(t, "", Given(flags)...)
	if cmp.Or(err, errAgain) != nil || !reflect.DeepEqual(first, again) {
		t.Errorf("%+v became %+v, with the errors %v and %v", first, again, err, errAgain)
	}
}
