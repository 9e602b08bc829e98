package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/tickwire/tickwire/host/store"
)

// Records are one player's in one game. Only the stay that holds them writes them.
type Records struct {
	Player string
	Holder Holder
	Values []byte
}

// Holder is a stay in a room, or zero once the player has left. Seat is the same through all the runs of a saved room.
type Holder struct{ Node, Room, Stay, Seat string }

// HeldRecords is a stay's hold. One goroutine at a time may use it.
type HeldRecords struct {
	ledger Ledger
	stay   string
	entry  Entry[Records]
}

// ClaimRecords takes a player's. Check sees the values first, and says whether a part of them
// will be lost, so that a copy is kept. Free returns nil once they may be taken.
func (l Ledger) ClaimRecords(ctx context.Context, game, player string, holder Holder, check func([]byte) (lossy bool, err error), free func(*Entry[Records]) error) (*HeldRecords, error) {
	e, err := update(ctx, l, "records/"+Slug(game)+"/"+Slug(player), func(e *Entry[Records]) (action, error) {
		lossy, err := check(e.Value.Values)
		if err != nil {
			return leave, l.Unreadable(e.Key, err)
		}
		// If another writes meanwhile, this write fails and all is read again.
		if err = free(e); err == nil && lossy {
			_, err = backup(ctx, l, e.Key, Records{Player: player, Values: e.Value.Values}, e.Value.Values)
		}
		if err != nil {
			return leave, err
		}
		e.Value.Player, e.Value.Holder = player, holder
		return put, nil
	})
	if err != nil {
		return nil, err
	}
	return &HeldRecords{l, holder.Stay, e}, nil
}

// Write stores values unless they are nil, and may let go. It returns [ErrSuperseded] if the stay holds them no more.
func (h *HeldRecords) Write(ctx context.Context, values []byte, release bool) error {
	for {
		if values != nil {
			h.entry.Value.Values = values
		}
		if release {
			h.entry.Value.Holder = Holder{}
		}
		err := h.entry.write(ctx, h.ledger)
		if !errors.Is(err, store.ErrConflict) {
			return err
		}
		e, err := read[Records](ctx, h.ledger, h.entry.Key)
		if err != nil {
			return err
		}
		if e.Value.Holder.Stay != h.stay {
			return ErrSuperseded
		}
		h.entry = e
	}
}

// Ban keeps a player out until a time in Unix milliseconds, or with zero for good.
type Ban struct {
	Player, Reason string
	Until          int64
}

func banKey(player string) string { return "bans/" + Slug(player) }

// Ban returns the one that is in force, or nil.
func (l Ledger) Ban(ctx context.Context, player string, now time.Time) (*Ban, error) {
	e, err := read[Ban](ctx, l, banKey(player))
	if !e.Exists() || e.Value.Until != 0 && e.Value.Until <= now.UnixMilli() {
		return nil, err
	}
	return &e.Value, nil
}

// SetBan replaces a player's, or with nil lifts it.
func (l Ledger) SetBan(ctx context.Context, player string, ban *Ban) error {
	_, err := update(ctx, l, banKey(player), func(e *Entry[Ban]) (action, error) {
		if ban == nil {
			return remove, nil
		}
		e.Value = *ban
		return put, nil
	})
	return err
}
