package host

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// mainPatience outlasts the lease of a node that was killed just before this one started.
const mainPatience = 20 * time.Second

// hosted is a game of the server's.
type hosted struct {
	*tickwire.Game
	Hosting
	driver.Declared
	// standing has the main room and the places.
	standing  []RoomOptions
	saves     bool
	unsavable error
	// triedAt is when the janitor last tried to open one of those.
	triedAt time.Time
}

// Add hosts another game on the same addresses, and returns once its main room and places are open.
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
	deadline := time.Now().Add(mainPatience)
	for i := 0; err == nil && i < len(g.standing); i++ {
		err = s.openStanding(s.life, g, g.standing[i], true)
		for errors.Is(err, errUnsure) && time.Now().Before(deadline) && pause(s.life, janitorGap) {
			err = s.openStanding(s.life, g, g.standing[i], true)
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
	if hosting.Main.ID != "" || hosting.Main.Idle != 0 || g.Created != nil && g.Created.ID != "" {
		return nil, errors.New("the rooms Main and Created take no ID, and Main no Idle; list such a room in Places")
	}
	if hosting.Fill < 0 || hosting.Fill > 0 && hosting.Bot == nil {
		return nil, errors.New("the Hosting's Fill must not be negative, and needs a Bot")
	}
	if g.unsavable, g.Main.ID = save.Check(g.World), game.Name(); !g.NoMain {
		g.standing = append(g.standing, g.Main)
	}
	if g.standing = append(g.standing, g.Places...); slices.ContainsFunc(g.Places, func(o RoomOptions) bool { return o.ID == "" }) {
		return nil, errors.New("each of Hosting's Places needs an ID")
	}
	if err = errors.Join(checkPortable(g.Records), checkPortable(g.Mail)); g.Created != nil && err == nil {
		g.Created = new(*g.Created)
		_, err = g.describe(*g.Created)
	}
	return g, err
}

// checkPortable is for types that go from room to room with no world around them.
func checkPortable(shape *snapshot.Shape) (err error) {
	seen := map[reflect.Type]bool{}
	var walk func(t reflect.Type, path string)
	walk = func(t reflect.Type, path string) {
		switch _, isHandle := shape.Handle(t); {
		case isHandle:
			err = errors.Join(err, fmt.Errorf("%s is an entity or a constant, which would mean another in another room; keep its name or its values", path))
		case seen[t]:
		case t.Kind() == reflect.Struct:
			seen[t] = true
			for f := range t.Fields() {
				if (f.IsExported() || f.Anonymous) && f.Tag.Get("save") != "-" {
					walk(f.Type, path+"."+f.Name)
				}
			}
		case t.Kind() == reflect.Map:
			seen[t] = true
			walk(t.Key(), path)
			walk(t.Elem(), path)
		case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
			seen[t] = true
			walk(t.Elem(), path)
		}
	}
	for name, t := range shape.Columns {
		walk(t, name)
	}
	return errors.Join(err, save.Check(shape))
}

// openStanding sees to it that such a room is open on some node.
func (s *Server) openStanding(ctx context.Context, g *hosted, options RoomOptions, deliberate bool) error {
	if _, listed := s.find(options.ID); listed {
		return nil
	}
	room, err := g.describe(options)
	if err == nil {
		_, err = s.open(ctx, g, opening{room, deliberate, options.onTick})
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
