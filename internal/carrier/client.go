package carrier

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/link"
	"github.com/tickwire/tickwire/internal/mono"
)

// headStart is how long the preferred transport is tried alone.
const headStart = time.Second

// Opener opens a transport. The context bounds only the opening.
type Opener func(ctx context.Context) (ClientConn, error)

// OpenWebTransport is set by package wt, in the native programs that import it. Without
// hashes of the certificate, that is checked in the ordinary way.
var OpenWebTransport func(ctx context.Context, url string, hashes [][]byte) (ClientConn, error)

// Either opens the first of two transports to be ready. The fallback starts once
// the preferred one has failed or had its head start.
func Either(preferred, fallback Opener) Opener {
	return func(ctx context.Context) (ClientConn, error) {
		type result struct {
			conn ClientConn
			err  error
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		results, failed := make(chan result, 2), make(chan struct{})
		go func() {
			conn, err := preferred(ctx)
			if results <- (result{conn, err}); err != nil {
				close(failed)
			}
		}()
		go func() {
			select {
			case <-failed:
			case <-time.After(headStart):
			case <-ctx.Done():
				results <- result{err: ctx.Err()}
				return
			}
			conn, err := fallback(ctx)
			results <- result{conn, err}
		}()
		first := <-results
		if first.err != nil {
			second := <-results
			if second.err != nil {
				return nil, fmt.Errorf("%w, and %w", first.err, second.err)
			}
			return second.conn, nil
		}
		go func() {
			if loser := <-results; loser.err == nil {
				loser.conn.Abort()
			}
		}()
		return first.conn, nil
	}
}

// Client runs a client's core on a Conn.
type Client struct {
	*Path
	stopped chan struct{}
}

// Join shows a ticket, and returns once the core has joined. It takes charge of the Conn.
func Join(ctx context.Context, core driver.Client, conn ClientConn, ticket string, conditions impair.Conditions) (*Client, error) {
	if err := greet(ctx, conn, ticket); err != nil {
		conn.Abort()
		return nil, err
	}
	c, progress := &Client{NewPath(conn, conditions), make(chan struct{})}, make(chan struct{}, 1)
	notify := func() {
		select {
		case progress <- struct{}{}:
		default:
		}
	}
	core.Start(c.Path)
	go c.keepAlive(core)
	go func() {
		defer close(c.stopped)
		c.Run(func(packet []byte) {
			core.Receive(mono.Now(), packet)
			notify()
		}, func(error) { core.Fail(driver.Failure{Kind: driver.ErrTimeout, Detail: "the connection was cut"}) })
	}()
	for {
		joined, err := core.Progress()
		if joined {
			return c, nil
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			core.Abandon()
			c.Close()
			c.Wait()
			return nil, err
		}
		select {
		case <-progress:
		case <-c.stopped:
		case <-ctx.Done():
		}
	}
}

func greet(ctx context.Context, conn ClientConn, ticket string) error {
	if len(ticket) > MaxHello {
		return refusal(4)
	}
	limited, cancel := context.WithTimeout(ctx, 2*HelloTimeout)
	defer cancel()
	stop := context.AfterFunc(limited, conn.Abort)
	verdict, err := conn.Greet(ticket)
	switch {
	case err == nil && verdict != 0:
		return refusal(verdict)
	case !stop() || err != nil:
		return cmp.Or(ctx.Err(), error(driver.Failure{Kind: driver.ErrTimeout, Detail: "the server did not answer the ticket"}))
	}
	return nil
}

// refusal has the words of package secure, which a browser's build must not import.
func refusal(verdict byte) error {
	switch verdict {
	case 1:
		return driver.Failure{Kind: driver.ErrIncompatible, Detail: "protocol versions differ"}
	case 2:
		return driver.Failure{Detail: "ticket has expired or predates the server's start"}
	case 3:
		return driver.Failure{Detail: "ticket has already been used"}
	case 6:
		return driver.Failure{Detail: "the ticket's room is not on this server"}
	case 4:
		return driver.Failure{Detail: "ticket is not valid for this server"}
	case 5:
		return driver.Failure{Kind: driver.ErrFull, Detail: "server is full"}
	}
	return driver.Failure{Detail: fmt.Sprint("the server refused the ticket for reason ", verdict)}
}

// keepAlive works in a hidden tab too: its timers are slow, but Go runs those that are due at each packet.
func (c *Client) keepAlive(core driver.Client) {
	upkeep := time.NewTicker(link.KeepAlive / 2)
	defer upkeep.Stop()
	for {
		select {
		case <-upkeep.C:
			core.Upkeep()
		case <-c.closing:
			return
		}
	}
}

// Pull has nothing to do, since a goroutine reads.
func (c *Client) Pull() {}

// Wait blocks until the transport has ended.
func (c *Client) Wait() { <-c.stopped }
