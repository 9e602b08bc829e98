package screen

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/geom"
)

func TestKeys(t *testing.T) {
	up, down, left, right := direction{0, -1}, direction{0, 1}, direction{-1, 0}, direction{1, 0}
	for typed, want := range map[string][]direction{
		"wAs D":                 {up, left, down, {}, right},
		"\x1b[A\x1bOD\x1b[1;5C": {up, left, right},
		"\x1bOQ\x1bxw":          {up}, // F2 ends in Q, and does not quit
		"wqs":                   {up},
		"w\x1b[\x03s":           {up},
	} {
		keys := make(chan direction, len(typed))
		readKeys(strings.NewReader(typed), keys)
		var got []direction
		for range len(keys) {
			got = append(got, <-keys)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q steers %v, want %v", typed, got, want)
		}
	}
}

func TestPictureFitsTheTerminal(t *testing.T) {
	var frame Frame
	frame.DrawRunner(geom.V2(0, 0), 3, true)
	frame.DrawRunner(geom.V2(11, 11), 4, false) // beyond the wall
	frame.DrawCoin(geom.V2(5, 5))
	text := strings.NewReplacer(green, "", yellow, "", cyan, "", plain, "", home, "", eraseLine, "", eraseBelow, "", "\r", "")
	want := "title\nYou: 3  A: 4\n+-----+\n|@    |\n|  $  |\n|    A|\n+-----+\n"
	if got := text.Replace(frame.picture("title", 10, 80, 8)); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := frame.picture("title", 10, 1, 1); strings.Contains(got, "\n") {
		t.Errorf("a terminal of one row got %q", got)
	}
}
