// Package screen draws the game in a terminal, and reads the keys.
package screen

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

const (
	framePeriod = time.Second / 60
	// These switch to the spare screen, with no cursor and no wrapping, and back.
	enterScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l"
	leaveScreen = "\x1b[?7h\x1b[?25h\x1b[?1049l"
)

// Run calls draw for each frame of a square arena, until that fails, the
// player quits or a signal comes. It leaves the terminal as it found it.
func Run(addr string, size float32, draw func(*Frame) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	fmt.Println("Playing at", addr)
	in, out := int(os.Stdin.Fd()), int(os.Stdout.Fd())
	if !term.IsTerminal(in) || !term.IsTerminal(out) || os.Getenv("TERM") == "dumb" {
		return narrate(ctx, draw)
	}

	saved, err := term.MakeRaw(in)
	if err != nil {
		return err
	}
	// The next frame would wipe out what is logged, so that waits for the end.
	logged, logger := make(heldLines, 1000), log.Writer()
	log.SetOutput(logged)
	fmt.Print(enterScreen)
	defer func() {
		fmt.Print(leaveScreen)
		_ = term.Restore(in, saved) // fails only if the terminal is gone
		log.SetOutput(logger)
		logged.release(logger)
	}()

	keys := make(chan direction)
	go func() {
		readKeys(os.Stdin, keys)
		stop()
	}()
	var heading direction
	var shown string
	for frames := time.Tick(framePeriod); ; {
		select {
		case <-ctx.Done():
			return nil
		case heading = <-keys:
		case <-frames:
			frame := Frame{KeyX: heading.x, KeyY: heading.y}
			if err := draw(&frame); err != nil {
				return err
			}
			width, height, err := term.GetSize(out)
			if err != nil || height == 0 {
				width, height = 80, 24
			}
			if picture := frame.picture(addr, size, width, height); picture != shown {
				fmt.Print(picture)
				shown = picture
			}
		}
	}
}

// narrate stands in for the keyboard and the screen.
func narrate(ctx context.Context, draw func(*Frame) error) error {
	fmt.Println("There is no terminal, so the game steers itself. SIGINT or SIGTERM stops it.")
	var frame Frame
	for frames, lines := time.Tick(framePeriod), time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-lines:
			fmt.Printf("%s  (you are at %.1f,%.1f)\n", frame.scores(), frame.mine.X, frame.mine.Y)
		case <-frames:
			way := frame.coin.Sub(frame.mine).Normalize().Scale(100)
			frame = Frame{KeyX: int8(way.X), KeyY: int8(way.Y)}
			if err := draw(&frame); err != nil {
				return err
			}
		}
	}
}

// heldLines keeps as many writes as it has room for, from any goroutine.
type heldLines chan string

func (h heldLines) Write(line []byte) (int, error) {
	select {
	case h <- string(line):
	default:
	}
	return len(line), nil
}

func (h heldLines) release(to io.Writer) {
	for range len(h) {
		fmt.Fprint(to, <-h)
	}
}
