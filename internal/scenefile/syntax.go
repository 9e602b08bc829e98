package scenefile

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	// For these the library counts lines from 0, and names the start of the list or mapping.
	grammarError  = regexp.MustCompile(`^did not find expected (node content|key|'-' indicator|',' or|<document)`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
)

// addSyntax gives one of the library's errors its right line, and a likely cause.
func (r *report) addSyntax(err error, data []byte) {
	parts := syntaxError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	problem, at := parts[2], 0
	if anchor := unknownAnchor.FindStringSubmatch(problem); anchor != nil {
		at = bytes.Index(data, []byte("*"+anchor[1]))
	} else if strings.HasPrefix(problem, "control characters") {
		at = bytes.IndexFunc(data, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\u0085", r) })
	} else if grammarError.MatchString(problem) {
		line, problem = line+1, problem+", in what starts on this line"
	}
	if line == 0 {
		line = 1 + bytes.Count(data[:max(at, 0)], []byte("\n"))
	}
	r.addAt(line, "this is not YAML or JSON: %.200s%s", problem, hint(data, line))
}

// hint looks at the lines on both sides too, as the parser may stumble early or late.
func hint(data []byte, near int) string {
	number := 0
	for line := range bytes.Lines(data) {
		switch number++; {
		case number > near+1:
			return ""
		case bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")):
			return "; a comment starts with #"
		case number < near-1:
		case bytes.Contains(line, []byte("\u00a0")):
			return "; replace the no-break space with a plain one"
		case bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")) && !bytes.HasPrefix(data, []byte("{")):
			return "; indent with spaces, not tabs"
		}
	}
	return ""
}
