package rtype

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"
)

const (
	// claimEvery is the gap between Claims, until a datagram shows that one has arrived.
	claimEvery = 500 * time.Millisecond
	// maxWaiting bounds the messages between two Polls, and a sixteenth of it the lobby's.
	// Beyond it datagrams are dropped, and TCP waits.
	maxWaiting = 4096
)

// Errors of a Client.
var (
	ErrRefused     = errors.New("the server has no seat")
	ErrNotLaunched = errors.New("the match has not been launched")
)

// Client is a player on any server of the protocol, the original included. Use it from one goroutine at a time.
type Client struct {
	lobby   net.Conn
	ctx     context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup
	// The lobby's messages are never dropped, and come first.
	said, seen chan Message

	mu    sync.Mutex
	index int32
	game  *net.UDPConn
	stats ClientStats
}

// ClientStats counts a client's UDP payload.
type ClientStats struct {
	DatagramsIn, DatagramsOut, BytesIn, BytesOut uint64
}

// Dial joins a server's lobby, with the hello Solo or Multi, and returns once it
// is accepted. A solo match is launched at once. The context bounds only the joining.
func Dial(ctx context.Context, addr string, hello Code) (*Client, error) {
	if hello != Solo && hello != Multi {
		return nil, fmt.Errorf("the hello must be Solo or Multi, not %v", hello)
	}
	lobby, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, err
	}
	c := &Client{lobby: lobby, said: make(chan Message, maxWaiting/16), seen: make(chan Message, maxWaiting)}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	accepted := make(chan struct{})
	c.running.Go(func() { c.end(c.readLobby(sync.OnceFunc(func() { close(accepted) }))) })
	// The original looks only at the start of each read, so this must be one write.
	const helloID = 5
	if _, err = lobby.Write(Message{Code: hello, ID: helloID}.Append(Message{Code: Magic, ID: helloID}.Append(nil, FromClient), FromClient)); err == nil {
		select {
		case <-accepted:
			return c, nil
		case <-c.ctx.Done():
			err = context.Cause(c.ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	c.Close()
	return nil, err
}

func (c *Client) readLobby(accept func()) error {
	var unread []byte
	for data := make([]byte, 512); ; {
		m, n, err := Decode(unread, FromServer)
		switch {
		case errors.Is(err, ErrShort):
			if n, err = c.lobby.Read(data); errors.Is(err, io.EOF) {
				return fmt.Errorf("the server has closed the connection: %w", err)
			} else if err != nil {
				return err
			}
			unread = append(unread, data[:n]...)
			continue
		case err != nil:
			return fmt.Errorf("this is no R-Type lobby: it sent the code %d: %w", m.Code, err)
		case m.Code == Refused:
			return ErrRefused
		}
		if unread, err = unread[n:], c.obey(m); err != nil {
			return err
		}
		if m.Code == Accepted {
			accept()
		}
		select {
		case c.said <- m:
		case <-c.ctx.Done():
			return nil
		}
	}
}

func (c *Client) obey(m Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.game != nil || c.ctx.Err() != nil: // the original renumbers after the launch too, but moves no one to another ship
	case m.Code == Accepted:
		c.index = m.ID
	case m.Code == Launched:
		server := c.lobby.RemoteAddr().(*net.TCPAddr)
		game, err := net.DialUDP("udp", nil, &net.UDPAddr{IP: server.IP, Zone: server.Zone, Port: int(m.Port)})
		if err != nil {
			return err
		}
		c.game = game
		c.running.Go(func() { c.readGame(game) })
	}
	return nil
}

func (c *Client) readGame(game *net.UDPConn) {
	data := make([]byte, 1<<16)
	for heard, claimed := false, (time.Time{}); c.ctx.Err() == nil; {
		if !heard && time.Since(claimed) >= claimEvery {
			claimed = time.Now()
			_ = errors.Join(c.Press(Claim), game.SetReadDeadline(claimed.Add(claimEvery))) // the next may do better
		}
		n, err := game.Read(data)
		if err != nil {
			continue
		}
		if !heard {
			heard = game.SetReadDeadline(time.Time{}) == nil
		}
		c.mu.Lock()
		c.stats.DatagramsIn, c.stats.BytesIn = c.stats.DatagramsIn+1, c.stats.BytesIn+uint64(n)
		c.mu.Unlock()
		c.unpack(data[:n])
	}
}

func (c *Client) unpack(datagram []byte) {
	for len(datagram) > 0 {
		m, n, err := Decode(datagram, FromServer)
		if err != nil {
			return
		}
		select {
		case c.seen <- withoutGarbage(m):
			datagram = datagram[n:]
		default:
			return
		}
	}
}

// withoutGarbage mends the floats that the original reads from freed memory.
func withoutGarbage(m Message) Message {
	if m.Code != Missile && m.Code != Beam {
		return m
	}
	if near := func(f float32) bool { return f > -2048 && f < 2048 }; !near(m.X) || !near(m.Y) {
		m.X, m.Y = 0, 0
	}
	if m.ShotVX, m.ShotVY = 0, 0; m.Code == Missile {
		m.ShotVX = missileSpeed
	}
	return m
}

// Poll gives handle each message that has come, and never waits. Once the connection has ended, it returns why.
//
// The original server may put garbage in the position of a Missile or Beam. That is never infinite or
// NaN here, but go by the State that follows. The rest of a datagram is dropped after a bad message.
func (c *Client) Poll(handle func(m Message)) error {
	err := context.Cause(c.ctx)
	for _, queue := range [...]chan Message{c.said, c.seen} {
		for range len(queue) {
			handle(<-queue)
		}
	}
	return err
}

// Index returns the player's, from 0 to 3. Until the launch it falls when others leave.
func (c *Client) Index() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return int(c.index)
}

// Launch starts the lobby's match, in a mode from Classic to PvP.
func (c *Client) Launch(mode Code) error {
	if !mode.isMode() {
		return fmt.Errorf("%v is not a mode", mode)
	}
	_, err := c.lobby.Write(Message{Code: mode, ID: int32(c.Index())}.Append(nil, FromClient))
	return err
}

// Press sends one key, from Up to Drop. The original client sends each that is held 120 times a second.
func (c *Client) Press(key Code) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.game == nil {
		return ErrNotLaunched
	}
	n, err := c.game.Write(Message{Code: key, ID: c.index}.Append(make([]byte, 0, headerSize), FromClient))
	if err == nil {
		c.stats.DatagramsOut, c.stats.BytesOut = c.stats.DatagramsOut+1, c.stats.BytesOut+uint64(n)
	}
	return err
}

// Stats returns the counters.
func (c *Client) Stats() ClientStats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stats
}

// Close leaves the server.
func (c *Client) Close() {
	c.end(net.ErrClosed)
	c.mu.Lock()
	if _ = c.lobby.Close(); c.game != nil { // neither holds anything that could be lost
		_ = c.game.Close()
	}
	c.mu.Unlock()
	c.running.Wait()
}
