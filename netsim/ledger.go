package netsim

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/link"
)

const (
	serverSide = iota
	clientSide
)

// ledger checks that one connection's messages keep their guarantees.
type ledger struct {
	player string
	client *Client
	report func(error)
	// owed has the hashes of what each side has sent, by lane, that the other has yet to handle.
	owed [2][2 * link.Tagged][]uint64
}

var hashSeed = maphash.MakeSeed()

type ledgerSide struct {
	*ledger
	side int
}

func (l *ledger) side(side int) driver.Tracer { return ledgerSide{l, side} }

// clientTracer follows a client from one connection's ledger to the next.
type clientTracer struct{ client **Client }

func (t clientTracer) Sent(lane uint8, data []byte) {
	(*t.client).ledger.side(clientSide).Sent(lane, data)
}
func (t clientTracer) Handled(lane uint8, data []byte) {
	(*t.client).ledger.side(clientSide).Handled(lane, data)
}

func (s ledgerSide) Sent(lane uint8, data []byte) {
	s.owed[s.side][lane] = append(s.owed[s.side][lane], maphash.Bytes(hashSeed, data))
}

func (s ledgerSide) Handled(lane uint8, data []byte) {
	owed, delivery := &s.owed[1-s.side][lane], tickwire.Delivery(link.Lane(lane)&^link.Tagged)
	switch at := slices.Index(*owed, maphash.Bytes(hashSeed, data)); {
	case at < 0:
		s.report(fmt.Errorf("on the connection of %q, a message came twice, out of sequence, or unsent (lane %d)", s.player, lane))
	case delivery == tickwire.Ordered && at > 0:
		s.report(fmt.Errorf("on the connection of %q, an Ordered message overtook %d others", s.player, at))
	case delivery == tickwire.Sequenced:
		*owed = (*owed)[at+1:]
	default:
		*owed = slices.Delete(*owed, at, at+1)
	}
}

// balanced returns an error while a reliable message has not been handled.
func (l *ledger) balanced() error {
	for side, lanes := range l.owed {
		for lane, owed := range lanes {
			if link.Lane(lane)&^link.Tagged >= link.Reliable && len(owed) > 0 {
				return fmt.Errorf("%d reliable messages from the %s never came", len(owed), [...]string{"server", "client"}[side])
			}
		}
	}
	return nil
}
