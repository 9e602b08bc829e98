package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/games/plaza"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/internal/cli"
)

const (
	enterScreen, leaveScreen = "\x1b[?1049h", "\x1b[?1049l"
	wrapOn, wrapOff          = "\x1b[?7h", "\x1b[?7l"
	eraseLine, eraseBelow    = "\x1b[K", "\x1b[J"
	bold, plain              = "\x1b[1m", "\x1b[0m"
	home                     = "\x1b[H"
)

// The map is in Braille cells of 2 by 4 dots, which come out about square.
const mapColumns, mapRows = 32, 16

// dashboard shows the demo: as a live screen on a terminal, else a line a second.
type dashboard struct {
	out, log io.Writer
	live     bool
	server   *host.Server
	swarm    *bots.Swarm[*bots.Player]

	ticks, busy atomic.Int64
	// logged has the site's log, which would otherwise be painted over.
	mu     sync.Mutex
	logged []string
}

// maxLogged is how many of those lines are kept, and shownLogged how many fit on the screen.
const maxLogged, shownLogged = 100, 3

func newDashboard(out, log io.Writer) *dashboard {
	return &dashboard{out: out, log: log, live: cli.TerminalHeight(out) > 0}
}

func (d *dashboard) ticked(took time.Duration) {
	d.ticks.Add(1)
	d.busy.Add(int64(took))
}

func (d *dashboard) Write(text []byte) (int, error) {
	if !d.live {
		return d.log.Write(text)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.logged = append(d.logged, strings.Split(strings.TrimRight(string(text), "\n"), "\n")...)
	d.logged = d.logged[max(len(d.logged)-maxLogged, 0):]
	return len(text), nil
}

func (d *dashboard) lastLogged(n int) []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.logged[max(len(d.logged)-n, 0):])
}

type reading struct {
	at     time.Time
	server host.Stats
	bots   bots.Totals
	ticks  int64
	busy   time.Duration
}

func (d *dashboard) read() reading {
	stats := d.server.Stats()
	return reading{time.Now(), stats, bots.Sum(d.swarm), d.ticks.Load(), time.Duration(d.busy.Load())}
}

func (d *dashboard) show(ctx context.Context, heading []string, server *host.Server, swarm *bots.Swarm[*bots.Player]) {
	const framesPerReading = 5
	var figures []string
	if d.server, d.swarm = server, swarm; d.live {
		fmt.Fprint(d.out, enterScreen)
		defer func() {
			fmt.Fprintln(d.out, leaveScreen+strings.Join(append(d.lastLogged(maxLogged), strings.Join(figures, ", ")), "\n"))
		}()
	}
	frames := time.NewTicker(time.Second / framesPerReading)
	defer frames.Stop()
	last := d.read()
	for frame := 1; ; frame++ {
		select {
		case <-ctx.Done():
			return
		case <-server.Done():
			return
		case <-frames.C:
		}
		view, link := d.firstBot()
		if frame%framesPerReading == 0 {
			now := d.read()
			if last, figures = now, describe(last, now, link); !d.live {
				fmt.Fprintln(d.out, strings.Join(figures, ", "))
			}
		}
		if d.live {
			fmt.Fprint(d.out, draw(heading, view, figures, d.lastLogged(shownLogged), cli.TerminalHeight(d.out)))
		}
	}
}

func describe(from, to reading, link tickwire.LinkStats) []string {
	seconds, got := to.at.Sub(from.at).Seconds(), to.bots.Since(from.bots)
	ticks := float64(max(to.ticks-from.ticks, 1))
	return []string{
		fmt.Sprintf("%d players", to.server.Players),
		fmt.Sprintf("%d entities", to.server.Entities),
		fmt.Sprintf("%.0f ticks/s", ticks/seconds),
		fmt.Sprintf("%.2f ms per tick", 1e3*(to.busy-from.busy).Seconds()/ticks),
		fmt.Sprintf("%.0f updates/s", float64(got.Updates)/seconds),
		fmt.Sprintf("%.1f bits per update", 8*float64(got.BytesIn)/float64(max(got.Updates, 1))),
		fmt.Sprintf("%.1f kB/s per bot", float64(got.BytesIn)/1e3/seconds/float64(max(got.Players, 1))),
		fmt.Sprintf("%.1f ms round trip", 1e3*link.RTT.Seconds()),
		fmt.Sprintf("%.1f%% loss", 100*link.Loss),
	}
}

// firstBot draws what one client has in its own world.
func (d *dashboard) firstBot() (view [mapRows][mapColumns]rune, link tickwire.LinkStats) {
	first, span := true, 2.25*plaza.Standard().ViewRadius
	d.swarm.Each(func(p *bots.Player) {
		if !first {
			return
		}
		first, link = false, p.Stats().LinkStats
		w := p.World()
		for self := range w.Entities() {
			if !w.Owned(self) {
				continue
			}
			eye, _ := w.Position(self)
			for e := range w.Entities() {
				at, _ := w.Position(e)
				x, y := int((0.5+(at.X-eye.X)/span)*2*mapColumns), int((0.5-(at.Y-eye.Y)/span)*4*mapRows)
				if x >= 0 && x < 2*mapColumns && y >= 0 && y < 4*mapRows {
					view[y/4][x/2] |= 0x2800 | [4][2]rune{{1, 8}, {2, 16}, {4, 32}, {64, 128}}[y%4][x%2]
				}
			}
			view[mapRows/2][mapColumns/2] = '@'
		}
	})
	return view, link
}

// draw paints the whole screen, cut to a height, so that typing and resizing leave no mark.
func draw(heading []string, view [mapRows][mapColumns]rune, figures, log []string, height int) string {
	const caption = " what a plaza bot sees "
	lines := append(slices.Clone(heading), "╭─"+caption+strings.Repeat("─", mapColumns-len(caption)-1)+"╮")
	for y, row := range view {
		line := "│" + strings.ReplaceAll(string(row[:]), "\x00", " ") + "│"
		if i := y - (mapRows-len(figures))/2; i >= 0 && i < len(figures) {
			number, unit, _ := strings.Cut(figures[i], " ")
			line += fmt.Sprintf("%s%11s%s %s", bold, number, plain, unit)
		}
		lines = append(lines, line)
	}
	lines = append(lines, "╰"+strings.Repeat("─", mapColumns)+"╯")
	lines = append(lines, log...)
	return home + wrapOff + strings.Join(lines[:min(len(lines), height)], eraseLine+"\n") + eraseBelow + wrapOn
}
