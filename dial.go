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

// DialOptions adjusts [Dial]. The zero value asks the server itself for a seat in any room.
type DialOptions struct {
	// Transport is the only one to use. The default is UDP, and in a browser
	// WebTransport, or WebSocket if that does not open in a second.
	Transport Transport
	// Game and Version stand in for the game's, for a client that has none.
	// The default is the server's first game, in any version.
	Game, Version string

	// Room is the id of the room to join, and Code is its code instead. With neither, and no
	// Create, the client joins a room that has its Properties, which the server may make for it.
	Room, Code string
	// Create makes a new room, with these Properties. A Private one is not listed or
	// matched. Capacity is how many may play in it, if fewer than the server allows.
	Create, Private bool
	Capacity        int
	Properties      map[string]string
	// Spectate joins to watch, and takes no player's seat.
	Spectate bool

	// Ticket is one that the game's backend has minted. It works once, and names its own room.
	Ticket string
	// JoinURL is where to ask for a ticket instead, such as the game's backend. It gets
	// the choice of room as its query, and its answer may name another server.
	JoinURL string
	// Token goes with that request alone, as a bearer token, for the server's Authenticate.
	// Across the internet, it and the ticket are private only over https.
	Token string
	// Conditions makes this client's network worse, for trying a game out.
	Conditions Conditions
}

// Dial joins a server, and returns once the first state has come. The address is a
// host and port, or the server's http or https URL; in a browser, "" is the page's own
// server. The context bounds only the joining. A refusal is a [*Disconnect].
// A player who is moved before the first state has come is returned at once, and [Client.Resuming] from the first Poll.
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
	if why, _ := refusalIn(err); why != nil {
		err = why
	}
	if err != nil {
		return nil, fmt.Errorf("join %s: %w", cmp.Or(addr[strings.LastIndexByte(addr, '@')+1:], "the server"), err)
	}
	return c, nil
}

// refusalIn returns the end that a transport's failure stands for, if it is one, and whether the server said so over HTTP.
func refusalIn(err error) (why *Disconnect, overHTTP bool) {
	failure, ok := errors.AsType[driver.Failure](err)
	if !ok {
		return nil, false
	}
	reason, overHTTP := failure.Kind.(dial.Refusal) //nolint:errorlint // a Kind is never wrapped
	if !overHTTP {
		reason = dial.Refusal(reasonForTransport(err))
	}
	return newDisconnect(Reason(reason), failure.Detail), overHTTP
}

func (c *Client) dial(ctx context.Context, addr string, options DialOptions) error {
	if c.game != nil {
		options.Game, options.Version = c.game.Name(), c.game.Version()
	}
	d, err := dial.Join(ctx, c.core(), dial.Options{
		Choice: dial.Choice{
			Game: options.Game, Version: options.Version, Room: options.Room, Code: options.Code, Spectate: options.Spectate,
			Create: options.Create, Private: options.Private, Capacity: options.Capacity, Properties: options.Properties,
		},
		Addr: addr, Ticket: options.Ticket, JoinURL: options.JoinURL, Token: options.Token,
		Transport: driver.Transport(options.Transport), Conditions: impair.Conditions(options.Conditions),
	})
	if err == nil {
		c.wait, c.pull, c.redial, c.impair, c.room = d.Wait, d.Pull, d.Redial, d.SetConditions, d.Room
	}
	return err
}

// RoomID returns the id of the client's room. A move changes it while the client is [Client.Resuming].
// It is "" for a client that did not ask for its ticket, until that has resumed.
func (c *Client) RoomID() string {
	id, _ := c.whereabouts()
	return id
}

// RoomCode returns the code by which others can join the client's room, under the same terms as [Client.RoomID].
func (c *Client) RoomCode() string {
	_, code := c.whereabouts()
	return code
}

func (c *Client) whereabouts() (id, code string) {
	if c.room != nil {
		id, code = c.room()
	}
	return printable(id), printable(code)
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
