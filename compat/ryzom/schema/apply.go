package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
)

// A Change is a leaf that took a different value.
type Change struct {
	Path     string
	Old, New int64
}

// Apply takes in one of the database's five messages and returns what it changed. Any other message
// changes nothing and is no error. A leaf keeps its value if that came with a later tick, since
// messages can arrive out of order.
//
// A broken message changes nothing at all, and its error wraps a [*bitstream.Error].
func (v *Values) Apply(m Message) ([]Change, error) {
	if !ryzomschema.IsCarrier(m.Name) {
		return nil, nil
	}
	r := m.Body()
	tick, bank := ryzomschema.ReadPrefix(r, nil, m.Name)
	if m.Name == ryzomschema.ResetBank && r.Err() == nil {
		return v.applyReset(&v.banks[bank], tick), nil
	}
	changes, err := v.ApplyDelta(r, Bank(bank), tick)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Name, err)
	}
	return changes, nil
}

// ApplyDelta is [Values.Apply] for a bare delta. It leaves r at whatever follows.
func (v *Values) ApplyDelta(r *bitstream.Reader, bank Bank, tick uint32) ([]Change, error) {
	if err := bank.check(); err != nil {
		return nil, err
	}
	entries := v.tree.ReadDelta(r, nil, int(bank))
	b := &v.banks[bank]
	if err := r.Err(); err != nil || tick < b.resetTick {
		return nil, err
	}
	var changes []Change
	for _, e := range entries {
		stored := b.leaves[e.Leaf]
		if tick < stored.tick {
			continue
		}
		if stored.value != e.Value {
			changes = append(changes, Change{v.tree.Path(e.Leaf), stored.value, e.Value})
		}
		// An equal value takes the tick too, or an older one in between could still replace it.
		stored.value, stored.tick = e.Value, tick
		b.leaves[e.Leaf] = stored
	}
	return changes, nil
}

func (v *Values) applyReset(b *bankValues, tick uint32) (changes []Change) {
	if tick < b.resetTick {
		return nil
	}
	b.resetTick = tick
	for _, id := range slices.Sorted(maps.Keys(b.leaves)) {
		if stored := b.leaves[id]; stored.tick <= tick {
			delete(b.leaves, id)
			if stored.value != 0 {
				changes = append(changes, Change{Path: v.tree.Path(id), Old: stored.value})
			}
		}
	}
	b.unsent = slices.DeleteFunc(b.unsent, func(id int) bool { return !b.leaves[id].unsent })
	return changes
}
