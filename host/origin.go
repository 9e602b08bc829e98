package host

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// origins are the sites, besides the server's own, whose pages may connect.
type origins []*url.URL

func parseOrigins(texts []string) (allowed origins, err error) {
	for _, text := range texts {
		if text == "*" {
			allowed = append(allowed, nil)
			continue
		}
		u, err := url.Parse(strings.ToLower(strings.TrimSuffix(text, "/")))
		if err != nil || u.Scheme == "" || u.Host == "" || u.String() != u.Scheme+"://"+u.Host || strings.Contains(strings.TrimPrefix(u.Host, "*."), "*") {
			return nil, fmt.Errorf("%q is no origin; write it like https://example.com, https://*.example.com or *", text)
		}
		u.Host = plainHost(u.Scheme, u.Host)
		allowed = append(allowed, u)
	}
	return allowed, nil
}

// plainHost leaves out the scheme's usual port, as a browser does.
func plainHost(scheme, host string) string {
	return strings.TrimSuffix(strings.ToLower(host), map[string]string{"http": ":80", "https": ":443"}[scheme])
}

// allow admits a program, which names no origin, and a page that is listed or that isOwn.
func (o origins) allow(r *http.Request, isOwn func(page *url.URL) bool) bool {
	text := r.Header.Get("Origin")
	if text == "" || slices.Contains(o, nil) {
		return true
	}
	page, err := url.Parse(strings.ToLower(text))
	return err == nil && page.Host != "" && (isOwn(page) || slices.ContainsFunc(o, func(listed *url.URL) bool {
		suffix, wild := strings.CutPrefix(listed.Host, "*")
		return listed.Scheme == page.Scheme && (listed.Host == page.Host || wild && strings.HasSuffix(page.Host, suffix))
	}))
}

func (o origins) allowHTTP(r *http.Request) bool {
	return o.allow(r, func(page *url.URL) bool {
		return page.Host == plainHost(page.Scheme, publicHost(r)) && (r.TLS == nil || page.Scheme == "https")
	})
}

// allowWebTransport goes by the host's name alone, since the page is on another port.
func (o origins) allowWebTransport(r *http.Request) bool {
	return o.allow(r, func(page *url.URL) bool {
		own := hostName(r.Host)
		return strings.EqualFold(page.Hostname(), own) || isLoopback(page.Hostname()) && isLoopback(own)
	})
}

// publicHost is the host and port that the client asked for. A page cannot forge
// the proxy's header: a WebSocket takes none, and a fetch would need our consent.
func publicHost(r *http.Request) string {
	if first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ","); first != "" {
		return strings.TrimSpace(first)
	}
	return r.Host
}

func hostName(hostPort string) string { return (&url.URL{Host: hostPort}).Hostname() }

func isLoopback(name string) bool {
	ip, _ := netip.ParseAddr(name)
	return ip.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost")
}

// A page that one node has served may follow its room to another.

func (s *Server) allowHTTP(r *http.Request) bool { return s.origins.allowHTTP(r) || s.fromSibling(r) }

func (s *Server) allowWebTransport(r *http.Request) bool {
	return s.origins.allowWebTransport(r) || s.fromSibling(r)
}

func (s *Server) fromSibling(r *http.Request) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.siblings[siblingKey(r.Header.Get("Origin"))]
}

// siblingKey is a URL's origin, with one name for all of this machine's.
func siblingKey(address string) string {
	u, err := url.Parse(strings.ToLower(address))
	switch {
	case err != nil:
		return address
	case isLoopback(u.Hostname()):
		return u.Scheme + "://localhost:" + u.Port()
	}
	return u.Scheme + "://" + plainHost(u.Scheme, u.Host)
}
