package host_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

func TestDialTakesEveryFormOfAddress(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ listen, dial string }{
		{"127.0.0.1:0", "127.0.0.1:%s"},
		{"[::1]:0", "[::1]:%s"},
		{"localhost:0", "localhost:%s"},
		{"127.0.0.1:0", ":%s"},
		{"127.0.0.1:0", "0.0.0.0:%s"},
		{"127.0.0.1:0", "http://127.0.0.1:%s/"},
	} {
		t.Run(fmt.Sprintf(test.dial, "port"), func(t *testing.T) {
			if test.listen == "[::1]:0" {
				needIPv6(t)
			}
			s := serve(t, host.Options{Addr: test.listen})
			_, port, _ := net.SplitHostPort(s.Addr())
			c, err := s.try(fmt.Sprintf(test.dial, port), tickwire.DialOptions{})
			check(t, err)
			s.play(c, 7)
		})
	}
}

// It replaces the process's resolver, so it cannot be parallel.
func TestDialTriesANamesNextAddress(t *testing.T) {
	needIPv6(t)
	system := net.DefaultResolver
	defer func() { net.DefaultResolver = system }()
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go answerWithLoopbacks(server)
		return client, nil
	}}
	addrs, err := net.DefaultResolver.LookupHost(t.Context(), "game.test")
	if check(t, err); len(addrs) != 2 {
		t.Fatalf("the name has the addresses %v, want two", addrs)
	}
	key := host.NewKey()
	s := serve(t, host.Options{Addr: net.JoinHostPort(addrs[1], "0"), Key: key})
	_, port, _ := net.SplitHostPort(s.Addr())
	silent := listenUDP(t, net.JoinHostPort(addrs[0], port))

	// A ticket from elsewhere says nothing of which address works.
	ticket := mint(t, key, "ada", "table", patience)
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"version": 1, "ticket": %q}`, ticket)
	}))
	defer backend.Close()
	c, err := s.try("game.test:"+port, tickwire.DialOptions{JoinURL: backend.URL})
	check(t, err)
	s.play(c, 7)
	check(t, silent.SetReadDeadline(time.Now().Add(patience)))
	_, _, err = silent.ReadFrom(make([]byte, 2048))
	check(t, err)
}

func answerWithLoopbacks(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	var length uint16
	var m dnsmessage.Message
	_ = binary.Read(conn, binary.BigEndian, &length)
	query, _ := io.ReadAll(io.LimitReader(conn, int64(length)))
	if m.Unpack(query) != nil {
		return
	}
	answer := dnsmessage.Resource{
		Header: dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET},
		Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
	}
	if m.Questions[0].Type == dnsmessage.TypeAAAA {
		answer.Body = &dnsmessage.AAAAResource{AAAA: [16]byte{15: 1}}
	}
	m.Response, m.Answers = true, []dnsmessage.Resource{answer}
	reply, _ := m.Pack()
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(reply))), reply...))
}

func TestGenericClientReadsTheWorld(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{})
	c, err := dial(t, nil, s.Addr(), tickwire.DialOptions{})
	check(t, err)
	eventually(t, "the pawn appeared", func() bool { return c.Poll() == nil && c.World().Len() > 0 })
	for e := range c.World().Entities() {
		if pawn := c.World().Inspect(e)["Pawn"]; pawn["Name"] != c.PlayerID() || pawn["Coins"] != uint64(startingCoins) {
			t.Errorf("%s sees its pawn as %#v", c.PlayerID(), pawn)
		}
	}
}

func TestAnotherGameIsIncompatible(t *testing.T) {
	t.Parallel()
	s, other := serve(t, host.Options{}), tickwire.NewGame("table", tickwire.Config{})
	tickwire.Component[Pawn](other, tickwire.Tags{"Score": "bits=3"})
	_, err := dial(t, other, s.Addr(), tickwire.DialOptions{})
	wantDisconnect(t, err, tickwire.Incompatible, "Score")
}

func TestDialRefusesBadArguments(t *testing.T) {
	t.Parallel()
	s := serve(t, host.Options{})
	for _, addr := range []string{"", "127.0.0.1", "127.0.0.1:", "127.0.0.1:0", "127.0.0.1:65536", "ftp://" + s.Addr(), "http://"} {
		_, err := s.try(addr, tickwire.DialOptions{})
		wantError(t, err, "must be a host and a port")
	}
	_, err := s.try(s.Addr(), tickwire.DialOptions{Conditions: tickwire.Conditions{Loss: 2}})
	wantError(t, err, "Loss is 2")
}

func TestDialSaysWhenThereIsNoServer(t *testing.T) {
	t.Parallel()
	web := httptest.NewServer(http.NotFoundHandler())
	addr := web.Listener.Addr().String()
	_, err := dial(t, nil, addr, tickwire.DialOptions{})
	web.Close()
	wantError(t, err, "status 404 and no ticket")

	_, err = dial(t, nil, addr, tickwire.DialOptions{})
	wantError(t, err, "join "+addr+": ask for a ticket")
	wantError(t, err, "refused")
}

func TestCancelledDialKeepsItsTicket(t *testing.T) {
	t.Parallel()
	key := host.NewKey()
	s := serve(t, host.Options{Key: key})
	options := tickwire.DialOptions{Ticket: mint(t, key, "ada", "table", patience)}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tickwire.Dial(ctx, s.Game, s.Addr(), options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want context.Canceled", err)
	}
	s.play(s.dial(options), 7)
}

func TestCancellingEndsAnUnansweredHandshake(t *testing.T) {
	t.Parallel()
	silent := listenUDP(t, "127.0.0.1:0")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_, _, _ = silent.ReadFrom(make([]byte, 2048))
	}()
	ticket := mint(t, host.NewKey(), "ada", "table", patience)
	_, err := tickwire.Dial(ctx, nil, silent.LocalAddr().String(), tickwire.DialOptions{Ticket: ticket})
	if wantError(t, err, "answered over UDP"); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want context.Canceled", err)
	}
}
