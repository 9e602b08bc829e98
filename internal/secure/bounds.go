package secure

import (
	"math"
	"net/netip"
	"slices"
	"time"
)

// Bounds on the work and memory that handshakes can claim.
const (
	// handshakeRate is how many key agreements a Gate does each second, and
	// handshakeBurst how many at once: a few milliseconds of one tick.
	handshakeRate  = 600
	handshakeBurst = 24
	// A dialer's retries stay within a port's rate of hellos, and a crowd behind
	// one address reaches handshakeRate before a host's.
	portHelloRate, portHelloBurst = 4, 8
	hostHelloRate, hostHelloBurst = 2000, 128
	maxSources                    = 1 << 15
	// pendingTimeout is how long a welcomed client has to send a data packet.
	pendingTimeout = 10 * time.Second
	// maxPending is more than handshakeRate admits in one pendingTimeout.
	maxPending = 8192
	// maxPendingPerTicket keeps one ticket from using up handshakeRate.
	maxPendingPerTicket = 4
	// maxSpent is more than handshakeRate admits in one MaxTTL.
	maxSpent = 1 << 18
	// maxExpirePerCall bounds the entries of each kind that one Expire forgets.
	maxExpirePerCall = 1024
)

// bucket is a token bucket, kept as the time at which it is full again.
type bucket struct{ full time.Duration }

func (b *bucket) take(now time.Duration, rate, burst int) bool {
	cost := time.Second / time.Duration(rate)
	full := max(b.full, now) + cost
	if full-now > time.Duration(burst)*cost {
		return false
	}
	b.full = full
	return true
}

// sources limits the hellos that are read from each proven address. Opening a token derives two keys,
// so one machine could otherwise keep the socket from being read, with no ticket at all.
type sources struct {
	ports map[netip.AddrPort]bucket
	hosts map[netip.Addr]bucket
	epoch time.Duration
}

func (s *sources) take(now time.Duration, from netip.AddrPort) bool {
	if s.ports == nil || len(s.ports) >= maxSources {
		s.ports, s.hosts = map[netip.AddrPort]bucket{}, map[netip.Addr]bucket{}
	}
	host := from.Addr()
	if host.Is6() { // one machine may have a whole /64
		host = netip.PrefixFrom(host, 64).Masked().Addr()
	}
	byPort, byHost := s.ports[from], s.hosts[host]
	if !byPort.take(now, portHelloRate, portHelloBurst) || !byHost.take(now, hostHelloRate, hostHelloBurst) {
		return false
	}
	s.ports[from], s.hosts[host] = byPort, byHost
	return true
}

// expire forgets all of them once in each epoch of the cookies.
func (s *sources) expire(now time.Duration) {
	if epoch := now / cookieEpoch; epoch > s.epoch {
		*s = sources{epoch: epoch}
	}
}

// attempt is one Dialer's handshake.
type attempt struct {
	ticket   ticketID
	expiry   int64 // the ticket's
	dial     dialID
	deadline time.Duration
	welcome  []byte   // nil if the Noise message was bad
	session  *Session // nil then too, and once it has opened
	pass     *Pass    // if that is what its ticket is
	lost     bool     // its ticket has been spent
}

// pendingSet holds the attempts of the last pendingTimeout.
type pendingSet struct {
	queue    []*attempt              // oldest first
	byTicket map[ticketID][]*attempt // those whose ticket is unspent
}

func (p *pendingSet) find(id ticketID, dial dialID) *attempt {
	for _, a := range p.byTicket[id] {
		if a.dial == dial {
			return a
		}
	}
	return nil
}

func (p *pendingSet) hasRoom(id ticketID) bool {
	return len(p.queue) < maxPending && len(p.byTicket[id]) < maxPendingPerTicket
}

func (p *pendingSet) add(a *attempt) {
	p.queue = append(p.queue, a)
	p.byTicket[a.ticket] = append(p.byTicket[a.ticket], a)
}

// settle ends the race for a ticket. The losers are marked, not left to the
// spent set, because they may outlive the ticket's entry there.
func (p *pendingSet) settle(id ticketID) {
	for _, a := range p.byTicket[id] {
		a.lost = true
	}
}

func (p *pendingSet) popExpired(now time.Duration) *attempt {
	if len(p.queue) == 0 || now < p.queue[0].deadline {
		return nil
	}
	a := p.queue[0]
	p.queue[0], p.queue = nil, p.queue[1:]
	if rest := slices.DeleteFunc(p.byTicket[a.ticket], func(b *attempt) bool { return b == a }); len(rest) > 0 {
		p.byTicket[a.ticket] = rest
	} else {
		delete(p.byTicket, a.ticket)
	}
	return a
}

// spentSet remembers used tickets until they expire.
type spentSet struct {
	by    map[ticketID]dialID
	queue []spentTicket // in order of spending
	// horizon is the latest expiry among forgotten tickets. Those that expire
	// no later are refused, so neither overflow nor a wall clock that is set
	// back revives one.
	horizon int64
}

type spentTicket struct {
	id     ticketID
	expiry int64
}

func newSpentSet() spentSet {
	return spentSet{by: map[ticketID]dialID{}, horizon: math.MinInt64}
}

func (s *spentSet) add(id ticketID, by dialID, expiry int64) {
	if len(s.queue) >= maxSpent {
		s.forgetOldest()
	}
	s.by[id] = by
	s.queue = append(s.queue, spentTicket{id, expiry})
}

func (s *spentSet) expire(wall int64) {
	for n := 0; n < maxExpirePerCall && len(s.queue) > 0 && s.queue[0].expiry <= wall; n++ {
		s.forgetOldest()
	}
}

func (s *spentSet) forgetOldest() {
	s.horizon = max(s.horizon, s.queue[0].expiry)
	delete(s.by, s.queue[0].id)
	s.queue = s.queue[1:]
}
