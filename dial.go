package tickwire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/dial"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/mono"
)

// DialOptions adjusts [Dial]. The zero value asks the server itself for a ticket.
type DialOptions struct {
	// Transport is the only one to use. The default is UDP, and in a browser
	// WebTransport, or WebSocket if that does not open in a second.
	Transport Transport
	// Game names the game to join for a client that has none. The default is the server's first.
	Game string
	// Ticket is one that the game's backend has minted. It works once.
	Ticket string
	// JoinURL is where to ask for a ticket instead, such as the game's backend.
	JoinURL string
	// Token goes with that request, as a bearer token, for the server's Authenticate.
	// Across the internet, it and the ticket are private only over https.
	Token string
	// Conditions makes this client's network worse, for trying a game out.
	Conditions Conditions
}

// Dial joins a server, and returns once the first state has come. The address is a
// host and port, or the server's http or https URL; in a browser, "" is the page's own
// server. The context bounds only the joining. A refusal is a [*Disconnect].
//
// With a nil game the client takes the server's schema as it is, and its world
// is read through [World.Inspect].
//
// In a browser, Dial and [Client.Close] must not be called from a JavaScript callback, since they wait.
func Dial(ctx context.Context, game *Game, addr string, options DialOptions) (*Client, error) {
	return dialWith(ctx, newClient, game, addr, options)
}

func dialWith(ctx context.Context, create func(*Game, driver.ClientOptions) (*Client, error), game *Game, addr string, options DialOptions) (*Client, error) {
	c, err := create(game, driver.ClientOptions{Now: mono.Now})
	if err == nil {
		err = c.dial(ctx, addr, options)
	}
	if failure, refused := errors.AsType[driver.Failure](err); refused {
		err = newDisconnect(reasonForTransport(failure), failure.Detail)
	}
	if err != nil {
		return nil, fmt.Errorf("join %s: %w", cmp.Or(addr[strings.LastIndexByte(addr, '@')+1:], "the server"), err)
	}
	return c, nil
}

func (c *Client) dial(ctx context.Context, addr string, options DialOptions) error {
	if c.game != nil {
		options.Game = c.game.Name()
	}
	d, err := dial.Join(ctx, c.core(), dial.Options{
		Addr: addr, Game: options.Game, Ticket: options.Ticket, JoinURL: options.JoinURL, Token: options.Token,
		Transport: driver.Transport(options.Transport), Conditions: impair.Conditions(options.Conditions),
	})
	if err == nil {
		c.wait, c.pull, c.redial, c.impair = d.Wait, d.Pull, d.Redial, d.SetConditions
	}
	return err
}

// SetConditions replaces DialOptions.Conditions.
func (c *Client) SetConditions(conditions Conditions) error {
	if c.impair == nil {
		return errors.New("the client has no network to make worse")
	}
	err := impair.Conditions(conditions).Validate()
	if err == nil {
		c.impair(impair.Conditions(conditions))
	}
	return err
}
