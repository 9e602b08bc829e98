//go:build !js

package rules

import (
	"flag"
	"fmt"
	"strconv"
	"time"
)

// Flags returns the settings as a server's flags, which its configuration file can also set.
func (s *Settings) Flags() *flag.FlagSet {
	flags := flag.NewFlagSet("strike", flag.ContinueOnError)
	flags.Var(whole(&s.Wins, 1, 100), "wins", "the `rounds` that win a match")
	flags.Var(whole(&s.StartMoney, 0, maxMoney), "start-money", "what each player starts with, in `dollars`")
	flags.Var(length(&s.WarmUp), "warm-up", "the `time` from when both sides have a player until the match starts")
	flags.Var(length(&s.Freeze), "freeze-time", "the `time` for buying, before each round")
	flags.Var(length(&s.Round), "round-time", "the `time` that the terrorists have to plant the bomb")
	flags.Var(length(&s.RoundEnd), "round-end", "the `time` between rounds")
	flags.Var(length(&s.MatchEnd), "match-end", "the `time` between matches")
	return flags
}

// bounded is a flag that says what it takes.
type bounded[T int | time.Duration] struct {
	value       *T
	least, most T
	sort        string
	parse       func(string) (T, error)
}

func whole(value *int, least, most int) flag.Value {
	return bounded[int]{value, least, most, "a whole number", strconv.Atoi}
}

func length(value *time.Duration) flag.Value {
	return bounded[time.Duration]{value, time.Second, time.Hour, "a time with its unit,", time.ParseDuration}
}

func (b bounded[T]) String() string {
	if b.value == nil {
		return ""
	}
	return fmt.Sprint(*b.value)
}

func (b bounded[T]) Set(text string) error {
	value, err := b.parse(text)
	if err != nil || value < b.least || value > b.most {
		return fmt.Errorf("want %s from %v to %v", b.sort, b.least, b.most)
	}
	*b.value = value
	return nil
}
