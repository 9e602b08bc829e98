package schema

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/compat/ryzom/bitstream"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
)

// Messages is a msg.xml. It never changes, so goroutines may share it.
// A message's name is its path, such as "CONNECTION:READY".
type Messages struct{ tree *ryzomschema.Messages }

// LoadMessages reads a msg.xml from disk. An error in it comes with its path and line.
func LoadMessages(path string) (*Messages, error) {
	return newMessages(ryzomschema.LoadMessages(path))
}

// ParseMessages reads the bytes of a msg.xml, which errors will call name.
func ParseMessages(name string, data []byte) (*Messages, error) {
	return newMessages(ryzomschema.ParseMessages(name, data))
}

func newMessages(tree *ryzomschema.Messages, err error) (*Messages, error) {
	if err != nil {
		return nil, err
	}
	return &Messages{tree}, nil
}

// Digest is the MD5 of the file's bytes, which a server announces.
func (s *Messages) Digest() [16]byte { return s.tree.Digest }

// Names returns every message that can be sent, in the file's order.
func (s *Messages) Names() []string { return slices.Clone(s.tree.Names) }

// Format returns a message's fields in one spelling, such as "u32 s32 f", and whether there is
// such a message. An empty format need not mean an empty body: the game codes many by hand.
func (s *Messages) Format(name string) (format string, ok bool) {
	m, err := s.tree.Find(name)
	if err != nil {
		return "", false
	}
	return m.Format.String(), true
}

// Encode returns a message with one value for each field of its format. An integer field takes any
// Go integer that fits, a float field any number, "b" a bool, and "s" and "uc" a string.
func (s *Messages) Encode(name string, values ...any) ([]byte, error) {
	var w bitstream.Writer
	w.Reset(make([]byte, 0, 32))
	if err := s.Write(&w, name, values...); err != nil {
		return nil, err
	}
	return w.Bytes(), nil
}

// Write is [Messages.Encode] into w, which should be empty, for a caller that reuses memory, goes
// on with the body or needs the length in bits. After an error w is as it was.
func (s *Messages) Write(w *bitstream.Writer, name string, values ...any) error {
	m, err := s.tree.Find(name)
	if err != nil {
		return err
	}
	start := w.Len()
	m.WriteHeader(w)
	if err := m.Format.Write(w, values); err != nil {
		w.Truncate(start)
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// WriteHeader starts a message in w, which should be empty, for the caller to write its body.
func (s *Messages) WriteHeader(w *bitstream.Writer, name string) error {
	m, err := s.tree.Find(name)
	if err == nil {
		m.WriteHeader(w)
	}
	return err
}

// Decode reads a message's header and leaves its body for later. The result refers to data.
// An error is a [*bitstream.Error].
func (s *Messages) Decode(data []byte) (Message, error) {
	r := bitstream.NewReader(data)
	m := s.tree.ReadHeader(r, nil)
	if m == nil {
		return Message{}, r.Err()
	}
	return Message{Name: m.Name, format: m.Format, body: *r}, nil
}

// A Message is a name and a body that has not been read yet.
type Message struct {
	Name string

	format ryzomschema.Format
	body   bitstream.Reader
}

// Body returns a new Reader at the first bit after the header. Its offsets count from the start of
// the message. Padding, and a stock client's spare byte, may follow the body.
func (m Message) Body() *bitstream.Reader { return &m.body }

// Fields reads the body by its format, and ignores whatever follows. Each value has the Go type of
// its token: bool, uint8 to uint64, int8 to int64, float32, float64 or string. An entity id is a
// uint64, and an odd width such as u3 a uint32. An error wraps a [*bitstream.Error].
func (m Message) Fields() ([]any, error) {
	values := m.format.Read(&m.body, nil)
	if err := m.body.Err(); err != nil {
		return nil, fmt.Errorf("%s: field %d of %q: %w", m.Name, len(values)+1, m.format, err)
	}
	return values, nil
}
