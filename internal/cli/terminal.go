package cli

import (
	"io"
	"os"

	"golang.org/x/term"
)

// TerminalHeight is zero for what cannot be drawn on.
func TerminalHeight(w io.Writer) int {
	if file, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if _, height, err := term.GetSize(int(file.Fd())); err == nil {
			return height
		}
	}
	return 0
}
