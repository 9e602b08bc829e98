package tickwire

import (
	"errors"
	"reflect"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/snapshot"
)

var errNoHost = errors.New("only a world that package host serves has other rooms")

// Mailbox sends one type of message between a game's rooms, on any node.
type Mailbox[T any] struct{ index int }

// Mail declares a type of message between rooms, and what receives it, between two
// ticks. Its fields are encoded as [Saved] ones are, in at most 64 KiB.
//
// Mail from one room to another arrives in order and at most once. It is lost if that
// room is not running or falls behind, or the cluster is cut; so do not trade by it.
func Mail[T any](g *Game, receive func(t *Tick, from string, mail T)) *Mailbox[T] {
	m := new(Mailbox[T])
	if hasServer {
		g.declare(func() error {
			m.index = len(g.mail)
			g.onMail = append(g.onMail, func(t *Tick, from string, mail any) { receive(t, from, *mail.(*T)) })
			return errors.Join(addStored(&g.mail, reflect.TypeFor[T](), nil), checkHook(receive))
		})
	}
	return m
}

// Send posts mail to the room with an id. It does not wait.
func (m *Mailbox[T]) Send(w *World, room string, mail T) error {
	if room == "" {
		return errors.New("mail needs the id of a room")
	}
	return w.post(room, m.index, &mail)
}

// Broadcast posts mail to every other room of the game.
func (m *Mailbox[T]) Broadcast(w *World, mail T) error { return w.post("", m.index, &mail) }

func (w *World) post(room string, index int, mail any) error {
	if !w.IsServer() || w.server.options.Host == nil {
		return errNoHost
	}
	return w.server.options.Host.Send(room, &snapshot.World{Columns: []snapshot.Column{w.game.mail[index].loose(mail)}})
}

func (s *server) Deliver(from string, mail *snapshot.World) {
	if s.closed == nil {
		s.taping.carry(driver.Happening{What: driver.Mailed, Text: from}, mail)
		eachLoose(s.game.mail, mail, func(index int, value any) { s.game.onMail[index](&s.tick, from, value) })
	}
}
