package main

import (
	"io"
	"os"

	"golang.org/x/term"
)

const (
	enterScreen, leaveScreen = "\x1b[?1049h", "\x1b[?1049l"
	wrapOn, wrapOff          = "\x1b[?7h", "\x1b[?7l"
	eraseLine, eraseBelow    = "\x1b[K", "\x1b[J"
	bold, plain              = "\x1b[1m", "\x1b[0m"
	home                     = "\x1b[H"
)

// terminalHeight is zero for what cannot be drawn on.
func terminalHeight(w io.Writer) int {
	if file, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if _, height, err := term.GetSize(int(file.Fd())); err == nil {
			return height
		}
	}
	return 0
}
