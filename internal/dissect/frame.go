package dissect

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/dissect/capture"
)

const (
	otherTraffic = "other traffic"
	// maxFragments is twice what the largest datagram takes on the smallest usual link.
	maxFragments = 256
	maxDatagram  = 1 << 16
	// fragmentLife is as long as systems wait for the rest. An id comes round again, and must not meet old fragments.
	fragmentLife = time.Minute
)

// frame reads one of a capture. Its sender is as told, unless its conversation says otherwise.
func (d *dissector) frame(at origin, frame capture.Frame, told side) {
	ip, err := frame.IP()
	fragments := 0
	if err == nil && ip.Fragment() {
		if fragments = d.defragment(&ip, at.time); fragments == 0 {
			return
		}
	}
	var s capture.Segment
	if err == nil {
		s, err = ip.Segment()
	}
	switch {
	case errors.Is(err, capture.ErrLink):
		d.unknownLink = fmt.Errorf("its link type, %d, is not Ethernet, loopback, raw IP or Linux cooked", frame.Link)
		d.skip("unknown link type")
	case errors.Is(err, capture.ErrHeader):
		d.skip("damaged or snapped header")
	case err != nil || !d.wants(s):
		d.skip(otherTraffic)
	case s.TCP:
		d.segment(at, s, told)
	default:
		v := d.visitBetween(at, s.Source, s.Destination, false)
		if fragments > 0 {
			v.note("joined from %d IP fragments", fragments)
		}
		v.datagram(s, told)
	}
}

func (v *visit) note(format string, args ...any) {
	v.packet.notes = append(v.packet.notes, fmt.Sprintf(format, args...))
}

func (v *visit) datagram(s capture.Segment, told side) {
	v.orient(told, func() side { return v.protocol.sender(s.Payload) }, func() side {
		from, _ := v.likelier(s.Payload)
		return from
	})
	v.packet.reading = v.protocol.datagram(v, s.Payload)
	if s.Overstated {
		v.packet.fail(faultAt(8*len(s.Payload), "the UDP header claims %d bytes more than its IP packet has", s.Missing))
	} else if s.Missing > 0 {
		v.note("the capture kept %d of its %d bytes; raise the snap length", len(s.Payload), len(s.Payload)+s.Missing)
		v.packet.fail(faultAt(8*len(s.Payload), "the rest was not captured"))
	}
	v.emit(v.packet)
}

func (d *dissector) wants(s capture.Segment) bool {
	either := func(is func(netip.AddrPort) bool) bool { return is(s.Source) || is(s.Destination) }
	switch {
	case s.TCP && d.protocol.stream == nil:
		return false
	case len(d.Ports) > 0:
		return either(func(end netip.AddrPort) bool { return slices.Contains(d.Ports, end.Port()) })
	}
	return s.TCP || !either(isChatter) || either(d.isUsual) || either(d.isNamedServer)
}

// isChatter reports whether a UDP port is that of DNS, DHCP, NTP, NetBIOS, QUIC or local discovery, which fill any capture.
func isChatter(end netip.AddrPort) bool {
	switch end.Port() {
	case 53, 67, 68, 123, 137, 138, 443, 546, 547, 1900, 3702, 5353, 5355:
		return true
	}
	return false
}

type fragmentKey struct {
	source, destination netip.Addr
	protocol            uint8
	id                  uint32
}

// defragment keeps a fragment. With the last that a packet lacked, it makes ip that packet, and says of how many.
func (d *dissector) defragment(ip *capture.IP, now time.Time) (fragments int) {
	key := fragmentKey{ip.Source, ip.Destination, ip.Protocol, ip.ID}
	if ip.Missing > 0 { // it can never be whole, but its start can be shown
		if ip.Offset > 0 {
			d.skip("snapped IP fragment")
			return 0
		}
		return 1
	}
	p := state[pieces](d.memory, key, 0)
	if len(p.at) > 0 && now.Sub(p.began).Abs() > fragmentLife {
		*p = pieces{}
		d.summary.Unfinished++
	}
	if len(p.at) == 0 {
		p.began = now
	}
	if p.add(ip.Offset, ip.Payload); !ip.More {
		p.total = ip.Offset + len(ip.Payload)
	}
	if len(p.at) > maxFragments || p.size > maxDatagram {
		d.memory.drop(key)
		d.skip("IP fragments that do not fit together")
		return 0
	}
	d.memory.keep(key, p, p.cost())
	if p.total == 0 || p.size < p.total {
		return 0
	}
	d.memory.drop(key)
	var whole []byte
	for len(whole) < p.total {
		next := p.at[len(whole)]
		if len(next) == 0 {
			d.skip("IP fragments that do not fit together")
			return 0
		}
		whole = append(whole, next...)
	}
	ip.Payload = whole
	return len(p.at)
}
