package rules

import "time"

// Settings are what a server may change of a match.
type Settings struct {
	// WarmUp runs from when both sides have a player.
	WarmUp, Freeze, Round, RoundEnd, MatchEnd time.Duration
	// Wins ends a match, as does a draw at one fewer each.
	Wins int
	// StartMoney is kept from 0 to the cap of 16,000.
	StartMoney int
}

var defaultSettings = Settings{
	WarmUp: 5 * time.Second, Freeze: 5 * time.Second, Round: 115 * time.Second, RoundEnd: 5 * time.Second, MatchEnd: 12 * time.Second,
	Wins: 13, StartMoney: 800,
}

func ticks(d time.Duration) int64 { return int64(d * second / time.Second) }

func (s *Settings) startMoney() uint16 { return uint16(min(max(s.StartMoney, 0), maxMoney)) }
