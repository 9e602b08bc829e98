package ryzom

import (
	"fmt"

	"github.com/tickwire/tickwire/compat/ryzom/schema"
)

const banks = schema.Outpost + 1

// peerDatabase is a peer's values, and how far each bank has got in being sent.
type peerDatabase struct {
	values *schema.Values
	begun  [banks]bool
	// A message that found the queue full waits here, and later changes gather in the values.
	waiting [banks][]byte
}

// SetValue gives a leaf of the peer's database a value. What has changed goes out at the end of the tick,
// on the [Bulk] level, or later if the queue is full. A bank's first message is its INIT.
func (p *Peer) SetValue(path string, value int64) error {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	if err := p.ended(); err != nil {
		return err
	}
	values, err := p.values()
	if err != nil {
		return err
	}
	return values.Set(path, value)
}

// Value returns a leaf of the peer's database.
func (p *Peer) Value(path string) (int64, error) {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	values, err := p.values()
	if err != nil {
		return 0, err
	}
	return values.Get(path)
}

func (p *Peer) values() (*schema.Values, error) {
	if p.server.options.Database == nil {
		return nil, errNoDatabase
	}
	if p.database == nil {
		p.database = &peerDatabase{values: p.server.options.Database.NewValues()}
	}
	return p.database.values, nil
}

func (p *Peer) sendDatabase() {
	if p.database == nil || p.ended() != nil {
		return
	}
	for bank := range banks {
		if err := p.sendBank(bank); err != nil {
			p.server.log.Warn("ryzom: kicked a peer whose database cannot be sent", "user", p.user, "error", err)
			p.link.Kick(fmt.Errorf("%w: the bank %v cannot be sent: %w", ErrKicked, bank, err))
			return
		}
	}
}

func (p *Peer) sendBank(bank schema.Bank) (err error) {
	db, messages, tick := p.database, p.server.options.Messages, p.server.tick
	data := db.waiting[bank]
	if data == nil {
		if data, err = db.values.Update(messages, bank, tick); data != nil && !db.begun[bank] {
			db.begun[bank] = true
			data, err = db.values.Init(messages, bank, tick)
		}
		if data == nil || err != nil {
			return err
		}
	}
	db.waiting[bank] = nil
	if err = p.link.Push(int(Bulk), data, false); err != nil && p.link.Pending() > 0 {
		db.waiting[bank], err = data, nil
	}
	return err
}
