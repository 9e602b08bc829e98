package value

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/internal/typo"
)

// Fold drops letter case and what stands between words, so that face_camera is FaceCamera.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// Match returns the place of a word among those known: exactly, or else the only one that folds to the same. It is -1 if there is none.
func Match(word string, known []string) int {
	found := slices.Index(known, word)
	if found >= 0 {
		return found
	}
	word = Fold(word)
	for i, other := range known {
		if Fold(other) == word {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// Suggest returns the known word that was probably meant, or "".
func Suggest(word string, known []string) string {
	const longest = 128
	if len(word) > longest {
		return ""
	}
	word = Fold(word)
	best, least := "", len(word)/4+2
	for _, candidate := range known {
		other, distance := Fold(candidate), least
		if max(len(word)-len(other), len(other)-len(word)) < least {
			distance = typo.Distance(word, other)
		}
		if distance >= max(len(word), len(other)) {
			continue
		}
		if min(len(word), len(other)) >= 3 && (strings.HasPrefix(other, word) || strings.HasPrefix(word, other)) {
			distance = min(distance, len(word)/4+1)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// Advise ends an error about an unknown word: with a suggestion, or else with some of the choices.
func Advise(word string, known []string) string {
	const most = 12
	switch meant := Suggest(word, known); {
	case meant != "":
		return fmt.Sprintf("did you mean %q?", meant)
	case len(known) == 0:
		return "there is none to choose from"
	case len(known) > most:
		return fmt.Sprintf("choose from %s and %d more", strings.Join(known[:most], ", "), len(known)-most)
	}
	return "choose from " + strings.Join(known, ", ")
}
