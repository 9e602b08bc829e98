package screen

import (
	"bufio"
	"io"
	"unicode"
)

type direction struct{ x, y int8 }

const ctrlC, escape = 3, 27

var (
	letters = map[rune]direction{'w': {0, -1}, 's': {0, 1}, 'd': {1, 0}, 'a': {-1, 0}, ' ': {}}
	// An arrow comes as escape, then [ or O, perhaps some numbers, and one of these.
	arrows = map[rune]direction{'A': {0, -1}, 'B': {0, 1}, 'C': {1, 0}, 'D': {-1, 0}}
)

// readKeys returns when the player quits. A terminal does not tell when a key
// goes up, so each direction holds until the next.
func readKeys(from io.Reader, to chan<- direction) {
	keyboard := bufio.NewReader(from)
	var last rune
	for inSequence := false; ; {
		key, _, err := keyboard.ReadRune()
		switch {
		case err != nil || key == ctrlC:
			return
		case inSequence:
			if heading, ok := arrows[key]; ok {
				to <- heading
			}
			inSequence = key < '@'
		case last == escape && (key == '[' || key == 'O'):
			inSequence = true
		case unicode.ToLower(key) == 'q':
			return
		default:
			if heading, ok := letters[unicode.ToLower(key)]; ok {
				to <- heading
			}
		}
		last = key
	}
}
