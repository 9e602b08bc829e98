package main

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/compat/ryzom"
	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

const ryzomSample = " --msg ../../compat/ryzom/schema/sample/msg.xml --database ../../compat/ryzom/schema/sample/database.xml"

func TestRyzomServeSharesThePlaza(t *testing.T) {
	const address = `127\.0\.0\.1:\d+`
	server := start(t, "ryzom serve --addr 127.0.0.1:0 --cookies 1"+ryzomSample)
	server.prints(&server.stdout, "Ctrl-C")
	front := server.prints(&server.stdout, address)
	web := strings.TrimPrefix(server.prints(&server.stdout, "http://"+address), "http://")
	cookie := server.prints(&server.stdout, `\w{8}\|\w{8}\|00000001`)

	client := start(t, "ryzom connect --addr "+front+" --cookie "+cookie+ryzomSample)
	client.prints(&client.stdout, `(?s)state=login.*state=connected.*message name=POSITION.*appear slot=\d+ sheet=1 .*update slot=\d+ x=`)
	server.prints(&server.stdout, `Cookie: .*\|00000002`)
	bot := start(t, "bots plaza --count 1 --for 0 --addr "+web)
	client.prints(&client.stdout, `appear slot=[1-9]\d* sheet=2 `)
	bot.interrupt()
	client.prints(&client.stdout, `vanish slot=`)

	second := start(t, "ryzom serve --addr "+front+ryzomSample).exits(1)
	second.prints(&second.stderr, "choose another with --addr")
	server.interrupt()
	server.exits(0)
	client.exits(1).prints(&client.stderr, "the server is down")
}

func TestRyzomConnectPrintsWhatAnyServerSends(t *testing.T) {
	// The server's file has other bytes, and the same meaning.
	database, err := schema.ParseDatabase("database.xml", []byte(sampleText(t, "database.xml")+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	path := firstPlayerLeaf(database)
	server, err := ryzom.Listen(ryzom.Options{
		Addr: "127.0.0.1:0", AnyCookie: true, Messages: schema.SampleMessages(), Database: database,
		OnJoin: func(p *ryzom.Peer) {
			p.Show(ryzom.Entity{}, []ryzom.Entity{{ID: 1, Heading: float32(math.NaN())}})
			if err := errors.Join(p.Send("CHAT:HEARD", 3, "\x1b[2J\nhi\u009b"), p.SendRaw(ryzom.Ordinary, []byte{0xff}), p.SetValue(path, 1)); err != nil {
				t.Error(err)
			}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = server.Close() }()
	line := "ryzom connect --addr " + server.Addr() + ryzomSample
	text, asJSON, brief := start(t, line), start(t, line+" --json"), start(t, line+" --for 10ms")
	for _, want := range []string{`name=CHAT:HEARD fields=\[3 "\\x1b\[2J\\nhi\\u009b"\]`, `name="" data=ff`, "database path=" + path + " old=0 value=1"} {
		text.prints(&text.stdout, want)
	}
	text.prints(&text.stderr, "digest mismatch: .*database.xml has the MD5 [0-9a-f]{32}")
	for _, want := range []string{`"event":"mismatch"`, `"heading":"NaN"`, `hi\\u009b"`, `"event":"database"`} {
		asJSON.prints(&asJSON.stdout, want)
	}
	text.interrupt()
	asJSON.interrupt()
	text.exits(0)
	brief.exits(0).prints(&brief.stdout, "state=disconnected")
	for line := range strings.Lines(asJSON.exits(0).stdout.String()) {
		if !json.Valid([]byte(line)) {
			asJSON.fail("%q is not JSON", line)
		}
	}
}

func sampleText(t *testing.T, name string) string {
	text, err := os.ReadFile("../../compat/ryzom/schema/sample/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func firstPlayerLeaf(database *schema.Database) string {
	for path, bank := range database.Paths() {
		if bank == schema.Player {
			return path
		}
	}
	return ""
}

func TestRyzomUsage(t *testing.T) {
	for _, line := range []string{"", "play", "serve", "connect --msg m.xml"} {
		start(t, "ryzom "+line).exits(2)
	}
	for _, line := range []string{"serve --ticks-per-packet 3", "serve --budget 1001", "connect --cookie 12", "connect --reference 5"} {
		start(t, "ryzom "+line+ryzomSample).exits(2)
	}
	missing := start(t, "ryzom serve --msg absent.xml --database absent.xml").exits(1)
	missing.prints(&missing.stderr, "--msg: .*absent.xml")
}
