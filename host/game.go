package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/save"
)

// mainPatience outlasts the lease of a node that was killed just before this one started.
const mainPatience = 20 * time.Second

// hosted is a game of the server's.
type hosted struct {
	*tickwire.Game
	Hosting
	driver.Declared
	saves     bool
	unsavable error
	// triedAt is when the janitor last tried to open its main room.
	triedAt time.Time
}

// Add hosts another game on the same addresses, and returns once its main room is open.
func (s *Server) Add(game *tickwire.Game, hosting Hosting) error {
	g, err := s.prepare(game, hosting)
	if err != nil {
		return err
	}
	s.mu.Lock()
	if slices.ContainsFunc(s.games, func(other *hosted) bool { return other.Name() == g.Name() }) {
		s.mu.Unlock()
		return fmt.Errorf("the server already has a game named %q", g.Name())
	}
	s.games = append(slices.Clip(s.games), g)
	s.announce()
	s.mu.Unlock()
	for deadline := time.Now().Add(mainPatience); ; time.Sleep(janitorGap) {
		if err = s.openMain(s.life, g); !errors.Is(err, errUnsure) || time.Now().After(deadline) {
			break
		}
	}
	if err != nil && len(s.hosting()) > 1 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.games = slices.DeleteFunc(slices.Clone(s.games), func(other *hosted) bool { return other == g })
		s.announce()
	}
	return err
}

func (s *Server) prepare(game *tickwire.Game, hosting Hosting) (g *hosted, err error) {
	if game == nil {
		return nil, errors.New("a server needs a game, and this one is nil")
	}
	g = &hosted{Game: game, Hosting: hosting, saves: s.saves}
	if g.Declared, err = driver.Declarations(game); err != nil {
		return nil, err
	}
	g.unsavable, g.Main.ID = save.Check(g.World), game.Name()
	err = errors.Join(save.Check(g.Records), save.Check(g.Mail))
	if hosting.Main.ID != "" || hosting.Main.Idle != 0 || g.Created != nil && g.Created.ID != "" {
		return nil, errors.New("Hosting's rooms take no ID, and its main room no Idle; use Server.Open for such a room")
	}
	if g.Created != nil && err == nil {
		g.Created = new(*g.Created)
		_, err = g.describe(*g.Created)
	}
	return g, err
}

// openMain sees to it that a game's main room is open on some node.
func (s *Server) openMain(ctx context.Context, g *hosted) error {
	if _, listed := s.find(g.Name()); g.NoMain || listed {
		return nil
	}
	room, err := g.describe(g.Main)
	if err == nil {
		_, err = s.open(ctx, g, room, g.Main.OnTick)
	}
	if _, held := errors.AsType[*ledger.HeldError](err); held {
		return nil
	}
	return err
}

func (s *Server) hosting() []*hosted {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.games
}

// game returns the one with a name, or with none the first, or nil.
func (s *Server) game(name string) *hosted {
	for _, g := range s.hosting() {
		if name == "" || g.Name() == name {
			return g
		}
	}
	return nil
}
