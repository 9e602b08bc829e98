// Package ryzomschema reads Ryzom's msg.xml and database.xml, and codes what they describe.
// It is the inside of compat/ryzom/schema, whose decoders the dissector runs with a trace.
package ryzomschema

import (
	"bytes"
	"crypto/md5"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 4 << 20
	maxDepth     = 32
	maxPathBytes = 512 // every message keeps its whole name, so long ones would multiply
)

// A File is where a schema came from.
type File struct {
	Name string
	// The MD5 of its bytes: as they are, without any 0x0D, and with CRLF ending each line.
	Digest, DigestLF, DigestCRLF [md5.Size]byte
}

func newFile(name string, data []byte) File {
	lf := bytes.ReplaceAll(data, []byte("\r"), nil)
	return File{name, md5.Sum(data), md5.Sum(lf), md5.Sum(bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n")))}
}

func (f *File) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.Name, line, fmt.Sprintf(format, args...))
}

func load[T any](path string, parse func(string, []byte) (*T, error)) (*T, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err := errors.Join(err, f.Close()); err != nil {
		return nil, err
	}
	return parse(path, data)
}

// A tag is the root, a branch or a leaf.
type tag struct {
	kind     string
	line     int
	attrs    []xml.Attr
	children []*tag
}

func (t *tag) attr(name string) (string, bool) {
	for _, a := range t.attrs {
		if a.Name == (xml.Name{Local: name}) {
			return a.Value, true
		}
	}
	return "", false
}

func (t *tag) word(name string) string {
	value, _ := t.attr(name)
	return strings.TrimSpace(value)
}

// checkName refuses a name that no path could reach. Its parent's path takes up used bytes.
func (f *File) checkName(t *tag, name string, used int) error {
	switch {
	case used+len(name) > maxPathBytes:
		return f.errorf(t.line, "the path of this %s is longer than %d bytes", t.kind, maxPathBytes)
	case strings.Contains(name, ":"):
		return f.errorf(t.line, "the name %q has a colon, which separates the steps of a path", name)
	}
	return nil
}

// toUTF8 goes by the bytes and not by the declaration, which editors leave stale.
func toUTF8(data []byte) ([]byte, error) {
	var unmarked encoding.Encoding = charmap.Windows1252
	switch {
	case len(data) > 1 && data[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) > 1 && data[0] == 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		unmarked = unicode.UTF8
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), data)
	// A mark in front of Latin-1 text leaves bytes that the XML decoder would refuse.
	return bytes.ToValidUTF8(text, []byte("\uFFFD")), err
}

// The XML decoder counts lines by LF alone.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parse returns the root, with only the branches and leaves below it.
func (f *File) parse(data []byte) (*tag, error) {
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than %d MiB", f.Name, maxFileBytes>>20)
	}
	text, err := toUTF8(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	d := xml.NewDecoder(strings.NewReader(lineEnds.Replace(string(text))))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }

	var root *tag
	var open []*tag // nil for an element that does not count
	for {
		line, _ := d.InputPos()
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			if root == nil {
				return nil, f.errorf(1, "the file has no XML element")
			}
			return root, nil
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, f.errorf(syntax.Line, "bad XML: %s", syntax.Msg)
		} else if err != nil {
			return nil, f.errorf(line, "%v", err)
		}
		switch token := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			t := &tag{kind: token.Name.Local, line: line, attrs: token.Attr}
			if name := repeated(t.attrs); name != "" {
				return nil, f.errorf(line, "bad XML: the attribute %s is given twice", name)
			}
			switch depth := len(open); {
			case root == nil:
				root = t
			case depth == 0:
				return nil, f.errorf(line, "bad XML: <%s> comes after the end of <%s>", t.kind, root.kind)
			case depth > maxDepth:
				return nil, f.errorf(line, "elements are nested more than %d deep", maxDepth)
			case open[depth-1] == nil || open[depth-1].kind == "leaf" || t.kind != "branch" && t.kind != "leaf":
				t = nil
			default:
				open[depth-1].children = append(open[depth-1].children, t)
			}
			open = append(open, t)
		}
	}
}

func repeated(attrs []xml.Attr) string {
	seen := map[xml.Name]bool{}
	for _, a := range attrs {
		if seen[a.Name] {
			return a.Name.Local
		}
		seen[a.Name] = true
	}
	return ""
}
