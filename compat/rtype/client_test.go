package rtype_test

import (
	"errors"
	"io"
	"math"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/compat/rtype"
)

func encode(messages ...rtype.Message) (data []byte) {
	for _, m := range messages {
		data = m.Append(data, rtype.FromServer)
	}
	return data
}

// dialMock dials a lobby that, like the original, looks at one read, and answers it a byte at a time.
func dialMock(t *testing.T, answer []byte) (c *rtype.Client, lobby net.Conn, err error) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer func() { _ = listener.Close() }()
	dialled := make(chan struct{})
	go func() {
		defer close(dialled)
		c, err = rtype.Dial(t.Context(), listener.Addr().String(), rtype.Multi)
	}()
	lobby = must(listener.Accept())(t)
	t.Cleanup(func() { _ = lobby.Close() })
	data := make([]byte, 64)
	if data = data[:must(lobby.Read(data))(t)]; !slices.Equal(data, hello(rtype.Multi)) {
		t.Errorf("the first read is %x", data)
	}
	for b := range slices.Chunk(answer, 1) {
		_, _ = lobby.Write(b) // the client may have had enough
	}
	<-dialled
	return c, lobby, err
}

func TestTheClientSurvivesTheOriginalServer(t *testing.T) {
	t.Parallel()
	udp := must(net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}))(t)
	defer func() { _ = udp.Close() }()
	launch := rtype.Message{Code: rtype.Launched, ID: -1, Port: int32(udp.LocalAddr().(*net.UDPAddr).Port)}
	said := []rtype.Message{accepted(2), joined, accepted(1), launch, {Code: rtype.Launched, Port: 1}, accepted(0)}
	c, lobby, err := dialMock(t, encode(said...))
	defer must(c, err)(t).Close()

	var from *net.UDPAddr
	_ = udp.SetReadDeadline(time.Now().Add(patience))
	for data := range slices.Chunk(make([]byte, 16), 8) { // the first is taken as lost
		if _, from, err = udp.ReadFromUDP(data); err != nil || !slices.Equal(data, header(rtype.Claim, 1)) {
			t.Fatalf("the claim is %x: %v", data, err)
		}
	}
	state := rtype.Message{Code: rtype.State, ID: 10, X: 3, Tick: 3}
	for _, datagram := range [][]byte{
		encode(rtype.Message{Code: rtype.TextReply}),
		encode(state)[:20],
		encode(rtype.Message{Code: rtype.Missile, ID: 10, X: float32(math.NaN()), Y: 1e30, ShotVX: math.Inf(1), Team: 6}, state),
	} {
		must(udp.WriteToUDP(datagram, from))(t)
	}
	want := slices.Concat(said, []rtype.Message{{Code: rtype.TextReply}, {Code: rtype.Missile, ID: 10, ShotVX: 500, Team: 6}, state})
	var got []rtype.Message
	await(t, "every message", func() bool {
		return c.Poll(func(m rtype.Message) { got = append(got, m) }) != nil || len(got) >= len(want)
	})
	if !slices.Equal(got, want) || c.Index() != 1 {
		t.Errorf("with the index %d it got\n%+v, want\n%+v", c.Index(), got, want)
	}
	_ = lobby.Close()
	await(t, "the end", func() bool { return errors.Is(c.Poll(func(rtype.Message) {}), io.EOF) })
}

func TestDialSaysWhyItFailed(t *testing.T) {
	for answer, want := range map[string]error{string(encode(refusal)): rtype.ErrRefused, "HTTP/1.1 400": rtype.ErrUnknownCode} {
		if _, _, err := dialMock(t, []byte(answer)); !errors.Is(err, want) {
			t.Errorf("%q gives %v", answer, err)
		}
	}
}
