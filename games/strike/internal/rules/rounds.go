package rules

import "github.com/tickwire/tickwire"

// warmUpRespawn is how long the dead stay so before the match.
const warmUpRespawn = 2 * second

// Result is what a room reports at the end of a match.
type Result struct {
	// Winner is none for a draw. Wins has the terrorists' first.
	Winner Side
	Wins   [2]uint8
}

func (g *Game) runMatch(t *tickwire.Tick, all []fighter) {
	m := g.Match.Edit(t.World)
	terrorists, _ := count(all, Terrorists)
	contested := terrorists > 0 && terrorists < len(all)
	switch due := t.Number >= m.Ends; {
	case len(all) == 0 && m.Phase != WarmUp:
		g.resetMatch(t.World, all, m)
	case m.Phase == WarmUp:
		g.warmUp(t, all, m, contested)
	case m.Phase == Active:
		g.playRound(t, all, m)
	case !due:
	case m.Phase == Freeze:
		m.Phase, m.Ends = Active, t.Number+ticks(g.Settings.Round)
	case m.Phase == RoundEnd && g.isDecided(m):
		g.endMatch(t, m)
	case m.Phase == RoundEnd && contested:
		g.startRound(t, all, m)
	default:
		g.resetMatch(t.World, all, m)
	}
}

func (g *Game) warmUp(t *tickwire.Tick, all []fighter, m *Match, contested bool) {
	g.evenSides(t.World, all)
	for _, f := range all {
		if f.body.Dead && t.Number >= f.career.Died+warmUpRespawn {
			g.respawn(t.World, f)
		}
	}
	switch {
	case !contested:
		m.Ends = 0
	case m.Ends == 0:
		m.Ends = t.Number + ticks(g.Settings.WarmUp)
	case t.Number >= m.Ends:
		g.resetMatch(t.World, all, m)
		g.startRound(t, all, m)
	}
}

func (g *Game) resetMatch(w *tickwire.World, all []fighter, m *Match) {
	*m = Match{}
	for _, f := range all {
		f.seat.Kills, f.seat.Deaths, f.seat.Money, f.career.Losses = 0, 0, g.Settings.startMoney(), 0
		f.body.Dead = true // so that they lose their gear
	}
	g.resetArena(w, all)
}

func (g *Game) resetArena(w *tickwire.World, all []fighter) {
	for e := range w.Entities() {
		if g.Grenades.Has(w, e) || g.Clouds.Has(w, e) || g.Bombs.Has(w, e) {
			w.Despawn(e)
		}
	}
	for _, f := range all {
		f.body.Pos.X, f.body.Pos.Z = 0, 0 // off the spawns
	}
	for _, f := range all {
		g.respawn(w, f)
	}
}

func (g *Game) startRound(t *tickwire.Tick, all []fighter, m *Match) {
	*m = Match{Phase: Freeze, Ends: t.Number + ticks(g.Settings.Freeze), Round: m.Round + 1, Wins: m.Wins}
	g.resetArena(t.World, all)
	handOutBomb(all, m.Round)
}

// playRound looks at the state and not at events, so a player who leaves counts as one who dies.
func (g *Game) playRound(t *tickwire.Tick, all []fighter, m *Match) {
	defused := m.Planted && g.defuse(t, all)
	if !m.Planted {
		g.pickUpBomb(t.World, all)
		g.plant(t, all, m)
	}
	_, attackers := count(all, Terrorists)
	_, defenders := count(all, CounterTerrorists)
	switch due := t.Number >= m.Ends; {
	case m.Planted && due:
		g.endRound(t, all, m, Terrorists, Explosion)
	case defused:
		g.endRound(t, all, m, CounterTerrorists, Defusal)
	case defenders == 0:
		g.endRound(t, all, m, Terrorists, Elimination)
	case attackers == 0 && !m.Planted:
		g.endRound(t, all, m, CounterTerrorists, Elimination)
	case due:
		g.endRound(t, all, m, CounterTerrorists, TimeUp)
	}
}

func (g *Game) endRound(t *tickwire.Tick, all []fighter, m *Match, winner Side, ending Ending) {
	m.Phase, m.Ends, m.Winner, m.Ending = RoundEnd, t.Number+ticks(g.Settings.RoundEnd), winner, ending
	m.Wins[winner-Terrorists]++
	for _, f := range all {
		f.stopWork()
		f.payForRound(winner)
	}
}

func (g *Game) isDecided(m *Match) bool {
	wins := g.Settings.Wins
	return int(max(m.Wins[0], m.Wins[1])) >= wins || wins > 1 && int(m.Round) >= 2*(wins-1)
}

func (g *Game) endMatch(t *tickwire.Tick, m *Match) {
	m.Phase, m.Ends, m.Winner, m.Ending = MatchEnd, t.Number+ticks(g.Settings.MatchEnd), 0, 0
	if m.Wins[0] > m.Wins[1] {
		m.Winner = Terrorists
	} else if m.Wins[1] > m.Wins[0] {
		m.Winner = CounterTerrorists
	}
	t.World.Room().Report(Result{m.Winner, m.Wins})
}
