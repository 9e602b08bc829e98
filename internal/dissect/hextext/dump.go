package hextext

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// row is a line that may be a dump's: an offset, bytes, and perhaps those again as text.
type row struct {
	offset, digits int
	colon          bool
	rest           string // after the offset
}

func parseRow(line string) (w row, ok bool) {
	word := line[:strings.IndexFunc(line+" ", unicode.IsSpace)]
	w.rest = line[len(word):]
	word, w.colon = strings.CutSuffix(strings.TrimPrefix(strings.ToLower(word), "0x"), ":")
	offset, err := strconv.ParseUint(word, 16, 31)
	w.offset, w.digits = int(offset), len(word)
	return w, err == nil && w.digits >= 4 && w.digits <= 8
}

// maxRow is the most bytes that xxd puts in one.
const maxRow = 256

// bytes returns those of the row, and the text that follows them. That text may itself look like hex,
// so the bytes end where the rest of the line spells them, or is one word with a character for each.
func (w row) bytes() (data []byte, text string) {
	for rest := w.rest; rest != "" && len(data) < maxRow; {
		next := strings.TrimLeftFunc(rest, unicode.IsSpace)
		apart := len(data) > 0 && (len(rest)-len(next) > 1 || rest[0] == '\t')
		if apart && (spells(next, data) || len(next) > 2 && len(next) == len(data) && !strings.Contains(next, " ")) {
			return data, next
		}
		word := next[:strings.IndexFunc(next+" ", unicode.IsSpace)]
		more, err := hex.DecodeString(word)
		if err != nil {
			return data, next
		}
		data, rest = append(data, more...), next[len(word):]
	}
	return data, ""
}

// spells ignores what tools show in different ways: spaces, dots, bars and anything unprintable.
func spells(text string, data []byte) bool {
	telling := func(c rune) rune {
		if c <= ' ' || c > '~' || strings.ContainsRune(".|<>", c) {
			return -1
		}
		return c
	}
	return len(text) <= 4*maxRow && strings.EqualFold(strings.Map(telling, text), strings.Map(telling, string(data)))
}

// startsDump tells an offset from a packet that starts with zeros, in the line that is next to be taken.
func (r *Reader) startsDump(line string) bool {
	w, ok := parseRow(line)
	if !ok || w.offset != 0 && !w.colon {
		return false
	}
	data, text := w.bytes()
	if len(data) == 0 {
		return false
	}
	if w.colon {
		return true
	}
	if text != "" {
		return w.agrees(data, text)
	}
	if w.digits == 4 && strings.HasPrefix(w.rest, "  ") && len(strings.Fields(w.rest)) == len(data) {
		return true // Wireshark's, without the text
	}
	line, _ = r.peek(1)
	next, ok := parseRow(line)
	return line == "*" || ok && next.digits == w.digits && next.offset == len(data)
}

// agrees tells a dump's text from a comment or a slip. It spells the bytes or, where someone has edited those, has a
// character for each. That is not enough for words of four bytes, which xxd -e has swapped.
func (w row) agrees(data []byte, text string) bool {
	if len(w.rest) > 8*maxRow {
		return false
	}
	for at, c := range w.rest {
		if unicode.IsSpace(c) && spells(w.rest[at:], data) {
			return true
		}
	}
	if inner, barred := strings.CutPrefix(text, "|"); barred {
		text = strings.TrimSuffix(inner, "|")
	}
	return utf8.RuneCountInString(text) == len(data) && strings.TrimSpace(withoutRemarks(text)) != "" && len(strings.Fields(w.rest)[0]) <= 4
}

// dump reads from the row that was just taken to the dump's end.
func (r *Reader) dump(text string) (Line, error) {
	first, _ := parseRow(text)
	if first.digits == 7 && !first.colon {
		return Line{}, r.fail("hexdump and od swap bytes unless told otherwise; use hexdump -C, od -Ax -tx1 or xxd")
	}
	last, err := r.rowBytes(first)
	if err != nil {
		return Line{}, err
	}
	line, squeezed := Line{First: r.number, Last: r.number, Bytes: last}, false
	for {
		text, _ = r.peek(0)
		if text == "*" { // the last row again, up to the next offset
			r.take()
			squeezed = true
			continue
		}
		w, ok := parseRow(text)
		if !ok || w.digits != first.digits || w.colon != first.colon || w.offset == 0 {
			return line, nil
		}
		r.take()
		at := w.offset - first.offset
		if at > MaxBlock {
			return Line{}, r.fail("a dump may hold %d bytes", MaxBlock)
		}
		for squeezed && len(line.Bytes) < at {
			line.Bytes = append(line.Bytes, last...)
		}
		if at != len(line.Bytes) {
			return Line{}, r.fail("the offset is %#x, but the rows before it end at %#x", w.offset, first.offset+len(line.Bytes))
		}
		if last, err = r.rowBytes(w); len(last) == 0 {
			return line, err
		}
		line.Bytes, line.Last, squeezed = append(line.Bytes, last...), r.number, false
	}
}

// rowBytes refuses a row whose hex ends in a slip, which would otherwise pass for its text.
func (r *Reader) rowBytes(w row) ([]byte, error) {
	data, text := w.bytes()
	if text != "" && !w.agrees(data, text) {
		return nil, r.fail("the row's text does not match its hex")
	}
	return data, nil
}
