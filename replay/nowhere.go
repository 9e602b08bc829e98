package replay

import (
	"time"

	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/save"
	"github.com/tickwire/tickwire/internal/snapshot"
)

// nowhere is a replay's host. Nothing that the game does leaves it, and the answers are in the recording.
type nowhere struct{ declared driver.Declared }

func (n nowhere) Arriving(_ string, seat driver.Seat, _ bool) driver.Stay {
	seat.Admit(nil)
	return n
}

func (n nowhere) Remap(values any, entity func(snapshot.Handle) snapshot.Handle, constant func(string, uint16) uint16) {
	save.Remap(n.declared.World, values, entity, constant)
}

func (nowhere) Proof(string, bool) string          { return "" }
func (nowhere) SetProperties(map[string]string)    {}
func (nowhere) Save()                              {}
func (nowhere) Report(any)                         {}
func (nowhere) Closed()                            {}
func (nowhere) Ban(string, string, time.Duration)  {}
func (nowhere) Send(string, *snapshot.World) error { return nil }
func (nowhere) Keep(*snapshot.World)               {}
func (nowhere) Move(string, bool)                  {}
func (nowhere) Leave(error)                        {}
