//go:build !js

package tickwire

import (
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

// These are left out of a browser's build, which would otherwise carry the whole server.
func init() {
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
