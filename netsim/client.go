package netsim

import (
	"net/netip"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
	"github.com/tickwire/tickwire/internal/native"
	"github.com/tickwire/tickwire/internal/secure"
)

// joinTimeout is how long a handshake may take.
const joinTimeout = 20 * time.Second

// Client is a client on the network, which polls it once a tick, or at its frame rate.
type Client struct {
	*tickwire.Client

	network   *Network
	player    string
	core      driver.Client
	connector *native.Connector
	addr      netip.AddrPort
	up, down  *impair.Path
	giveUpAt  time.Duration
	frame     func()
	err       error
	ledger    *ledger
	burst     time.Duration
	// frameGap is zero for one frame in each tick.
	frameGap, nextFrame time.Duration

	partitioned, stalled, handshaking, done bool
}

// Join connects a client of the server's game for a player. It returns at once,
// so that hooks can be added; the handshake goes on as the network runs. To
// connect again as the same player is to replace the earlier connection.
func (n *Network) Join(player string) (*Client, error) { return n.JoinWith(n.game, player) }

// Spectate is Join for a spectator. The room takes as many of them as players.
func (n *Network) Spectate(player string) (*Client, error) {
	if err := n.seats.Reserve(n.now, joinTimeout, player, true, false); err != nil {
		return nil, err
	}
	return n.Join(player)
}

// JoinWith is Join for a client built from other declarations, or with nil for
// a generic client.
func (n *Network) JoinWith(game *tickwire.Game, player string) (*Client, error) {
	options := driver.ClientOptions{Now: func() time.Duration { return n.now }, Problems: n.reporting()}
	var c *Client
	options.Redial = func(core driver.Client, pass string) { c.redial(core, pass) }
	if options.FirstNumber = n.hooks.FirstNumber; n.hooks.Strict {
		options.Tracer = clientTracer{&c}
	}
	core, client, err := driver.NewClient(game, options)
	if err != nil {
		return nil, err
	}
	ticket, err := secure.Mint(n.key, secure.Claims{Player: player, Room: n.game.Name()}, n.wallClock(), joinTimeout, n.secrets)
	if err != nil {
		return nil, err
	}
	conditions := impair.Conditions(n.conditions)
	c = &Client{
		Client: client.(*tickwire.Client), network: n, player: player,
		up: impair.NewPath(conditions, n.random.Uint64()), down: impair.NewPath(conditions, n.random.Uint64()),
	}
	if err := c.dial(core, ticket, joinTimeout); err != nil {
		return nil, err
	}
	n.clients = append(n.clients, c)
	return c, nil
}

func (c *Client) dial(core driver.Client, ticket secure.Ticket, patience time.Duration) (err error) {
	n := c.network
	if c.connector, err = native.NewConnector(core, ticket, n.secrets, (*wire)(c)); err != nil {
		return err
	}
	c.core, c.giveUpAt, c.handshaking, c.done = core, n.now+patience, true, false
	if n.hooks.Strict {
		c.ledger = &ledger{player: c.player, report: n.report, client: c}
	}
	c.ChangeAddress()
	c.upkeep()
	return nil
}

func (c *Client) redial(core driver.Client, pass string) {
	ticket, err := secure.ParseTicket(pass)
	if err == nil {
		err = c.dial(core, ticket, driver.ResumePatience)
	}
	if err != nil {
		core.Fail(err)
	}
}

// Joined reports whether the first state has come.
func (c *Client) Joined() bool {
	joined, _ := c.core.Progress()
	return joined
}

// Err returns what Poll has said of the connection's end, or nil.
func (c *Client) Err() error { return c.err }

// OnFrame sets a function to run just before each Poll, as a render loop would.
func (c *Client) OnFrame(frame func()) { c.frame = frame }

// SetFrameRate has the client poll so many times a second, up to 1,000, whatever
// the tick rate. Zero returns it to once a tick.
func (c *Client) SetFrameRate(rate int) {
	if c.frameGap = 0; rate > 0 {
		c.frameGap = time.Second / time.Duration(min(rate, 1000))
	}
	c.nextFrame = c.network.now + c.frameGap
}

// SetConditions changes this client's network.
func (c *Client) SetConditions(conditions tickwire.Conditions) error {
	err := impair.Conditions(conditions).Validate()
	if err == nil {
		c.setConditions(conditions)
	}
	return err
}

func (c *Client) setConditions(conditions tickwire.Conditions) {
	c.up.Set(impair.Conditions(conditions))
	c.down.Set(impair.Conditions(conditions))
}

// Partition cuts the client off from the server, or mends the cut.
func (c *Client) Partition(cut bool) { c.partitioned = cut }

// Drop ends the client's connection at once and without a word, as a reset socket would. It then resumes, if the game allows.
func (c *Client) Drop() {
	c.core.Fail(driver.Failure{Kind: driver.ErrTimeout, Detail: "the connection was cut"})
}

// Stall stops the client's polling, as a hidden window or a long load would, or resumes it.
func (c *Client) Stall(stalled bool) { c.stalled = stalled }

// ChangeAddress moves the client to a new address, as from Wi-Fi to a mobile network.
func (c *Client) ChangeAddress() {
	n := c.network
	delete(n.byAddr, c.addr)
	n.addresses++
	c.addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, byte(n.addresses >> 16), byte(n.addresses >> 8), byte(n.addresses)}), 40000)
	if n.byAddr[c.addr] = c; c.ledger != nil {
		n.everAt[c.addr] = c.ledger
	}
}

func (c *Client) poll() {
	if c.stalled || c.err != nil {
		return
	}
	if c.frame != nil {
		c.frame()
	}
	c.err = c.Poll()
}

func (c *Client) upkeep() {
	now := c.network.now
	if _, err := c.core.Progress(); c.handshaking && err != nil {
		c.handshaking, c.done = false, true
	}
	if c.handshaking = c.handshaking && c.connector.Handshake(now); c.handshaking && now > c.giveUpAt {
		c.core.Fail(native.NoAnswer{Addr: c.addr})
	}
	c.core.Upkeep()
}

// retire reports whether the network is done with the client.
func (c *Client) retire() bool {
	if c.err == nil || !c.done {
		return false
	}
	delete(c.network.byAddr, c.addr)
	return true
}

// wire is a client as its connector sees it.
type wire Client

func (w *wire) Write(data []byte) {
	if !w.partitioned {
		w.network.send(w.up, datagram{addr: w.addr, toServer: true, data: data})
	}
}

func (w *wire) Done() { w.done = true }
