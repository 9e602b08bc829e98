package capture

import (
	"net/netip"
	"slices"
)

const (
	protocolTCP, protocolUDP = 6, 17

	// IPv6's extension headers.
	hopByHop, routing, fragment, authentication, destination = 0, 43, 44, 51, 60
)

// IP is a packet of either version that holds UDP or TCP, or a fragment of one.
type IP struct {
	Source, Destination netip.Addr
	Protocol            uint8
	Payload             []byte
	// Missing is how many bytes the capture left off the end.
	Missing int

	// ID, Offset and More place a fragment.
	ID     uint32
	Offset int
	More   bool

	fits  bool // it has a length, and the frame holds that much
	fills bool // its length is exactly the frame's
}

// Fragment reports whether it is one.
func (ip IP) Fragment() bool { return ip.More || ip.Offset > 0 }

// IP finds the packet in a frame. Checksums are not checked, since network cards often fill them in after the capture.
func (f Frame) IP() (ip IP, err error) {
	data, err := f.network()
	switch {
	case err != nil:
		return ip, err
	case len(data) < 20:
		return ip, ErrHeader
	case data[0]>>4 == 4:
		err = ip.version4(data)
	case data[0]>>4 == 6:
		err = ip.version6(data)
	default:
		return ip, ErrOther
	}
	if err == nil && !ip.hasSegment() && (!ip.Fragment() || !ip.hasExtension()) {
		err = ErrOther
	}
	return ip, err
}

func (ip IP) hasSegment() bool { return ip.Protocol == protocolTCP || ip.Protocol == protocolUDP }

func (ip IP) hasExtension() bool {
	return ip.Source.Is6() && slices.Contains([]uint8{hopByHop, routing, fragment, authentication, destination}, ip.Protocol)
}

// trim leaves out a link's padding. A length of zero is that of a packet which the card was to cut up.
func (ip *IP) trim(data []byte, length int) []byte {
	if length == 0 {
		return data
	}
	ip.fits, ip.fills, ip.Missing = length <= len(data), length == len(data), max(length-len(data), 0)
	return data[:length-ip.Missing]
}

func (ip *IP) version4(data []byte) error {
	size, place := 4*int(data[0]&15), be.Uint16(data[6:])
	ip.Source, ip.Destination = netip.AddrFrom4([4]byte(data[12:])), netip.AddrFrom4([4]byte(data[16:]))
	ip.Protocol, ip.ID, ip.Offset, ip.More = data[9], uint32(be.Uint16(data[4:])), 8*int(place&0x1fff), place&0x2000 != 0
	if data = ip.trim(data, int(be.Uint16(data[2:]))); size < 20 || size > len(data) {
		return ErrHeader
	}
	ip.Payload = data[size:]
	return nil
}

func (ip *IP) version6(data []byte) error {
	if len(data) < 40 {
		return ErrHeader
	}
	ip.Source, ip.Destination = netip.AddrFrom16([16]byte(data[8:])), netip.AddrFrom16([16]byte(data[24:]))
	ip.Protocol, ip.Payload = data[6], ip.trim(data[40:], int(be.Uint16(data[4:])))
	return ip.extensions()
}

// extensions passes over IPv6's headers, as far as a fragment's own.
func (ip *IP) extensions() error {
	for !ip.Fragment() && ip.hasExtension() {
		kind, header, size := ip.Protocol, ip.Payload, 8
		if len(header) < size {
			return ErrHeader
		}
		switch kind {
		case fragment:
			ip.ID, ip.Offset, ip.More = be.Uint32(header[4:]), int(be.Uint16(header[2:])&^7), header[3]&1 != 0
		case authentication:
			size += 4 * int(header[1])
		default:
			size += 8 * int(header[1])
		}
		if len(header) < size {
			return ErrHeader
		}
		ip.Protocol, ip.Payload = header[0], header[size:]
	}
	return nil
}

// TCP's flags.
const (
	FIN = 1
	SYN = 2
	RST = 4
	ACK = 16
)

// Segment is a UDP datagram or a TCP segment.
type Segment struct {
	Source, Destination netip.AddrPort
	Payload             []byte
	Missing             int
	// Overstated is set if it is UDP's length, and not the capture, that makes bytes missing.
	Overstated bool

	TCP      bool
	Seq, Ack uint32
	Flags    uint8
}

// Segment reads a packet that is whole, or has been joined.
func (ip IP) Segment() (Segment, error) {
	ip.Offset, ip.More = 0, false
	if err := ip.extensions(); err != nil { // those that were inside the fragments
		return Segment{}, err
	}
	if !ip.hasSegment() || ip.Fragment() {
		return Segment{}, ErrOther
	}
	data := ip.Payload
	s := Segment{TCP: ip.Protocol == protocolTCP, Missing: ip.Missing}
	if len(data) < 8 || s.TCP && len(data) < 20 {
		return s, ErrHeader
	}
	s.Source, s.Destination = netip.AddrPortFrom(ip.Source, be.Uint16(data)), netip.AddrPortFrom(ip.Destination, be.Uint16(data[2:]))
	if !s.TCP {
		if length := int(be.Uint16(data[4:])); length >= 8 {
			s.Missing = max(length-len(data), 0)
			s.Overstated = s.Missing > 0 && ip.fits
			data = data[:length-s.Missing]
		}
		s.Payload = data[8:]
		return s, nil
	}
	size := 4 * int(data[12]>>4)
	if size < 20 || size > len(data) {
		return s, ErrHeader
	}
	s.Seq, s.Ack, s.Flags, s.Payload = be.Uint32(data[4:]), be.Uint32(data[8:]), data[13], data[size:]
	return s, nil
}
