package host

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	defaultJoinRate = 60
	// maxThrottled bounds the addresses that are remembered. Whoever has more can outdo any limit by address.
	maxThrottled = 1 << 14
)

// throttle limits how often each address asks for a seat, since a guest costs nothing and a request holds one.
type throttle struct {
	// perMinute is also the burst. A negative one is no limit.
	perMinute int

	mu sync.Mutex
	// An address that is silent for a minute has its whole burst again, so two generations are enough.
	recent, older map[netip.Addr]*rate.Limiter
	turned        time.Time
}

func (t *throttle) allow(now time.Time, r *http.Request) bool {
	from, public := outsider(r)
	if !public || t.perMinute < 0 {
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.recent == nil || len(t.recent) >= maxThrottled || now.Sub(t.turned) > time.Minute {
		t.recent, t.older, t.turned = map[netip.Addr]*rate.Limiter{}, t.recent, now
	}
	limiter := t.recent[from]
	if limiter == nil {
		if limiter = t.older[from]; limiter == nil {
			limiter = rate.NewLimiter(rate.Limit(t.perMinute)/60, t.perMinute)
		}
		t.recent[from] = limiter
	}
	return limiter.AllowN(now, 1)
}

// outsider returns the last public address that a request came through. Each private one is
// taken for a proxy of the operator's, and believed about the one before it.
func outsider(r *http.Request) (netip.Addr, bool) {
	hops := append(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ","), r.RemoteAddr)
	for _, hop := range slices.Backward(hops) {
		hop = strings.TrimSpace(hop)
		addr, err := netip.ParseAddr(hop)
		if err != nil {
			withPort, err := netip.ParseAddrPort(hop)
			if err != nil {
				break
			}
			addr = withPort.Addr()
		}
		if addr = addr.Unmap(); addr.IsGlobalUnicast() && !addr.IsPrivate() {
			if addr.Is6() { // one machine may have a whole /64
				addr = netip.PrefixFrom(addr, 64).Masked().Addr()
			}
			return addr, true
		}
	}
	return netip.Addr{}, false
}
