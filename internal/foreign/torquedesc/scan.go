package torquedesc

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	endOfLine
	word
	number
	mark
)

type token struct {
	kind tokenKind
	text string
	line int
}

func (t token) String() string {
	switch t.kind {
	case endOfText:
		return "the end of the description"
	case endOfLine:
		return "the end of the line"
	}
	return fmt.Sprintf("%.40q", t.text)
}

// lexeme has a group for each kind of token from endOfLine on, after one for what is skipped.
// A number takes the letters that follow it, so that 12px is one bad number.
var lexeme = regexp.MustCompile(`^(?:([\t\f\p{Zs}]+|(?:#|//)[^\r\n]*)|(\r\n?|\n)|([\pL_][\pL\pM\pN_.]*)|([-+]?[\d.](?:[eE][-+]|[\w.])*)|(==|!=|.))`)

// A scanner hands out the tokens of a text.
type scanner struct {
	rest  string
	line  int
	token token // the next one
}

func newScanner(text []byte) scanner {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // it replaces what it cannot decode
	s := scanner{rest: string(text), line: 1}
	s.next()
	return s
}

func (s *scanner) next() token {
	taken := s.token
	s.token = token{kind: endOfText, line: s.line}
	for s.rest != "" && s.token.kind == endOfText {
		groups := lexeme.FindStringSubmatch(s.rest)
		s.rest = s.rest[len(groups[0]):]
		for kind := endOfLine; kind <= mark; kind++ {
			if groups[kind+1] != "" {
				s.token.kind, s.token.text = kind, groups[0]
			}
		}
	}
	if s.token.kind == endOfLine {
		s.line++
	}
	return taken
}

// accept takes the next token if it is this keyword or mark.
func (s *scanner) accept(text string) bool {
	if !strings.EqualFold(s.token.text, text) {
		return false
	}
	s.next()
	return true
}

func (s *scanner) skipLines() {
	for s.token.kind == endOfLine {
		s.next()
	}
}
