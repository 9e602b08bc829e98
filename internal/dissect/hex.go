package dissect

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/tickwire/tickwire/internal/dissect/capture"
	"github.com/tickwire/tickwire/internal/dissect/hextext"
)

// hexReader numbers the packets of a text. Those that are no frames are all of one conversation.
type hexReader struct {
	*dissector
	conversation conversation
	number       int
}

func (d *dissector) readHex(in *bufio.Reader) error {
	start, _ := in.Peek(in.Buffered())
	binary := isBinary(start)
	h, blocks := hexReader{dissector: d}, hextext.NewReader(in)
	for {
		block, err := blocks.Next()
		if _, bad := errors.AsType[*hextext.Error](err); bad && binary && h.number == 0 {
			return errors.New("it is not pcap, pcapng or hex; for a packet's raw bytes, pipe it through xxd")
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if block.Long && len(block.Lines) > 0 && d.Lines == "join" {
			return fmt.Errorf("line %d: a packet may have %d bytes", block.Lines[0].First, hextext.MaxBlock)
		}
		// Lines before a fault are shown if they are whole packets, and not the start of one.
		if split := h.splits(block); err == nil || split || len(block.Lines) == 1 && h.whole(block.Lines[0].Bytes, block) {
			h.block(block, split)
		}
		if err = cmp.Or(err, d.stopped()); err != nil {
			return err
		}
	}
}

func isBinary(start []byte) bool {
	utf16 := bytes.HasPrefix(start, []byte{0xff, 0xfe}) || bytes.HasPrefix(start, []byte{0xfe, 0xff})
	return !utf16 && (bytes.IndexByte(start, 0) >= 0 || !utf8.Valid(start[:min(len(start), 4)]))
}

func joinLines(lines []hextext.Line) hextext.Line {
	all := hextext.Line{First: lines[0].First, Last: lines[len(lines)-1].Last}
	for _, line := range lines {
		all.Bytes = append(all.Bytes, line.Bytes...)
	}
	return all
}

// splits decides whether lines with nothing between them are a packet each. They are if each is a whole packet, unless
// they are also one packet that was wrapped at an even width; or if half of them are, and together they are none.
func (h *hexReader) splits(b hextext.Block) bool {
	if h.Lines != "" || b.Long || len(b.Lines) < 2 {
		return h.Lines == "split" || b.Long
	}
	whole, even := 0, true
	for i, line := range b.Lines {
		if h.whole(line.Bytes, b) {
			whole++
		}
		width := len(b.Lines[0].Bytes)
		even = even && (len(line.Bytes) == width || i == len(b.Lines)-1 && len(line.Bytes) < width)
	}
	if whole == len(b.Lines) && !even {
		return true
	}
	return 2*whole >= len(b.Lines) && !h.whole(joinLines(b.Lines).Bytes, b)
}

func (h *hexReader) whole(data []byte, b hextext.Block) bool {
	if _, ok := capture.Recognize(data); ok {
		return true
	}
	if from := h.told(b); from != unknown {
		r := h.protocol.datagram(h.trial(from), data)
		return r.doubt() == clean
	}
	_, doubt := h.likelier(data)
	return doubt == clean
}

func (h *hexReader) told(b hextext.Block) side { return sideNamed(cmp.Or(b.From, h.From)) }

func (h *hexReader) block(b hextext.Block, split bool) {
	if !split {
		b.Lines = []hextext.Line{joinLines(b.Lines)}
	}
	for _, line := range b.Lines {
		h.number++
		at := origin{number: h.number, firstLine: line.First, lastLine: line.Last}
		if frame, ok := capture.Recognize(line.Bytes); ok {
			h.frame(at, frame, h.told(b))
		} else {
			h.bare(&packet{origin: at, from: h.told(b)}, line.Bytes)
		}
	}
}

func (h *hexReader) bare(p *packet, data []byte) {
	if p.from == unknown {
		p.from = h.protocol.sender(data)
	}
	if p.from == unknown && h.protocol.sided {
		p.from, _ = h.likelier(data)
		p.from, p.guessed = cmp.Or(p.from, client), true
	}
	v := &visit{dissector: h.dissector, memory: h.memory, conversation: &h.conversation, packet: p}
	if p.from == server {
		v.way = 1
	}
	p.reading = h.protocol.datagram(v, data)
	h.emit(p)
}
