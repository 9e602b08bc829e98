package main

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress shows stages: as a bar on a terminal, and otherwise as lines.
type progress struct {
	out        io.Writer
	stop, done chan struct{}
}

func newProgress(out io.Writer) *progress { return &progress{out: out} }

// stage shows a stage of about a length, or with zero of no set length.
func (p *progress) stage(name string, length time.Duration) {
	if start := time.Now(); length > 0 {
		p.track(name, func() float64 { return time.Since(start).Seconds() / length.Seconds() })
	} else {
		p.track(name, nil)
	}
}

// track shows a stage, asking on another goroutine what share of it is done.
func (p *progress) track(name string, share func() float64) {
	if p.finish(); terminalHeight(p.out) == 0 || share == nil {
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
				fmt.Fprint(p.out, "\r"+eraseLine) // and the ^C beside it
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	}()
}

func (p *progress) finish() {
	if p.stop != nil {
		close(p.stop)
		<-p.done
		p.stop = nil
	}
}
