package screen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/geom"
)

const (
	green, yellow, cyan, plain  = "\x1b[1;32m", "\x1b[1;33m", "\x1b[1;36m", "\x1b[0m"
	home, eraseLine, eraseBelow = "\x1b[H", "\x1b[K", "\x1b[J"
)

// Frame is the keys at one moment, and what to show for it.
type Frame struct {
	// KeyX and KeyY point where the player is steering. Y is down.
	KeyX, KeyY int8

	coin, mine geom.Vec2
	score      int
	rivals     []rival
}

type rival struct {
	at    geom.Vec2
	score int
}

// DrawRunner shows the player's own runner, or another's.
func (f *Frame) DrawRunner(at geom.Vec2, score int, mine bool) {
	if mine {
		f.mine, f.score = at, score
	} else {
		f.rivals = append(f.rivals, rival{at, score})
	}
}

// DrawCoin shows the coin.
func (f *Frame) DrawCoin(at geom.Vec2) { f.coin = at }

func rivalName(i int) string { return string(rune('A' + i%26)) }

func (f *Frame) scores() string {
	line := fmt.Sprintf("You: %d", f.score)
	for i, r := range f.rivals {
		line += fmt.Sprintf("  %s: %d", rivalName(i), r.score)
	}
	return line
}

// picture returns the text that paints the frame over a whole terminal.
func (f *Frame) picture(title string, size float32, width, height int) string {
	// A character is about twice as high as wide. Walls and text take 5 rows.
	rows := max(min(height-5, (width-1)/2), 2)
	columns := 2*rows - 1
	cells := slices.Repeat([]string{" "}, rows*columns)
	scale := func(v float32, n int) int { return min(max(int(v/size*float32(n-1)+0.5), 0), n-1) }
	put := func(at geom.Vec2, color, mark string) {
		cells[scale(at.Y, rows)*columns+scale(at.X, columns)] = color + mark + plain
	}
	put(f.coin, yellow, "$")
	for i, r := range f.rivals {
		put(r.at, cyan, rivalName(i))
	}
	put(f.mine, green, "@")

	wall := "+" + strings.Repeat("-", columns) + "+"
	lines := []string{title, f.scores(), wall}
	for row := range slices.Chunk(cells, columns) {
		lines = append(lines, "|"+strings.Join(row, "")+"|")
	}
	lines = append(lines, wall, "Arrows/WASD run, space stops, q quits")
	lines = lines[:min(len(lines), height)]
	return home + eraseLine + strings.Join(lines, "\r\n"+eraseLine) + eraseBelow
}
