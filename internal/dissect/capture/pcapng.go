package capture

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"time"
)

const (
	blockSection   = 0x0a0d0d0a
	blockInterface = 1
	blockOldPacket = 2
	blockSimple    = 3
	blockPacket    = 6

	byteOrderMagic = 0x1a2b3c4d
	// A block has a type and a length before its body, and the length again after it.
	blockOverhead = 12

	optionResolution = 9
	optionOffset     = 14

	maxInterfaces = 4096
)

var (
	errShortBlock = errors.New("the block is too short for what it holds")
	errLengths    = errors.New("the block's two lengths differ")
)

// device is a captured interface.
type device struct {
	link      Link
	snap      uint32
	perSecond uint64
	offset    int64
}

func (d device) time(ticks uint64) time.Time {
	high, low := bits.Mul64(ticks%d.perSecond, 1e9)
	nanoseconds, _ := bits.Div64(high, low, d.perSecond)
	return time.Unix(int64(ticks/d.perSecond)+d.offset, int64(nanoseconds)).UTC()
}

// block reads one, which may hold a frame.
func (r *Reader) block() (frame Frame, found bool, err error) {
	head, err := r.in.Peek(blockOverhead)
	if err != nil {
		return frame, false, err
	}
	if be.Uint32(head) == blockSection {
		if head, err = r.section(); err != nil {
			return frame, false, err
		}
	}
	kind, size := r.order.Uint32(head), r.order.Uint32(head[4:])
	if size < blockOverhead || size%4 != 0 {
		return frame, false, fmt.Errorf("no block is %d bytes long", size)
	}
	if kind != blockInterface && kind != blockOldPacket && kind != blockSimple && kind != blockPacket {
		return frame, false, r.skipBlock(size)
	}
	whole, err := r.read(size)
	if err != nil {
		return frame, false, err
	}
	if r.order.Uint32(whole[size-4:]) != size {
		return frame, false, errLengths
	}
	body := whole[8 : size-4]
	if kind == blockInterface {
		return frame, false, r.addInterface(body)
	}
	frame, err = r.packet(kind, body)
	return frame, true, err
}

// section starts one, and returns the head of its block, which is still to be read.
func (r *Reader) section() (head []byte, err error) {
	if head, err = r.in.Peek(16); err != nil {
		return nil, err
	}
	if r.order, r.interfaces = orderOf(head[8:], byteOrderMagic), nil; r.order == nil {
		return nil, errors.New("the section has no byte order")
	}
	if major := r.order.Uint16(head[12:]); major != 1 {
		return nil, fmt.Errorf("it is version %d of pcapng, and only 1 is read", major)
	}
	return head, nil
}

// skipBlock checks the second length, since a damaged first one would pass over packets.
func (r *Reader) skipBlock(size uint32) error {
	n, err := io.CopyN(io.Discard, r.in, int64(size-4))
	if r.at += n; err != nil {
		return err
	}
	again, err := r.read(4)
	if err == nil && r.order.Uint32(again) != size {
		return errLengths
	}
	return err
}

func (r *Reader) addInterface(body []byte) error {
	if len(body) < 8 {
		return errShortBlock
	}
	if len(r.interfaces) == maxInterfaces {
		return fmt.Errorf("a section may have %d interfaces", maxInterfaces)
	}
	d := device{link: Link(r.order.Uint16(body)), snap: r.order.Uint32(body[4:]), perSecond: 1e6}
	for options := body[8:]; len(options) >= 4; {
		code, size := r.order.Uint16(options), int(r.order.Uint16(options[2:]))
		if options = options[4:]; size > len(options) {
			return errShortBlock
		}
		switch {
		case code == optionOffset && size == 8:
			d.offset = int64(r.order.Uint64(options))
		case code == optionResolution && size == 1:
			switch power := int(options[0] &^ 0x80); {
			case options[0] >= 0x80 && power < 64:
				d.perSecond = 1 << power
			case power <= 19:
				d.perSecond = uint64(math.Pow10(power))
			default:
				return errors.New("the interface's clock is finer than 64 bits can count")
			}
		}
		options = options[(size+3)&^3:]
	}
	r.interfaces = append(r.interfaces, d)
	return nil
}

func (r *Reader) packet(kind uint32, body []byte) (Frame, error) {
	headerSize := 20
	if kind == blockSimple {
		headerSize = 4
	}
	if len(body) < headerSize {
		return Frame{}, errShortBlock
	}
	var index uint32
	switch kind {
	case blockPacket:
		index = r.order.Uint32(body)
	case blockOldPacket:
		index = uint32(r.order.Uint16(body))
	}
	if index >= uint32(len(r.interfaces)) {
		return Frame{}, fmt.Errorf("interface %d was not described", index)
	}
	d, data := r.interfaces[index], body[headerSize:]
	if kind == blockSimple {
		size := min(r.order.Uint32(body), uint32(len(data)))
		if d.snap > 0 {
			size = min(size, d.snap)
		}
		return Frame{Link: d.link, Data: data[:size]}, nil
	}
	size := r.order.Uint32(body[12:])
	if size > uint32(len(data)) {
		return Frame{}, errShortBlock
	}
	return Frame{d.link, d.time(uint64(r.order.Uint32(body[4:]))<<32 | uint64(r.order.Uint32(body[8:]))), data[:size]}, nil
}
