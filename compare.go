//go:build !js

package tickwire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

func init() {
	driver.Compare = func(core driver.Server, client any) error {
		return core.(*server).compare(client.(*Client))
	}
}

// normalizer is any replicated column.
type normalizer interface {
	normalize(form schema.Form) schema.Form
}

var errNotJoined = errors.New("it has not joined")

// compare describes the first way in which a client's world differs from what
// it should hold.
func (s *server) compare(c *Client) error {
	p := s.world.Player(c.PlayerID())
	if p == nil || !p.conn.playing() || !c.replicator.hasGlobals {
		return errNotJoined
	}
	members := p.conn.sender.Members()
	for _, index := range members {
		e := s.world.ids[index]
		theirs := c.world.lookup(e)
		if theirs == 0 && index != 0 {
			return fmt.Errorf("it lacks entity %v", e)
		}
		if err := s.compareEntity(index, p, c.world, theirs); err != nil {
			return fmt.Errorf("entity %v: %w", e, err)
		}
	}
	if len(c.world.indexOf) != len(members)-1 {
		for e := range c.world.Entities() {
			if index := s.world.find(e); c.world.records[c.world.lookup(e)].slot != 0 && (index == 0 || !slices.Contains(members, index)) {
				return fmt.Errorf("it still has entity %v", e)
			}
		}
	}
	return nil
}

func (s *server) compareEntity(index int32, p *Player, client *World, theirs int32) error {
	ours, e, view := s.world, s.world.ids[index], s.world.viewFor(index, p)
	if ours.Parent(e) != client.handle(client.records[theirs].parent) || ours.records[index].kind != client.records[theirs].kind || index != 0 && view != client.records[theirs].view {
		return errors.New("its parent, kind, owner or team differs")
	}
	for i, layout := range ours.schema.Components {
		row, theirRow := ours.wire[i].row(index), client.wire[i].served(client, theirs)
		if at := p.findOverride(index, int32(i)); at >= 0 {
			row = p.overrides[index][at].Row
		}
		if row < 0 != (theirRow < 0) {
			return fmt.Errorf("only one side has its %s", layout.Name)
		}
		if row < 0 {
			continue
		}
		want := ours.wire[i].form(row)
		for j, t := range s.store.Tables[i] {
			if t.Part.Once || t.Part == layout.Revision || !view.Sees(t.Part.Audience) {
				want[j] = t.Form(row, view)
			}
		}
		if want, got := client.wire[i].(normalizer).normalize(want), client.wire[i].form(theirRow); !reflect.DeepEqual(want, got) {
			d := ours.decoder()
			return errors.New(printable(fmt.Sprintf("its %s is %v, and should be %v", layout.Name, d.Fields(layout, got), d.Fields(layout, want))))
		}
	}
	return nil
}

// normalize passes a form through the Go type, as a client's values have been.
func (c *column) normalize(form schema.Form) schema.Form {
	value := c.alloc(1)
	if c.store.layout.Unpack(value, form) != nil {
		return nil
	}
	return new(schema.Packer).Form(c.store.layout, value)
}

func (c *genericColumn) normalize(form schema.Form) schema.Form { return form }
