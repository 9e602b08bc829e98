package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"strings"
	"sync"
	"time"
	"unicode"
)

// screen remembers the terminal's rows, so that only those that change are sent.
type screen struct {
	rows     [][]byte
	out, row []byte
}

// update returns what to write for a frame. The lines above cover the picture's top.
func (s *screen) update(picture *image.RGBA, above, below []string) []byte {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()/2
	if s.out = s.out[:0]; len(s.rows) != height+len(below) {
		s.rows, s.out = make([][]byte, height+len(below)), append(s.out, "\x1b[0m\x1b[2J"...)
	}
	for y := range s.rows {
		s.row = fmt.Appendf(s.row[:0], "\x1b[%dH", y+1)
		switch {
		case y >= height:
			s.row = fmt.Appendf(s.row, "\x1b[0m%.*s\x1b[K", width, printable(below[y-height]))
		case y < len(above):
			s.row = fmt.Appendf(s.row, "\x1b[0m%.*s\x1b[K", width, printable(above[y]))
		default:
			var last [2]color.RGBA
			for x := range width {
				for half, layer := range [...]int{38, 48} {
					if c := picture.RGBAAt(x, 2*y+half); c != last[half] {
						s.row, last[half] = fmt.Appendf(s.row, "\x1b[%d;2;%d;%d;%dm", layer, c.R, c.G, c.B), c
					}
				}
				s.row = append(s.row, "▀"...)
			}
		}
		if !bytes.Equal(s.row, s.rows[y]) {
			s.out, s.rows[y] = append(s.out, s.row...), append(s.rows[y][:0], s.row...)
		}
	}
	return s.out
}

// printable keeps a name, or a server's words, from working the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune { return either(unicode.IsPrint(r), r, -1) }, text)
}

// lastLine is a log that keeps its newest line for a few seconds.
type lastLine struct {
	mu    sync.Mutex
	line  string
	until time.Time
}

func (l *lastLine) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.line, l.until = string(line), time.Now().Add(4*time.Second)
	return len(line), nil
}

func (l *lastLine) or(otherwise string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return either(time.Now().Before(l.until), l.line, otherwise)
}
