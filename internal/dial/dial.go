// Package dial gets a client its ticket and its transport, natively or in a
// browser, and follows its room to another node when it resumes.
//
// What is marked noinline is so to keep a browser's download small.
package dial

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/carrier"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/impair"
)

const (
	// patience is how long a server has to answer at each stage of joining.
	patience = 10 * time.Second
	// briefly is how long the first asking after a drop waits, and any try of the bare pass.
	// Each may be waiting on the dead while the other would work.
	briefly = 1500 * time.Millisecond
)

// Options are the root package's.
type Options struct {
	Choice
	Addr, Ticket, JoinURL, Token string
	Transport                    driver.Transport
	Conditions                   impair.Conditions
}

// connection is a transport that has joined.
type connection interface {
	// Pull hands the core what waits for it.
	Pull()
	SetConditions(impair.Conditions)
	Wait()
}

// Dialer holds one client's connections, one after another.
type Dialer struct {
	options Options
	current atomic.Pointer[connection]
	running sync.WaitGroup
	// answer is the last *joinReply that was followed.
	answer atomic.Value

	// dialling makes attempts take turns, and guards what they learn.
	dialling sync.Mutex
	// first is the server that was dialled, and server the one that has the room.
	first, server server
	// known are the bases to ask after a drop, the likeliest first.
	known []string
	// failing is set once an attempt to resume has failed.
	failing bool

	mu         sync.Mutex
	conditions impair.Conditions
	// giveUp ends the attempt to resume that is under way.
	giveUp context.CancelFunc
}

// Join returns once the core has joined.
func Join(ctx context.Context, core driver.Client, options Options) (*Dialer, error) {
	ticket := options.Ticket
	if err := cmp.Or(options.Conditions.Validate(), options.check(ticket != ""), ctx.Err()); err != nil {
		return nil, err
	}
	first, err := find(options.Addr, options.Transport)
	if err != nil {
		return nil, err
	}
	d := &Dialer{options: options, first: first, server: first, known: []string{first.base}, conditions: options.Conditions, giveUp: func() {}}
	if ticket == "" {
		if ticket, err = d.askToJoin(ctx); err != nil {
			return nil, err
		}
	}
	conn, err := d.server.connect(ctx, core, ticket, options.Conditions, patience)
	if err != nil {
		return nil, err
	}
	d.adopt(conn, options.Conditions)
	return d, nil
}

// Room returns what the last answer said of the room.
func (d *Dialer) Room() (id, code string) {
	if reply, ok := d.answer.Load().(*joinReply); ok {
		return reply.Room, reply.Code
	}
	return "", ""
}

func (d *Dialer) adopt(conn connection, dialledWith impair.Conditions) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.current.Store(&conn); d.conditions != dialledWith {
		conn.SetConditions(d.conditions)
	}
	d.running.Go(conn.Wait)
}

// Redial starts another connection. Whatever stops it but a refusal is worth another try.
func (d *Dialer) Redial(core driver.Client, pass string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	ctx, cancel := context.WithCancel(context.Background())
	d.giveUp()
	d.giveUp = cancel
	conditions := d.conditions
	d.running.Go(func() {
		defer cancel()
		conn, err := d.rejoin(ctx, core, pass, conditions)
		if err == nil {
			d.adopt(conn, conditions)
		} else if _, told := errors.AsType[driver.Failure](err); told {
			core.Fail(err)
		} else {
			core.Fail(driver.Failure{Kind: driver.ErrTimeout, Detail: err.Error()})
		}
	})
}

// IsTicket reports whether a pass is good for a seat that is being held. With no
// grace it is only a proof, after a dot, which serves to follow a move.
func IsTicket(pass string) bool { return pass != "" && pass[0] != '.' }

// rejoin connects where the nodes say, or if none answers tries the pass where the room was.
func (d *Dialer) rejoin(ctx context.Context, core driver.Client, pass string, conditions impair.Conditions) (conn connection, err error) {
	d.dialling.Lock()
	defer d.dialling.Unlock()
	wait := briefly
	if d.failing {
		wait = driver.ResumePatience
	}
	ticket, err := d.askToRejoin(ctx, pass, wait)
	switch {
	case err == nil:
		conn, err = d.server.connect(ctx, core, ticket, conditions, driver.ResumePatience)
	case errors.Is(err, errSilent) && IsTicket(pass) && ctx.Err() == nil:
		conn, err = d.server.connect(ctx, core, pass, conditions, briefly)
	}
	d.failing = err != nil
	return conn, err
}

// Pull hands the core what waits for it.
func (d *Dialer) Pull() { (*d.current.Load()).Pull() }

// SetConditions changes those of this connection and later ones.
func (d *Dialer) SetConditions(conditions impair.Conditions) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.conditions = conditions
	(*d.current.Load()).SetConditions(conditions)
}

// Wait gives up any attempt to resume, and blocks until every transport has stopped.
func (d *Dialer) Wait() {
	d.mu.Lock()
	d.giveUp()
	d.mu.Unlock()
	d.running.Wait()
}

func connectWeb(ctx context.Context, core driver.Client, open carrier.Opener, ticket string, conditions impair.Conditions, patience time.Duration) (connection, error) {
	opening, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := open(opening)
	if err != nil && ctx.Err() == nil && opening.Err() != nil {
		err = driver.Failure{Kind: driver.ErrTimeout, Detail: err.Error()}
	}
	if err != nil {
		return nil, err
	}
	return carrier.Join(ctx, core, conn, strings.TrimSpace(ticket), conditions)
}
