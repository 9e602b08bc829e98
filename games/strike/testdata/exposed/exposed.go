// Package exposed opens strike's rules to the Chromium test, which lives outside games/strike.
package exposed

import "github.com/tickwire/tickwire/games/strike/internal/rules"

// The state that the test sets up and watches.
type (
	Match = rules.Match
	Body  = rules.Body
	Seat  = rules.Seat
)

// The functions that it calls.
var (
	New = rules.New
	Aim = rules.Aim
)
