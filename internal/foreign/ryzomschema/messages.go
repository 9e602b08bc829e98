package ryzomschema

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/trace"
)

// Messages is a msg.xml.
type Messages struct {
	File
	Names []string // of all that can be sent, in the file's order

	root   Message
	byName map[string]*Message
}

// A Message is a node of the tree. One with fewer than two children ends a header.
type Message struct {
	Name   string
	Format Format

	step     string
	index    int
	parent   *Message
	children []*Message
}

func indexBits(count int) int { return bits.Len(uint(max(count, 1) - 1)) }

// LoadMessages reads a msg.xml from disk.
func LoadMessages(path string) (*Messages, error) { return load(path, ParseMessages) }

// ParseMessages reads a msg.xml that errors will call name.
func ParseMessages(name string, data []byte) (*Messages, error) {
	s := &Messages{File: newFile(name, data), byName: map[string]*Message{}}
	root, err := s.parse(data)
	if err != nil {
		return nil, err
	}
	if root.kind == "database_description" {
		return nil, s.errorf(root.line, "this describes a database, not messages")
	}
	if err := s.build(&s.root, root, ""); err != nil {
		return nil, err
	}
	if len(s.root.children) < 2 {
		return nil, s.errorf(root.line, "<%s> needs at least two <branch> or <leaf> elements for a header to name one", root.kind)
	}
	s.list(&s.root)
	return s, nil
}

func (s *Messages) build(parent *Message, from *tag, prefix string) error {
	for _, t := range from.children {
		step, _ := t.attr("name")
		if step == "" {
			return s.errorf(t.line, "this %s has no name", t.kind)
		}
		if err := s.checkName(t, step, len(prefix)); err != nil {
			return err
		}
		m := &Message{Name: prefix + step, step: step, index: len(parent.children), parent: parent}
		if s.byName[m.Name] != nil {
			continue
		}
		m.Format = parseFormat(t.word("format"))
		s.byName[m.Name] = m
		parent.children = append(parent.children, m)
		if err := s.build(m, t, m.Name+":"); err != nil {
			return err
		}
	}
	return nil
}

func (s *Messages) list(m *Message) {
	if len(m.children) < 2 {
		s.Names = append(s.Names, m.Name)
		return
	}
	for _, child := range m.children {
		s.list(child)
	}
}

// Find returns the message of that name, if a header can name it.
func (s *Messages) Find(name string) (*Message, error) {
	m := s.byName[name]
	if m == nil {
		if i := slices.IndexFunc(s.Names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
			return nil, fmt.Errorf("%s has no message %q; did you mean %q?", s.Name, name, s.Names[i])
		}
		return nil, fmt.Errorf("%s has no message %q", s.Name, name)
	}
	if len(m.children) > 1 {
		return nil, fmt.Errorf("%q is a branch in %s, not a message; it holds such as %q", name, s.Name, m.children[0].Name)
	}
	for p := m.parent; p != nil; p = p.parent {
		if len(p.children) == 1 {
			return nil, fmt.Errorf("no header can name %q, because %q has only one child in %s", name, p.Name, s.Name)
		}
	}
	return m, nil
}

// WriteHeader writes the steps from the root down to m.
func (m *Message) WriteHeader(w *bitstream.Writer) {
	if m.parent != nil {
		m.parent.WriteHeader(w)
		w.Bits(uint64(m.index), indexBits(len(m.parent.children)))
	}
}

// ReadHeader returns the message that r starts with, or nil once r has failed.
func (s *Messages) ReadHeader(r *bitstream.Reader, t *trace.Trace) *Message {
	t.Open("header", r.Offset())
	defer t.Close()
	m := &s.root
	for len(m.children) > 1 {
		start := r.Offset()
		i := int(r.Bits(indexBits(len(m.children))))
		if r.Err() != nil {
			return nil
		}
		trace.Add(t, "index", start, r.Offset(), i)
		if i >= len(m.children) {
			r.Fail(start, indexError(i, len(m.children), m.Name, s.Name))
			return nil
		}
		m = m.children[i]
		t.Note(m.step)
	}
	return m
}

func indexError(index, count int, parent, file string) error {
	if parent == "" {
		parent = "the top level"
	}
	return fmt.Errorf("index %d is out of range: %s has %d children in %s", index, parent, count, file)
}
