package scenefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxMistakes = 20

// report gathers a file's mistakes.
type report struct {
	file     string
	mistakes []mistake
	// tries counts repeats too, which aliases make.
	tries int
}

type mistake struct {
	line int
	text string
}

func (r *report) add(at *yaml.Node, format string, args ...any) { r.addAt(at.Line, format, args...) }

func (r *report) addAt(line int, format string, args ...any) {
	if r.full() {
		return
	}
	r.tries++
	if m := (mistake{line, fmt.Sprintf(format, args...)}); !slices.Contains(r.mistakes, m) {
		r.mistakes = append(r.mistakes, m)
	}
}

func (r *report) failed() bool { return len(r.mistakes) > 0 }

// full says that it is time to stop looking.
func (r *report) full() bool { return len(r.mistakes) >= maxMistakes || r.tries >= 5*maxMistakes }

func (r *report) err() error {
	if !r.failed() {
		return nil
	}
	slices.SortStableFunc(r.mistakes, func(a, b mistake) int { return a.line - b.line })
	var lines []string
	for _, m := range r.mistakes {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", r.file, m.line, m.text))
	}
	if r.full() {
		lines = append(lines, r.file+": there may be more mistakes")
	}
	return errors.New(strings.Join(lines, "\n"))
}
