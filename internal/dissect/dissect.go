// Package dissect explains the packets of the foreign protocols field by field, with the gateways' own decoders.
//
// Frames from a capture, or packets from hex, are sorted into conversations. A protocol turns each datagram, or each
// piece that it cuts from a TCP stream, into a reading, and a printer writes that at once. All that is kept between
// packets is in one bounded memory.
package dissect

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"

	"github.com/tickwire/tickwire/internal/dissect/capture"
	"github.com/tickwire/tickwire/internal/foreign/foxwire"
	"github.com/tickwire/tickwire/internal/foreign/ryzomschema"
	"github.com/tickwire/tickwire/internal/foreign/torquedesc"
)

// Options are the flags of tickwire dissect. An empty word means "work it out".
type Options struct {
	Protocol string // ryzom, rtype, godot or torque
	JSON     bool

	// From, client or server, sent hex that has no label, or the first packet of a conversation that does not tell.
	From string
	// Server may lack an address, and is then a port of any host.
	Server netip.AddrPort
	// Ports, if there are any, leave out all other traffic.
	Ports []uint16
	// Lines is "join" or "split", for lines of hex with nothing between them.
	Lines string

	Messages       *ryzomschema.Messages
	Database       *ryzomschema.Database
	TicksPerPacket int

	Godot  string // 3 or 4
	Layer  string // what a Godot datagram or hex is: enet, packet or variant
	Netfox *foxwire.Format
	// NetfoxIDs numbers netfox's commands, in their stock order.
	NetfoxIDs []uint8

	Description *torquedesc.Description
}

// Summary counts what a run saw.
type Summary struct {
	Packets int `json:"packets"`
	Bad     int `json:"bad"`
	// Skipped counts frames by why they were not shown.
	Skipped map[string]int `json:"skipped,omitempty"`
	// Unfinished counts messages and datagrams that lacked a part to the end.
	Unfinished int `json:"unfinished,omitempty"`
	// Forgotten counts entries that were dropped to stay within maxMemory.
	Forgotten int `json:"forgotten,omitempty"`
}

// A protocol is what differs between them.
type protocol struct {
	// usual reports whether a port is one that servers have by default.
	usual func(port uint16) bool
	// sender says who sent a datagram, if only one end could have.
	sender   func(data []byte) side
	datagram func(v *visit, data []byte) reading
	// sided is set if the two ends write different formats.
	sided  bool
	stream *streamProtocol // nil if it has no use for TCP
}

type dissector struct {
	Options
	protocol protocol
	ctx      context.Context
	out      printer
	memory   *memory
	summary  Summary

	conversations uint64 // how many have begun
	unknownLink   error
}

// Run reads a capture or hex, either perhaps gzipped, and writes each packet as soon as it has been read. An error is
// about the input as a whole; the output is then still complete up to it. Bad packets are only counted.
func Run(ctx context.Context, in io.Reader, out io.Writer, options Options) (Summary, error) {
	d := newDissector(ctx, out, options)
	d.out.begin(options.Protocol)
	err := d.read(bufio.NewReaderSize(flushing{in, d.out.to}, 64<<10))
	d.endStreams()
	d.summary.Unfinished += d.memory.unfinished()
	d.summary.Forgotten = d.memory.forgotten
	if err == nil && d.summary.Packets == 0 {
		err = d.unknownLink
	}
	if failed := d.out.end(d.summary, err); err == nil {
		err = failed
	}
	return d.summary, err
}

func newDissector(ctx context.Context, out io.Writer, options Options) *dissector {
	d := &dissector{Options: options, ctx: ctx, memory: newMemory(maxMemory)}
	d.out = printer{to: bufio.NewWriterSize(out, 64<<10), json: options.JSON}
	switch options.Protocol {
	case "ryzom":
		d.protocol = ryzomProtocol()
	case "rtype":
		d.protocol = rtypeProtocol()
	case "godot":
		d.protocol = godotProtocol()
	default:
		d.protocol = torqueProtocol()
	}
	return d
}

// flushing shows all that is known before it waits for more, as a live capture on a pipe needs.
type flushing struct {
	in  io.Reader
	out *bufio.Writer
}

func (f flushing) Read(p []byte) (int, error) {
	_ = f.out.Flush() // the writer keeps its error for the next packet to meet
	return f.in.Read(p)
}

func (d *dissector) read(in *bufio.Reader) error {
	start, err := in.Peek(4)
	if bytes.HasPrefix(start, []byte{0x1f, 0x8b}) {
		unzipped, badZip := gzip.NewReader(in)
		if badZip != nil {
			return fmt.Errorf("it starts as gzip does, and cannot be unzipped: %w", badZip)
		}
		in = bufio.NewReaderSize(unzipped, 64<<10)
		start, err = in.Peek(4)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case capture.Is(start):
		return d.readCapture(capture.NewReader(in))
	}
	return d.readHex(in)
}

func (d *dissector) readCapture(frames *capture.Reader) error {
	for number := 1; ; number++ {
		frame, err := frames.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		d.frame(origin{number: number, time: frame.Time}, frame, sideNamed(d.From))
		if err := d.stopped(); err != nil {
			return err
		}
	}
}

// stopped says why reading should go no further.
func (d *dissector) stopped() error {
	if d.out.err != nil {
		return fmt.Errorf("writing: %w", d.out.err)
	}
	return d.ctx.Err()
}

func (d *dissector) skip(why string) {
	if d.summary.Skipped == nil {
		d.summary.Skipped = map[string]int{}
	}
	d.summary.Skipped[why]++
}

func (d *dissector) emit(p *packet) {
	if d.summary.Packets++; p.bad() {
		d.summary.Bad++
	}
	d.out.packet(p)
}
