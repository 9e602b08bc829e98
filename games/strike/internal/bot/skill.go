package bot

import (
	"errors"
	"slices"
)

// Skill is how well bots fight. It is a [flag.Value], and its zero is Normal.
type Skill int8

// The skills.
const (
	Easy Skill = iota - 1
	Normal
	Hard
)

var skillNames = []string{"easy", "normal", "hard"}

// index takes what is out of range for the nearest skill.
func (s Skill) index() int { return int(min(max(s, Easy), Hard) - Easy) }

// String returns the name that Set takes.
func (s Skill) String() string { return skillNames[s.index()] }

// Set takes easy, normal or hard.
func (s *Skill) Set(name string) error {
	at := slices.Index(skillNames, name)
	if at < 0 {
		return errors.New("want easy, normal or hard")
	}
	*s = Easy + Skill(at)
	return nil
}

// talent is a skill's numbers, in seconds and radians.
type talent struct {
	// reaction is the mean time from seeing an enemy to turning on them.
	reaction float64
	// turn is the most that the aim moves in a second, and grip how quickly it closes on its mark.
	turn, grip float32
	// shake is the deviation of the aim in a fight, and control the share of recoil that is pulled down.
	shake, control float32
	// click is the mean time between a pistol's shots.
	click float64
}

var talents = [...]talent{
	{reaction: 0.65, turn: 4, grip: 6, shake: 0.085, control: 0.3, click: 0.42},
	{reaction: 0.38, turn: 7, grip: 10, shake: 0.05, control: 0.6, click: 0.28},
	{reaction: 0.22, turn: 12, grip: 18, shake: 0.022, control: 0.85, click: 0.19},
}
