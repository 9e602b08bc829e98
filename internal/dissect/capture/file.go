// Package capture reads pcap and pcapng files, and finds the UDP and TCP in their frames.
//
// It is not gopacket's pcapgo, which keeps every name record and interface that a file lists, takes frames of any size,
// and builds its tables when any program that links it starts, servers too. The tests check this against it.
package capture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"
)

// MaxFrame bounds a frame, or a pcapng block that is kept. libpcap's own bound is a quarter of it.
const MaxFrame = 1 << 20

const (
	pcapMicroseconds = 0xa1b2c3d4
	pcapNanoseconds  = 0xa1b23c4d
	pcapHeaderSize   = 24
	pcapRecordSize   = 16
)

var be, le = binary.BigEndian, binary.LittleEndian

// Frame is what was captured of one packet.
type Frame struct {
	Link Link
	Time time.Time // zero if the file has none
	Data []byte
}

// Reader reads either format.
type Reader struct {
	in     *bufio.Reader
	order  binary.ByteOrder
	buffer []byte
	at     int64 // bytes read
	start  int64 // of the record that is being read

	ng         bool
	interfaces []device // pcap has one
}

// Is reports whether a file that starts so is a capture.
func Is(start []byte) bool {
	return len(start) >= 4 && (be.Uint32(start) == blockSection || orderOf(start, pcapMicroseconds, pcapNanoseconds) != nil)
}

func orderOf(word []byte, magics ...uint32) binary.ByteOrder {
	for _, magic := range magics {
		switch magic {
		case le.Uint32(word):
			return le
		case be.Uint32(word):
			return be
		}
	}
	return nil
}

// NewReader takes a file for which [Is] holds.
func NewReader(in *bufio.Reader) *Reader {
	start, _ := in.Peek(4)
	return &Reader{in: in, ng: len(start) == 4 && be.Uint32(start) == blockSection}
}

// Next returns a frame that is valid until the next call, or [io.EOF] after the last.
func (r *Reader) Next() (frame Frame, err error) {
	for found := false; !found; {
		r.start = r.at
		if _, err = r.in.Peek(1); errors.Is(err, io.EOF) {
			return Frame{}, err
		}
		switch {
		case err != nil:
		case r.ng:
			frame, found, err = r.block()
		case r.interfaces == nil:
			err = r.pcapHeader()
		default:
			frame, err = r.pcapRecord()
			found = true
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return Frame{}, fmt.Errorf("the capture is cut short in the record at byte %d", r.start)
		} else if err != nil {
			return Frame{}, fmt.Errorf("the capture's record at byte %d: %w", r.start, err)
		}
	}
	return frame, nil
}

// read returns bytes that are valid until its next call.
func (r *Reader) read(size uint32) ([]byte, error) {
	if size > MaxFrame {
		return nil, fmt.Errorf("it claims %d bytes, and the limit is %d", size, MaxFrame)
	}
	if int(size) > cap(r.buffer) {
		r.buffer = make([]byte, max(size, 2048))
	}
	n, err := io.ReadFull(r.in, r.buffer[:size])
	r.at += int64(n)
	return r.buffer[:size:size], err
}

func (r *Reader) pcapHeader() error {
	header, err := r.read(pcapHeaderSize)
	if err != nil {
		return err
	}
	if r.order = orderOf(header, pcapMicroseconds, pcapNanoseconds); r.order == nil {
		return errors.New("it is neither pcap nor pcapng")
	}
	only := device{link: Link(r.order.Uint32(header[20:])), perSecond: 1e6} // the high bits are about checksums
	if r.order.Uint32(header) == pcapNanoseconds {
		only.perSecond = 1e9
	}
	r.interfaces = []device{only}
	return nil
}

func (r *Reader) pcapRecord() (Frame, error) {
	header, err := r.read(pcapRecordSize)
	if err != nil {
		return Frame{}, err
	}
	only := r.interfaces[0]
	when := only.time(uint64(r.order.Uint32(header))*only.perSecond + uint64(r.order.Uint32(header[4:])))
	data, err := r.read(r.order.Uint32(header[8:]))
	return Frame{only.link, when, data}, err
}
