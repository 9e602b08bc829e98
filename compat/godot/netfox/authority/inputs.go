package authority

import (
	"fmt"
	"reflect"

	"github.com/tickwire/tickwire/compat/godot"
	"github.com/tickwire/tickwire/compat/godot/variant"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
)

const (
	// The ring holds inputs from history ticks ago, which only count as late, to well beyond the longest lead.
	ringTicks = 256
	history   = 64
	// maxOffers bounds the input nodes that one peer is given ids for. The rest go by path.
	maxOffers = 256
)

// inputs holds a peer's input until its tick.
type inputs struct {
	*mapping
	link link
	node *shown // the one that the peer drives, or nil
	ring [ringTicks]struct {
		tick  int64
		value reflect.Value
	}
	// offered has the ids that the peer has been given, which must never change.
	offered   map[string]uint64
	nextOffer int64
}

// control tells the peer which node's input is its own.
func (in *inputs) control(node *shown) {
	if node == in.node {
		return
	}
	if in.node != nil {
		in.link.own(in.node.relative(), false)
	}
	path := ""
	if in.node, in.nextOffer = node, 0; node != nil {
		path = node.path
		in.link.own(node.relative(), true)
	}
	in.link.call("control", path)
}

// take returns a tick's input, if that has come.
func (in *inputs) take(tick int64) (reflect.Value, bool) {
	slot := &in.ring[uint64(tick)%ringTicks]
	return slot.value, slot.tick == tick && slot.value.IsValid()
}

// hear keeps the first value for each tick of a bundle. Frames of other nodes are ignored: for a round trip after a
// change of control, an honest peer sends those too.
func (in *inputs) hear(payload []byte, due int64, arrived func(tick int64)) error {
	bundle, err := in.format.Bundle(payload)
	if err != nil || in.node == nil {
		return err
	}
	for _, snapshot := range bundle {
		tick := due + int64(int32(snapshot.Tick-uint32(due)))
		slot := &in.ring[uint64(tick)%ringTicks]
		for _, frame := range snapshot.Frames {
			if !in.names(frame.Ref, due) || slot.tick == tick || tick <= due-history || tick > due-history+ringTicks {
				continue
			}
			value, err := in.decode(frame.Values)
			if err != nil {
				return fmt.Errorf("the input of %s: %w; does its list in Godot match the server's?", in.node.path, err)
			}
			slot.tick, slot.value = tick, value
			arrived(tick)
		}
	}
	return nil
}

// names reports whether a ref is to the peer's own node, and answers a path with an id, as netfox does.
func (in *inputs) names(ref foxwire.Ref, now int64) bool {
	path := in.node.path
	if ref.ID != 0 {
		return ref.ID == in.offered[path]
	}
	if ref.Path == path && !in.format.NoIdentities && now >= in.nextOffer {
		if in.offered[path] == 0 && len(in.offered) < maxOffers {
			in.offered[path] = uint64(len(in.offered) + 1)
		}
		if in.nextOffer = now + history; in.offered[path] != 0 {
			in.link.command(in.ids.Identities, foxwire.AppendIdentity(nil, foxwire.Ref{ID: in.offered[path], Path: path}), godot.Reliable)
		}
	}
	return ref.Path == path
}

// decode leaves zero the properties that a frame stops short of.
func (in *inputs) decode(values []byte) (reflect.Value, error) {
	input := reflect.New(in.controls.goType).Elem()
	for _, p := range in.node.inputs {
		if len(values) == 0 {
			break
		}
		value, n, err := p.schema.Decode(values)
		if err == nil && p.index != nil {
			err = variant.Convert(value, input.FieldByIndex(p.index).Addr().Interface())
		}
		if values = values[n:]; err != nil {
			return input, fmt.Errorf("%s: %w", p.name, err)
		}
	}
	if len(values) > 0 {
		return input, fmt.Errorf("%d bytes follow the last property", len(values))
	}
	return input, nil
}
