package host

import (
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/proof"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/snapshot"
)

const (
	maxMail = 64 << 10
	// maxResults bounds the calls of OnResult that have not returned.
	maxResults = 1024
)

// services is a room as its core sees it. Its methods run on the tick's goroutine, and never wait.
type services struct{ *Room }

func (r services) Proof(player string, spectator bool) string {
	return proof.Sign(r.server.secret, proof.Seat{
		Player: player, Room: r.spec.ID, Node: r.server.id, Run: r.run, Build: proof.Build(r.game.Name(), r.game.Version()), Spectator: spectator,
	})
}

func (r services) SetProperties(properties map[string]string) { r.properties.Store(&properties) }

func (r services) Save() { nudge(r.wantSave) }

func (r services) Closed() { r.end(ending{how: ended}) }

func (r services) Report(result any) {
	s, info := r.server, r.Info()
	if r.game.OnResult == nil {
		return
	}
	if s.results.Add(1) > maxResults {
		s.results.Add(-1)
		s.log.Error("a result is lost, since OnResult does not keep up", "room", info.ID, "result", fmt.Sprintf("%+v", result))
		return
	}
	s.work.start(func() {
		defer s.results.Add(-1)
		if err := safely(func() error { r.game.OnResult(info, result); return nil }); err != nil {
			s.log.Error("OnResult has failed", "room", info.ID, "error", err)
		}
	})
}

func (r services) Ban(player, reason string, lasts time.Duration) {
	r.server.startBan(player, reason, lasts)
}

func (r services) Remap(values any, entity func(snapshot.Handle) snapshot.Handle, constant func(string, uint16) uint16) {
	save.Remap(r.game.World, values, entity, constant)
}

// mail is for every room of the game but the sender if To is "".
type mail struct {
	Game, From, To string
	Data           []byte
}

func (r services) Send(to string, letter *snapshot.World) error {
	data, err := save.Encode(r.game.Mail, letter)
	if err != nil {
		return err
	}
	room, listed := r.server.find(to)
	switch {
	case len(data) > maxMail:
		return fmt.Errorf("the mail takes %d bytes, and may take %d", len(data), maxMail)
	case to != "" && (!listed || room.Game != r.game.Name()):
		return fmt.Errorf("no room %.128q of this game is running", to)
	}
	return r.server.tell(room.NodeID, message{Mail: &mail{r.game.Name(), r.spec.ID, to, data}})
}

func (s *Server) deliver(m *mail) {
	rooms := []*Room{s.Room(m.To)}
	if m.To == "" {
		rooms = s.ownRooms()
	}
	for _, r := range rooms {
		if r == nil || r.game.Name() != m.Game || m.To == "" && r.spec.ID == m.From {
			continue
		}
		// Decoding runs the game's migrations, so it is for the room's own goroutine.
		if !r.loop.Post(len(m.Data), func() { r.receive(m) }) {
			s.counts.lostMail.Add(1)
			s.log.Warn("mail is lost, since its room does not keep up", "room", r.spec.ID, "from", m.From)
		}
	}
}

func (r *Room) receive(m *mail) {
	letter, _, err := save.Decode(r.game.Mail, m.Data)
	if err != nil {
		r.server.counts.lostMail.Add(1)
		r.server.log.Warn("mail cannot be read", "room", r.spec.ID, "from", m.From, "error", err)
	} else if !r.stopping.Load() {
		r.core.Deliver(m.From, letter)
	}
}
