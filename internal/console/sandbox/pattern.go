package sandbox

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// Lua's patterns are matched here because gopher-lua's matcher cannot be stopped while it backtracks.

const maxPattern = 256

// piece is one item of a pattern.
type piece struct {
	// sort is 0 for a class, or one of ( ) $ b f, or a digit for a capture to repeat.
	sort byte
	// text is a class as it is written, or the two ends of %b.
	text string
	// times is 0 for once, or one of * + - ?
	times byte
	// capture is the one that a bracket opens or closes.
	capture int
}

type capture struct {
	from, to int
	position bool
}

type matcher struct {
	box      *Box
	subject  string
	pieces   []piece
	anchored bool
	// captures has the whole match first.
	captures []capture
}

func (b *Box) newMatcher(l *lua.LState, subject, pattern string) *matcher {
	if len(pattern) > maxPattern {
		l.RaiseError("a pattern may have at most %d bytes", maxPattern)
	}
	m := &matcher{box: b, subject: subject, captures: make([]capture, 1)}
	var rest string
	var open []int
	for rest, m.anchored = strings.CutPrefix(pattern, "^"); rest != ""; {
		p, size := readPiece(rest)
		switch {
		case size > len(rest), p.sort == ')' && open == nil, isDigit(p.sort) && int(p.sort-'0') >= len(m.captures):
			l.RaiseError("the pattern %q is malformed at %q", pattern, rest)
		case p.sort == '(':
			p.capture, open = len(m.captures), append(open, len(m.captures))
			m.captures = append(m.captures, capture{position: strings.HasPrefix(rest, "()")})
		case p.sort == ')':
			if p.capture, open = open[len(open)-1], open[:len(open)-1]; len(open) == 0 {
				open = nil
			}
		}
		m.pieces, rest = append(m.pieces, p), rest[size:]
	}
	if open != nil {
		l.RaiseError("the pattern %q lacks a )", pattern)
	}
	return m
}

// readPiece returns a size beyond the pattern's end if that comes too soon.
func readPiece(pattern string) (p piece, size int) {
	switch {
	case pattern[0] == '(' || pattern[0] == ')' || pattern == "$":
		return piece{sort: pattern[0]}, 1
	case strings.HasPrefix(pattern, "%b"):
		return piece{sort: 'b', text: pattern[2:]}, 4
	case strings.HasPrefix(pattern, "%f["):
		size = 2 + classSize(pattern[2:])
		return piece{sort: 'f', text: pattern[2:min(size, len(pattern))]}, size
	case pattern[0] == '%' && len(pattern) > 1 && isDigit(pattern[1]):
		return piece{sort: pattern[1]}, 2
	}
	size = classSize(pattern)
	if p.text = pattern[:min(size, len(pattern))]; size < len(pattern) && strings.IndexByte("*+-?", pattern[size]) >= 0 {
		p.times, size = pattern[size], size+1
	}
	return p, size
}

func classSize(pattern string) int {
	if pattern[0] == '%' {
		return 2
	} else if pattern[0] != '[' {
		return 1
	}
	first := len(pattern) - len(strings.TrimPrefix(pattern[1:], "^"))
	at := first
	for ; at < len(pattern) && (pattern[at] != ']' || at == first); at++ {
		if pattern[at] == '%' {
			at++
		}
	}
	return at + 1
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// named has the ranges of %a and its like, as pairs of bytes.
var named = [256]string{
	'a': "azAZ", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'l': "az", 'p': "!/:@[`{~",
	's': "\t\r  ", 'u': "AZ", 'w': "azAZ09", 'x': "afAF09", 'z': "\x00\x00",
}

func inEscape(letter, c byte) bool {
	const lower = 'a' - 'A'
	ranges := named[letter|lower]
	if ranges == "" {
		return letter == c
	}
	found := false
	for ; ranges != ""; ranges = ranges[2:] {
		found = found || c >= ranges[0] && c <= ranges[1]
	}
	return found == (letter&lower != 0)
}

func inClass(class string, c byte) bool {
	switch class[0] {
	case '.':
		return true
	case '%':
		return inEscape(class[1], c)
	case '[':
		set, negated := strings.CutPrefix(class[1:len(class)-1], "^")
		return inSet(set, c) != negated
	}
	return class[0] == c
}

func inSet(set string, c byte) (found bool) {
	for set != "" && !found {
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inEscape(set[1], c), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = c >= set[0] && c <= set[2], set[3:]
		default:
			found, set = set[0] == c, set[1:]
		}
	}
	return found
}

// search finds the first match at or after a place.
func (m *matcher) search(from int) bool {
	for ; from <= len(m.subject); from++ {
		if m.captures[0].from = from; m.matches(m.pieces, from) {
			return true
		} else if m.anchored {
			break
		}
	}
	return false
}

func (m *matcher) matches(pieces []piece, at int) bool {
	if m.box.Step(); len(pieces) == 0 {
		m.captures[0].to = at
		return true
	}
	p, later, rest := pieces[0], pieces[1:], m.subject[at:]
	switch p.sort {
	case 0:
		return m.repeats(p, later, at)
	case '(':
		m.captures[p.capture].from, m.captures[p.capture].to = at, at
		return m.matches(later, at)
	case ')':
		m.captures[p.capture].to = at
		return m.matches(later, at)
	case '$':
		return rest == "" && m.matches(later, at)
	case 'f':
		return !inClass(p.text, m.byteAt(at-1)) && inClass(p.text, m.byteAt(at)) && m.matches(later, at)
	case 'b':
		size := balanced(rest, p.text[0], p.text[1])
		return size > 0 && m.matches(later, at+size)
	}
	earlier := m.captures[p.sort-'0']
	return p.sort != '0' && strings.HasPrefix(rest, m.subject[earlier.from:earlier.to]) && m.matches(later, at+earlier.to-earlier.from)
}

func (m *matcher) byteAt(at int) byte {
	if at < 0 || at >= len(m.subject) {
		return 0
	}
	return m.subject[at]
}

func (m *matcher) repeats(p piece, later []piece, at int) bool {
	least, most := 0, len(m.subject)-at
	if p.times == 0 || p.times == '+' {
		least = 1
	}
	if p.times == 0 || p.times == '?' {
		most = min(most, 1)
	}
	count := 0
	for ; count < most && inClass(p.text, m.subject[at+count]); count++ {
		if p.times == '-' && m.matches(later, at+count) {
			return true
		}
	}
	if p.times == '-' {
		least = count
	}
	for ; count >= least; count-- {
		if m.matches(later, at+count) {
			return true
		}
	}
	return false
}

// balanced returns the size of the bracketed text that begins a string, or zero.
func balanced(text string, opener, closer byte) int {
	if text == "" || text[0] != opener {
		return 0
	}
	for at, depth := 1, 1; at < len(text); at++ {
		switch text[at] {
		case closer:
			if depth--; depth == 0 {
				return at + 1
			}
		case opener:
			depth++
		}
	}
	return 0
}
