package rtype

import (
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
)

const (
	noSide = 2
	// crowd is the most bodies among which an endless match brings more mobs.
	crowd = 256
)

// cue brings in a mob or the pod when a stage's clock shows its time.
type cue struct {
	time uint32
	kind Kind
	y    float32
	side uint8
}

var stages = [...][]cue{
	slices.Concat([]cue{{5, Pod, 240, noSide}}, waves(func(t uint32) []cue {
		return slices.Concat(wedge(PataPata, t+10, 7), wedge(Bug, t+60, 5), wedge(PataPata, t+100, 7))
	}, 0, 300, 600, 900, 1200), []cue{{1500, Boss, 200, noSide}}),

	append(waves(func(t uint32) []cue {
		return append(wedge(Bink, t+10, 1), wedge(Scant, t+40, 7)...)
	}, 0, 100, 400, 500), cue{700, Boss, 200, noSide}),

	slices.Concat(
		wedge(Cancer, 10, 7), row(60), wedge(Cancer, 110, 7), row(130),
		wedge(Cancer, 410, 7), row(460), wedge(Cancer, 510, 7), row(560), []cue{{700, Boss, 200, noSide}}),
}

func waves(wave func(time uint32) []cue, times ...uint32) (cues []cue) {
	for _, time := range times {
		cues = append(cues, wave(time)...)
	}
	return cues
}

// wedge is a leader, and then pairs ever further above and below.
func wedge(kind Kind, time uint32, count int) (cues []cue) {
	for i := range count {
		rank := (i + 1) / 2
		cues = append(cues, cue{time + uint32(10*rank), kind, float32(240 + 50*rank*(1-i%2*2)), noSide})
	}
	return cues
}

func row(time uint32) (cues []cue) {
	for i := range uint32(6) {
		cues = append(cues, cue{time + 5*i, Blaster, 250, uint8(1 - i%2)})
	}
	return cues
}

func (f *field) endless() bool { return f.Mode == Endless && !f.Original }

// haste multiplies the mobs' rate of fire and their bullets' speed. An endless match gets harder
// in these alone, since the original client has its own idea of everything else.
func (f *field) haste() float32 { return 1 + float32(min(f.Lap, 12))/4 }

// direct brings in what is due, and looks for the end of the stage or the match.
func (f *field) direct() {
	if f.decided() {
		f.Clock++
		return
	}
	for _, c := range stages[f.Stage-1] {
		if c.time == f.Clock && f.Mode != PvP {
			f.bringIn(c)
		}
	}
	f.Clock++
	f.judge()
}

func (f *field) bringIn(c cue) {
	if f.endless() && c.kind != Boss &&
		(len(f.things) > crowd || c.kind == Pod && f.first(func(th *thing) bool { return th.Kind == Pod }) != nil) {
		return
	}
	b := Body{Kind: c.kind, Team: Enemy, Pos: geom.V2(entry, c.y)}
	if c.kind == Pod {
		b.Team = Neutral
	}
	switch th := f.create(b, c.side, tickwire.Entity{}); c.kind {
	case Bug, Blaster:
		th.Armed = true
	case Boss:
		f.BossID, th.Shield, th.Entrance = th.ID, entranceTime, entranceTime
		th.Timers[beamGun] = bossGuns[beamGun].first
		th.useGun(beamGun)
	}
}

func (f *field) judge() {
	ships := f.ships()
	flies := func(team Team) bool {
		return slices.ContainsFunc(ships, func(th *thing) bool { return th.Team == team })
	}
	switch {
	case f.Mode == PvP && !flies(Ally):
		f.end(RightWon)
	case f.Mode == PvP && !flies(Enemy):
		f.end(LeftWon)
	case len(ships) == 0:
		f.end(Lost)
	case f.BossID != 0 && f.find(f.BossID) == nil:
		f.Clock, f.BossID = 0, 0
		switch {
		case int(f.Stage) < len(stages):
			f.Stage++
		case f.endless():
			f.Stage, f.Lap = 1, f.Lap+1
		default:
			f.end(Won)
		}
	}
}

func (f *field) end(outcome Outcome) {
	f.Phase, f.Outcome, f.Final = Over, outcome, f.Score
	if outcome == Won && !f.Original {
		for th := range f.living {
			th.gone = th.Team == Enemy && th.Kind != wall
		}
	}
}
