// Package dial gets a client its ticket and its transport, natively or in a
// browser, and another transport when it resumes.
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

// patience is how long a server has to answer at each stage of joining.
const patience = 10 * time.Second

// Options are the root package's.
type Options struct {
	Addr, Game, Ticket, JoinURL, Token string
	Transport                          driver.Transport
	Conditions                         impair.Conditions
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
	server  *server
	current atomic.Pointer[connection]
	running sync.WaitGroup

	mu         sync.Mutex
	conditions impair.Conditions
	// giveUp ends the attempt to resume that is under way.
	giveUp context.CancelFunc
}

// Join returns once the core has joined.
func Join(ctx context.Context, core driver.Client, options Options) (*Dialer, error) {
	if err := cmp.Or(options.Conditions.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	s, err := find(ctx, options)
	if err != nil {
		return nil, err
	}
	ticket := options.Ticket
	if ticket == "" {
		if ticket, err = s.fetchTicket(ctx); err != nil {
			return nil, err
		}
	}
	conn, err := s.connect(ctx, core, ticket, options.Conditions, patience)
	if err != nil {
		return nil, err
	}
	d := &Dialer{server: s, conditions: options.Conditions, giveUp: func() {}}
	d.adopt(conn, options.Conditions)
	return d, nil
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
		conn, err := d.server.connect(ctx, core, pass, conditions, driver.ResumePatience)
		if err == nil {
			d.adopt(conn, conditions)
		} else if _, told := errors.AsType[driver.Failure](err); told {
			core.Fail(err)
		} else {
			core.Fail(driver.Failure{Kind: driver.ErrTimeout, Detail: err.Error()})
		}
	})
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
