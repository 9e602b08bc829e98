package ryzom

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"maps"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire/compat/ryzom/internal/conn"
	"github.com/tickwire/tickwire/internal/foreign/ryzomwire"
)

const firstGuest = 1_000_000_000

var errLoggedInAgain = fmt.Errorf("%w: the user logged in again", ErrKicked)

// cookieJar has the unused cookies, with the time at which each expires.
type cookieJar struct {
	expiries map[ryzomwire.Cookie]time.Duration
	soonest  time.Duration // none expires before this
}

func (j *cookieJar) prune(now time.Duration) {
	if now < j.soonest {
		return
	}
	j.soonest = 1<<63 - 1
	maps.DeleteFunc(j.expiries, func(_ ryzomwire.Cookie, expiry time.Duration) bool {
		if expiry > now {
			j.soonest = min(j.soonest, expiry)
		}
		return expiry <= now
	})
}

// IssueCookie returns the text with which a user can log in once, within CookieLifetime.
// It holds 64 random bits. Hand it over by a safe way, such as HTTPS.
func (s *Server) IssueCookie(user uint32) (string, error) {
	var secret [8]byte
	_, _ = rand.Read(secret[:]) // it never fails
	cookie := ryzomwire.Cookie{Address: binary.BigEndian.Uint32(secret[:]), Key: binary.BigEndian.Uint32(secret[4:]), User: user}

	s.mu.Lock()
	defer s.mu.Unlock()
	jar, now, limit := &s.cookies, s.now(), s.options.MaxCookies
	if len(jar.expiries) >= limit {
		jar.prune(now)
	}
	if len(jar.expiries) >= limit {
		s.stats.CookiesRefused++
		return "", fmt.Errorf("%w: MaxCookies is %d, and so many are unused", ErrLimit, limit)
	}
	if jar.expiries == nil {
		jar.expiries = map[ryzomwire.Cookie]time.Duration{}
	}
	expiry := now + min(s.options.CookieLifetime, 1<<62)
	jar.expiries[cookie], jar.soonest = expiry, min(jar.soonest, expiry)
	return cookie.String(), nil
}

// login handles a LOGIN from an address that no one is using. One that is refused keeps its
// cookie, so a client that repeats it gets in when there is room, or its old self has gone.
func (s *Server) login(from netip.AddrPort, now time.Duration) {
	cookie := s.in.Cookie
	if expiry, issued := s.cookies.expiries[cookie]; !s.options.AnyCookie && (!issued || now >= expiry) {
		s.stats.BadCookies++
		s.log.Warn("ryzom: refused a login whose cookie is unknown, used or expired", "from", from)
		return
	}
	user := cookie.User
	if s.options.AnyCookie && user == ryzomwire.NoUser {
		user = s.guest()
	}
	if inLimbo := s.byAddr[from]; inLimbo != nil {
		inLimbo.link.End(nil)
		s.sweep()
	}
	if refusal := s.refusal(from, user); refusal != "" {
		s.stats.LoginsRefused++
		s.log.Warn("ryzom: refused a login", "from", from, "user", user, "because", refusal)
		return
	}
	delete(s.cookies.expiries, cookie)

	language := s.in.Language[:min(len(s.in.Language), maxLanguage)]
	p := &Peer{server: s, addr: from, user: user, language: string(language), loginAt: now}
	p.visual.Budget = s.options.VisualBudget
	p.link = conn.NewServer(&s.config, (*peerApp)(p), &p.visual, now)
	s.peers, s.byAddr[from], s.byUser[user] = append(s.peers, p), p, p
	s.perNetwork[networkOf(from)]++
	s.stats.Pending++
}

// guest returns an id that no peer has.
func (s *Server) guest() uint32 {
	for {
		user := s.nextGuest
		if s.nextGuest = max(user+1, firstGuest); s.byUser[user] == nil {
			return user
		}
	}
}

// refusal says why a login with a good cookie must wait, and kicks the user's earlier connection.
func (s *Server) refusal(from netip.AddrPort, user uint32) string {
	switch earlier := s.byUser[user]; {
	case earlier != nil:
		earlier.link.Kick(errLoggedInAgain)
		return "the user is connected"
	case len(s.peers) >= s.options.MaxPeers:
		return "MaxPeers"
	case s.stats.Pending >= s.options.MaxPending:
		return "MaxPending"
	case s.perNetwork[networkOf(from)] >= s.options.MaxPerAddress && !from.Addr().IsLoopback():
		return "MaxPerAddress"
	}
	return ""
}

// forget undoes a login, but for the peer's place in the list.
func (s *Server) forget(p *Peer) {
	delete(s.byAddr, p.addr)
	delete(s.byUser, p.user)
	network := networkOf(p.addr)
	if s.perNetwork[network]--; s.perNetwork[network] == 0 {
		delete(s.perNetwork, network)
	}
	if p.joined {
		s.events = append(s.events, event{kind: left, peer: p})
	} else {
		s.stats.Pending--
	}
}

func networkOf(addr netip.AddrPort) netip.Prefix {
	network, _ := addr.Addr().Prefix(min(addr.Addr().BitLen(), 64))
	return network
}
