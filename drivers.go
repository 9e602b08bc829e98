//go:build !js

package tickwire

import (
	"reflect"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// These are left out of a browser's build, which would otherwise carry the whole server.
func init() {
	driver.Declarations = declarations
	driver.NewServer = func(game any, options driver.ServerOptions) (driver.Server, any, error) {
		s, err := newServer(game.(*Game), options)
		if err != nil {
			return nil, nil, err
		}
		return s, s.world, nil
	}
	driver.NewClient = func(game any, options driver.ClientOptions) (driver.Client, any, error) {
		c, err := newClient(game.(*Game), options)
		if err != nil {
			return nil, nil, err
		}
		return c.core(), c, nil
	}
	driver.Schema = func(gameOrClient any) (*schema.Schema, error) {
		if g, ok := gameOrClient.(*Game); ok {
			return &g.schema, g.Err()
		}
		c := gameOrClient.(*Client)
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.schema, nil
	}
}

func declarations(game any) (driver.Declared, error) {
	g := game.(*Game)
	if err := g.freeze(); err != nil {
		return driver.Declared{}, err
	}
	world := g.shapeOf(g.saved)
	world.Kinds = g.schema.Kinds
	for _, layout := range g.schema.Tables {
		world.Tables[layout.Name] = layout.Type.GoType()
	}
	return driver.Declared{MaxPlayers: g.config.MaxPlayers, World: world, Records: g.shapeOf(g.records), Mail: g.shapeOf(g.mail)}, nil
}

func (g *Game) shapeOf(types []storedType) *snapshot.Shape {
	shape := &snapshot.Shape{
		Columns: map[string]reflect.Type{}, Tables: map[string]reflect.Type{},
		Handle: func(t reflect.Type) (string, bool) {
			_, table, ok := recogniseHandle(t)
			return table, ok
		},
		Entity: func(h snapshot.Handle) any { return entityFrom(h) },
		HandleOf: func(value any) (snapshot.Handle, bool) {
			e, ok := value.(Entity)
			return e.handle(), ok
		},
	}
	for _, t := range types {
		shape.Columns[t.name] = t.goType
	}
	for _, step := range g.migrations {
		shape.Migrations = append(shape.Migrations, func(s *snapshot.Stored) error { return step((*Stored)(s)) })
	}
	return shape
}
