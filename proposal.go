package tickwire

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/tickwire/tickwire/internal/bits"
	"github.com/tickwire/tickwire/internal/schema"
)

// AllowProposals lets clients that pass a rule change the component through
// Propose. That opens each field that they can see, but for those tagged once or
// from=owner, so keep the rest in another component or guard it with Validate.
func (s *Store[T]) AllowProposals(rule Rule) { s.base.allowProposals(rule) }

//go:noinline
func (s *store) allowProposals(rule Rule) {
	s.game.declare(func() error {
		if s.layout == nil {
			return errors.New("AllowProposals is called for a local component; declare it with Component")
		}
		if s.proposers = rule; s.layout.MaxBytes(schema.AnyPart) > MaxMessage {
			return fmt.Errorf("%s is too large for proposals; lower the max of its collections", s.layout.Name)
		}
		return nil
	})
}

// Propose asks the server to change an entity's component. It calls change on
// a copy and sends the fields that then differ, so two players who change
// different fields both succeed. Nothing changes here until the server agrees.
//
// Unless it returns an error, a later Poll calls done, if that is not nil: with
// nil once the result is in the world, or as [Requests.Send] does.
func (s *Store[T]) Propose(c *Client, e Entity, change func(value *T), done func(err error)) error {
	return s.base.propose(c, e, func(value unsafe.Pointer) { change((*T)(value)) }, done)
}

func (s *store) propose(c *Client, e Entity, change func(unsafe.Pointer), done func(err error)) error {
	before, after := s.snapshot(c.world, e), s.snapshot(c.world, e)
	if s.proposers == nil {
		return errors.New("the component takes no proposals; declare a rule for it with AllowProposals")
	}
	if before == nil {
		return fmt.Errorf("entity %v has no %s here", e, s.layout.Name)
	}
	change(after)
	return c.propose(int(s.wire), e, before, after, done)
}

// snapshot is Get into a new value, and returns nil if there is none.
func (s *store) snapshot(w *World, e Entity) (copied unsafe.Pointer) {
	if value := s.get(w, e); value != nil {
		copied = s.alloc(1)
		s.copy(copied, value)
	}
	return copied
}

func (c *Client) propose(component int, e Entity, before, after unsafe.Pointer, done func(err error)) error {
	layout := c.game.schema.Components[component]
	return c.ask(messageProposal, component, layout.Name, e, func(w *bits.Writer) {
		c.packer.WriteChanges(w, layout, before, after)
	}, func(_ *bits.Reader, err error) {
		if refusal, refused := errors.AsType[*Refusal](err); done != nil {
			done(err)
		} else if refused {
			c.refused(refusal)
		}
	})
}

func (c *column) acceptProposal(from *connection, target Entity, r *bits.Reader) error {
	w, p := from.server.world, from.player
	if err := (&gate{rule: c.store.proposers}).pass(from, target); err != nil {
		return err
	}
	index := w.find(target)
	after := c.store.snapshot(w, target)
	if after == nil || p.findOverride(index, c.store.wire) >= 0 {
		return errors.New("it has no such component to change")
	}
	view := w.viewFor(index, p)
	open := func(part *schema.Part) bool { return view.Sees(part.Audience) && !part.Once && !part.FromOwner }
	if err := from.checked(func(guard *schema.Guard) error {
		return c.store.layout.ReadChanges(r, open, after, guard)
	}); err != nil {
		return err
	}
	return c.change(p, target, after)
}
