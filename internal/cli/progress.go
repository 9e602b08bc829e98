package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress shows stages: as a bar on a terminal, and otherwise as lines.
type Progress struct {
	out        io.Writer
	stop, done chan struct{}
}

// NewProgress shows nothing until there is a stage.
func NewProgress(out io.Writer) *Progress { return &Progress{out: out} }

// Stage shows a stage of about a length, or with zero of no set length.
func (p *Progress) Stage(name string, length time.Duration) {
	if start := time.Now(); length > 0 {
		p.Track(name, func() float64 { return time.Since(start).Seconds() / length.Seconds() })
	} else {
		p.Track(name, nil)
	}
}

// Track shows a stage, asking on another goroutine what share of it is done.
func (p *Progress) Track(name string, share func() float64) {
	if p.Finish(); TerminalHeight(p.out) == 0 || share == nil {
		fmt.Fprintln(p.out, name)
		return
	}
	const steps = 1000
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.out), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetDescription(fmt.Sprintf("%-19s", name)), progressbar.OptionSetWidth(30),
		progressbar.OptionSetPredictTime(false))
	stop, done := make(chan struct{}), make(chan struct{})
	p.stop, p.done = stop, done
	go func() {
		defer close(done)
		// A bar that cannot be drawn is no reason to stop.
		for {
			_ = bar.Set(int(min(steps*share(), steps-1)))
			select {
			case <-stop:
				_ = bar.Finish()
				fmt.Fprint(p.out, "\r\x1b[K") // and the ^C beside it
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	}()
}

// Finish takes the bar away.
func (p *Progress) Finish() {
	if p.stop != nil {
		close(p.stop)
		<-p.done
		p.stop = nil
	}
}
