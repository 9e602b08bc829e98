package ghost

// Mode says what a client does with a ghost, besides showing it.
type Mode uint8

const (
	// Predicted ghosts form the group, which is sent first.
	Predicted Mode = 1 << iota
	// Controlled is the ghost that the client's input drives.
	Controlled

	anyMode = Predicted | Controlled
)

const (
	// groupSlots are kept for the group, so that a small one is in a tick's first packet.
	groupSlots = 16
	// groupHeavyRecord is heavyRecord for the group, which waits for any member that is withheld.
	groupHeavyRecord = 8 * heavyRecord
)

// Group returns how many ghosts are predicted.
func (s *Sender) Group() int { return s.group }

func (s *Sender) setMode(g *ghost, mode Mode) {
	s.group += int(mode&Predicted) - int(g.mode&Predicted)
	g.mode = mode
}

// sendsOnce reports whether a record is repeated only after a loss.
func (g *ghost) sendsOnce(it *item) bool {
	if g.mode&Predicted != 0 {
		return it.record.width() > groupHeavyRecord
	}
	return it.span.age == 0 || it.record.width() > heavyRecord
}
