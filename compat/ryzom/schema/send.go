package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
)

// Init returns the message that gives a new client every leaf of a bank that is not 0:
// DB_INIT:PLR, or DB_GROUP:INIT_BANK. The next update is not affected, so many clients can share
// one Values. It fails if that takes more than the 65,535 changes that a delta holds.
func (v *Values) Init(s *Messages, bank Bank, tick uint32) ([]byte, error) {
	w, err := startMessage(s, bank, tick, ryzomschema.InitPlayer, ryzomschema.InitBank)
	if err != nil {
		return nil, err
	}
	var ids []int
	for id, stored := range v.banks[bank].leaves {
		if stored.value != 0 && !v.tree.Leaf(id).ClientOnly {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	changes := v.group(bank, ids)
	if len(changes) > ryzomschema.MaxChanges {
		return nil, fmt.Errorf("the bank %v needs %d changes, and a message holds %d", bank, len(changes), ryzomschema.MaxChanges)
	}
	v.tree.WriteDelta(w, changes)
	return endMessage(w, bank, tick), nil
}

// Update returns the message that carries what was set in a bank since the last one, or nil if
// nothing was: DB_UPD_PLR, or DB_GROUP:UPDATE_BANK. Changes beyond 65,535 wait for the next call.
//
// Messages may overtake each other, and a client orders them by tick alone. So after a Set, give
// the bank's next message a later tick than its last.
func (v *Values) Update(s *Messages, bank Bank, tick uint32) ([]byte, error) {
	if bank <= Outpost && len(v.banks[bank].unsent) == 0 {
		return nil, nil
	}
	w, err := startMessage(s, bank, tick, ryzomschema.UpdatePlayer, ryzomschema.UpdateBank)
	if err != nil {
		return nil, err
	}
	v.writeUnsent(w, bank)
	return endMessage(w, bank, tick), nil
}

// Reset sets every leaf of a bank to 0, and returns the DB_GROUP:RESET_BANK that does so in a client.
func (v *Values) Reset(s *Messages, bank Bank, tick uint32) ([]byte, error) {
	w, err := startMessage(s, bank, tick, ryzomschema.ResetBank, ryzomschema.ResetBank)
	if err != nil {
		return nil, err
	}
	clear(v.banks[bank].leaves)
	v.banks[bank].unsent = nil
	return w.Bytes(), nil
}

// WriteDelta writes only the delta that [Values.Update] would send, even an empty one, for a
// message that the caller puts together.
func (v *Values) WriteDelta(w *bitstream.Writer, bank Bank) error {
	err := bank.check()
	if err == nil {
		v.writeUnsent(w, bank)
	}
	return err
}

func (v *Values) writeUnsent(w *bitstream.Writer, bank Bank) {
	b := &v.banks[bank]
	changes := v.group(bank, b.unsent)
	changes = changes[:min(len(changes), ryzomschema.MaxChanges)]
	v.tree.WriteDelta(w, changes)
	for _, entries := range changes {
		for _, e := range entries {
			b.leaves[e.Leaf] = leafValue{value: e.Value, tick: b.leaves[e.Leaf].tick}
		}
	}
	b.unsent = slices.DeleteFunc(b.unsent, func(id int) bool { return !b.leaves[id].unsent })
}

// group makes one change of each atom's leaves, and otherwise keeps the order.
func (v *Values) group(bank Bank, ids []int) (changes [][]ryzomschema.Entry) {
	places := map[int]int{}
	for _, id := range ids {
		unit := v.tree.Leaf(id).Unit
		i, ok := places[unit]
		if !ok {
			i, changes = len(changes), append(changes, nil)
			places[unit] = i
		}
		changes[i] = append(changes[i], ryzomschema.Entry{Leaf: id, Value: v.banks[bank].leaves[id].value})
	}
	for _, entries := range changes {
		slices.SortFunc(entries, func(a, b ryzomschema.Entry) int { return cmp.Compare(a.Leaf, b.Leaf) })
	}
	return changes
}

func startMessage(s *Messages, bank Bank, tick uint32, forPlayer, forOthers string) (*bitstream.Writer, error) {
	if err := bank.check(); err != nil {
		return nil, err
	}
	name := forOthers
	if bank == Player {
		name = forPlayer
	}
	w := new(bitstream.Writer)
	w.Reset(make([]byte, 0, 64))
	if err := s.WriteHeader(w, name); err != nil {
		return nil, err
	}
	ryzomschema.WritePrefix(w, name, tick, int(bank))
	return w, nil
}

// endMessage adds the guild inventory update, here empty, that a stock client reads after a guild's delta.
func endMessage(w *bitstream.Writer, bank Bank, tick uint32) []byte {
	if bank == Guild {
		w.U32(tick)
		w.Bool(false)
	}
	return w.Bytes()
}
