package main

import (
	"strings"
	"testing"
)

func TestScreenNeverScrolls(t *testing.T) {
	var view [mapRows][mapColumns]rune
	for height, want := range map[int]int{1: 1, 10: 10, 50: mapRows + 3} {
		screen := draw([]string{"title"}, view, []string{"3 players"}, nil, height)
		if lines := strings.Count(screen, "\n") + 1; lines != want || strings.ContainsRune(screen, 0) {
			t.Errorf("at a height of %d, got %d lines, want %d: %q", height, lines, want, screen)
		}
	}
}
