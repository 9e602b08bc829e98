package ws

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/poll"
)

// script gives what a client has sent, a piece for each read as TLS gives records, and is then drained.
type script struct {
	net.Conn
	pieces  [][]byte
	written []byte
}

func (s *script) Read(p []byte) (int, error) {
	if len(s.pieces) == 0 {
		return 0, poll.ErrDrained
	}
	n := copy(p, s.pieces[0])
	s.pieces = s.pieces[1:]
	return n, nil
}

func (s *script) Write(p []byte) (int, error) {
	s.written = append(s.written, p...)
	return len(p), nil
}

func (*script) SetWriteDeadline(time.Time) error { return nil }

func scripted(pieces ...[]byte) (*ServerConn, *script) {
	s := &script{pieces: pieces}
	return &ServerConn{stream: s, raw: new(poll.Conn), parser: parser{maxMessage: testLimit}}, s
}

func readAll(c *ServerConn) (err error) {
	for buffer := make([]byte, readSize); err == nil; {
		_, _, err = c.ReadFrame(buffer)
	}
	return err
}

func TestOnlyTheLastOfManyPingsIsAnswered(t *testing.T) {
	var pieces [][]byte
	for range 100 {
		pieces = append(pieces, bytes.Repeat(clientFrame(final|opPing, "old"), 10))
	}
	c, client := scripted(append(pieces, clientFrame(final|opPing, "new"), clientFrame(final|opBinary, "packet"))...)
	if err := readAll(c); !errors.Is(err, poll.ErrDrained) || !bytes.Equal(client.written, appendFrame(nil, opPong, []byte("new"))) {
		t.Errorf("it wrote %d bytes, %.20q, and then got %v", len(client.written), client.written, err)
	}
}

func TestAPingIsAnsweredBeforeAReadWaits(t *testing.T) {
	c, client := scripted(slices.Concat(clientFrame(final|opPing, "a"), clientFrame(final|opBinary, "packet")))
	if got, err := c.Read(); string(got) != "packet" || !bytes.Equal(client.written, appendFrame(nil, opPong, []byte("a"))) {
		t.Errorf("it read %q and %v, and wrote %q", got, err, client.written)
	}
}

func TestEachEndHasItsClosingCode(t *testing.T) {
	closing := func(code uint16, reason string) []byte {
		return clientFrame(final|opClose, string(binary.BigEndian.AppendUint16(nil, code))+reason)
	}
	for name, test := range map[string]struct {
		frame []byte
		code  uint16
		err   error
	}{
		"no code":         {clientFrame(final|opClose, ""), closeNormal, io.EOF},
		"going away":      {closing(1001, "später"), closeNormal, io.EOF},
		"a private code":  {closing(4999, ""), closeNormal, io.EOF},
		"half a code":     {clientFrame(final|opClose, "\x03"), closeProtocol, errCloseCode},
		"a low code":      {closing(999, ""), closeProtocol, errCloseCode},
		"a local code":    {closing(1006, ""), closeProtocol, errCloseCode},
		"a reserved code": {closing(2999, ""), closeProtocol, errCloseCode},
		"a high code":     {closing(5000, ""), closeProtocol, errCloseCode},
		"a bad reason":    {closing(1000, "\xff"), closeBadText, errCloseText},
		"text":            {clientFrame(final|opText, "a"), closeUnsupported, errText},
		"too long":        {clientFrame(final|opBinary, string(make([]byte, testLimit+1))), closeTooLong, errTooLong},
	} {
		c, client := scripted(test.frame)
		err := readAll(c)
		if got := client.written; !errors.Is(err, test.err) || len(got) < 4 || got[0] != final|opClose || binary.BigEndian.Uint16(got[2:]) != test.code {
			t.Errorf("%s: it got %v, and wrote %q", name, err, got)
		}
	}
}
