package scene

import (
	"errors"

	"github.com/tickwire/tickwire"
)

// Use does nothing in a browser.
func Use(*tickwire.Game, string, []byte) {}

// OmitKinds does nothing in a browser.
func OmitKinds(*tickwire.Game, ...string) {}

// OmitFields does nothing in a browser.
func OmitFields(*tickwire.Game, ...string) {}

// Replace fails in a browser.
func Replace(*tickwire.Game, string, []byte) error { return errors.ErrUnsupported }

// Load fails in a browser.
func Load(*tickwire.World, string, []byte) error { return errors.ErrUnsupported }

// Write fails in a browser.
func Write(*tickwire.World) ([]byte, error) { return nil, errors.ErrUnsupported }
