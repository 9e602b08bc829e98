package dungeon

import "github.com/tickwire/tickwire"

// A browser only joins games, so it needs no level, and must not have the riddles' answers.
var riddles []riddle

func (*Game) defaults(string) []tickwire.Trait { return nil }
func (*Game) declareLevel()                    {}
