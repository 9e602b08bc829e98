package capture

import "errors"

// Link is a LINKTYPE number, which says what header a frame starts with.
type Link uint16

// The links that are read.
const (
	Loopback    Link = 0
	Ethernet    Link = 1
	Raw         Link = 101
	Cooked      Link = 113
	Cooked2     Link = 276
	rawBSD      Link = 12
	rawOpenBSD  Link = 14
	loopOpenBSD Link = 108
	rawIPv4     Link = 228
	rawIPv6     Link = 229
)

// Why a frame has no UDP or TCP to read.
var (
	ErrLink   = errors.New("an unknown link type")
	ErrOther  = errors.New("neither UDP nor TCP")
	ErrHeader = errors.New("a damaged or snapped header")
)

const (
	etherIPv4, etherIPv6                = 0x0800, 0x86dd
	etherVLAN, etherOuter, etherOldQinQ = 0x8100, 0x88a8, 0x9100
)

// network returns what follows the link's header.
func (f Frame) network() ([]byte, error) {
	var typeAt, size int
	switch f.Link {
	case Raw, rawBSD, rawOpenBSD, rawIPv4, rawIPv6:
		return f.Data, nil
	case Loopback, loopOpenBSD: // the number for IPv6 depends on the system, so IP's own version decides
		return f.Data[min(4, len(f.Data)):], nil
	case Ethernet:
		typeAt, size = 12, 14
	case Cooked:
		typeAt, size = 14, 16
	case Cooked2:
		typeAt, size = 0, 20
	default:
		return nil, ErrLink
	}
	for ; len(f.Data) >= size; typeAt, size = size+2, size+4 {
		switch be.Uint16(f.Data[typeAt:]) {
		case etherIPv4, etherIPv6:
			return f.Data[size:], nil
		case etherVLAN, etherOuter, etherOldQinQ:
		default:
			return nil, ErrOther
		}
	}
	return nil, ErrHeader
}

// Recognize reports whether bytes that came with no link type are a frame, as in a dump from tcpdump or Wireshark.
func Recognize(data []byte) (Frame, bool) {
	for _, link := range [...]Link{Raw, Loopback, Ethernet, Cooked, Cooked2} {
		frame := Frame{Link: link, Data: data}
		ip, err := frame.IP()
		if err != nil {
			continue
		}
		header, _ := frame.network()
		if named := link != Raw && link != Loopback; named || ip.fills || ip.Source.Is4() && checksumHolds(header) {
			return frame, true
		}
	}
	return Frame{}, false
}

func checksumHolds(ipv4 []byte) bool {
	var sum uint32
	for at := 0; at < 4*int(ipv4[0]&15); at += 2 {
		sum += uint32(be.Uint16(ipv4[at:]))
	}
	return sum%0xffff == 0
}
