// Package hextext reads hex as people paste it: plain digits with any usual separators, or a dump with offsets.
package hextext

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxBlock bounds the bytes of a Block. The largest UDP datagram is half of it.
	MaxBlock = 128 << 10
	maxLine  = 8 * MaxBlock
)

// ErrEmpty is for a text with no bytes in it.
var ErrEmpty = errors.New("there is no hex in it")

// Error is text that is not hex.
type Error struct {
	Line   int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// Line is the bytes of a line, or of several if those are surely one packet.
type Line struct {
	First, Last int
	Bytes       []byte
}

// Block is lines with no blank one, label or new dump between them. They may be one packet, or one each.
type Block struct {
	Lines []Line
	// From is "client" or "server" if a label says so.
	From string
	// Long is set on each part of a block that was over MaxBlock.
	Long bool
}

// Reader cuts text into blocks.
type Reader struct {
	lines  *bufio.Scanner
	ahead  []string // read, and not yet taken
	number int      // of the line last taken

	prose     error // the first line that is no hex, which is a fault unless it is among dumps
	afterDump bool
	found     bool  // any bytes
	rest      Block // the start of the next part of a long block
}

// NewReader takes UTF-8, or UTF-16 with a byte-order mark.
func NewReader(in io.Reader) *Reader {
	lines := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	lines.Split(splitLines)
	return &Reader{lines: lines}
}

// Check returns the first fault of a text.
func Check(text string) error {
	r := NewReader(strings.NewReader(text))
	for {
		if _, err := r.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// splitLines also ends a line at a carriage return that stands alone.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	switch end := bytes.IndexAny(data, "\r\n"); {
	case end < 0 || data[end] == '\n' || end+1 == len(data) || data[end+1] == '\n':
		return bufio.ScanLines(data, atEOF)
	default:
		return end + 1, data[:end], nil
	}
}

// peek returns a line that is not yet taken.
func (r *Reader) peek(skip int) (line string, ok bool) {
	for len(r.ahead) <= skip {
		if !r.lines.Scan() {
			return "", false
		}
		r.ahead = append(r.ahead, strings.TrimSpace(r.lines.Text()))
	}
	return r.ahead[skip], true
}

func (r *Reader) take() {
	r.ahead = r.ahead[1:]
	r.number++
}

func (r *Reader) fail(format string, args ...any) error {
	return &Error{r.number, fmt.Sprintf(format, args...)}
}

// Next returns a block, or [io.EOF] after the last. With another error it may return the lines before the fault.
func (r *Reader) Next() (Block, error) {
	block, err := r.block()
	r.found = r.found || len(block.Lines) > 0
	return block, err
}

func (r *Reader) block() (Block, error) {
	block, size := r.rest, 0
	r.rest = Block{}
	for {
		text, ok := r.peek(0)
		if !ok {
			return block, r.end(block)
		}
		from, text := cutLabel(text)
		dump := r.startsDump(text)
		if len(block.Lines) > 0 && (dump || from != "" || text == "") {
			return block, nil
		}
		if r.take(); from != "" {
			block.From = from
		}
		if dump {
			line, err := r.dump(text)
			if r.prose, r.afterDump = nil, true; err == nil {
				block.Lines = []Line{line}
			}
			return block, err
		}
		line, err := r.plain(text)
		switch {
		case err != nil && len(block.Lines) > 0:
			return block, err
		case err != nil && r.prose == nil && (!r.afterDump || mostlyHex(text)):
			r.prose = err
		case len(line.Bytes) == 0:
		case r.prose != nil:
			return block, r.prose
		default:
			block.Lines, r.afterDump = append(block.Lines, line), false
			if size += len(line.Bytes); size > MaxBlock {
				block.Long = true
				r.rest = Block{From: block.From, Long: true}
				return block, nil
			}
		}
	}
}

func (r *Reader) end(block Block) error {
	switch err := r.lines.Err(); {
	case len(block.Lines) > 0:
		return nil
	case r.prose != nil:
		return r.prose
	case errors.Is(err, bufio.ErrTooLong):
		return &Error{r.number + 1, fmt.Sprintf("it is longer than %d characters", maxLine)}
	case err != nil:
		return err
	case !r.found:
		return ErrEmpty
	}
	return io.EOF
}

// plain reads the line that was just taken, and any more that it takes to end on a whole byte.
func (r *Reader) plain(text string) (Line, error) {
	first := r.number
	digits, err := appendDigits(nil, text)
	for err == nil && len(digits)%2 != 0 {
		if text, _ = r.peek(0); text == "" || len(digits) > 2*MaxBlock || r.startsDump(text) {
			return Line{}, &Error{first, "the digits are odd in number, and a byte takes two"}
		}
		r.take()
		digits, err = appendDigits(digits, text)
	}
	if err != nil {
		return Line{}, r.fail("%v", err)
	}
	data, err := hex.AppendDecode(nil, digits)
	return Line{first, r.number, data}, err
}

func cutLabel(line string) (from, rest string) {
	word := line[:max(strings.IndexAny(line+" ", ": \t"), 0)]
	switch strings.ToLower(word) {
	case "client", "c2s":
		from = "client"
	case "server", "s2c":
		from = "server"
	default:
		return "", line
	}
	return from, strings.TrimSpace(strings.TrimPrefix(line[len(word):], ":"))
}
