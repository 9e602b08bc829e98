package host_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
)

// These tests change what the whole process trusts, so they are not parallel.
func trust(t *testing.T, certificate *x509.Certificate) {
	usual, roots := http.DefaultTransport, x509.NewCertPool()
	roots.AddCert(certificate)
	http.DefaultTransport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}}
	t.Cleanup(func() { http.DefaultTransport = usual })
}

func writeCertificate(t *testing.T, options host.Options) *x509.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	check(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	check(t, err)
	check(t, os.WriteFile(options.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))
	check(t, os.WriteFile(options.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}), 0o600))
	certificate, err := x509.ParseCertificate(der)
	check(t, err)
	return certificate
}

func (s *served) playAt(url string) {
	s.t.Helper()
	for _, transport := range []tickwire.Transport{tickwire.UDP, tickwire.WebSocket, tickwire.WebTransport} {
		c, err := s.try(url, tickwire.DialOptions{Transport: transport})
		check(s.t, err)
		s.play(c, 5)
	}
}

func TestCertificateFilesAreReloaded(t *testing.T) {
	dir := t.TempDir()
	options := host.Options{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
	trust(t, writeCertificate(t, options))
	s := serve(t, options)
	s.playAt(s.URL())
	early, err := s.try(s.URL(), tickwire.DialOptions{Transport: tickwire.WebTransport})
	check(t, err)
	if _, offer := request(t, http.MethodGet, s.URL()+"transports", nil); offer.WebTransport.URL == "" || offer.WebTransport.Hashes != nil {
		t.Errorf("got %+v, want nothing to pin", offer)
	}

	trust(t, writeCertificate(t, options))
	eventually(t, "the new certificate was served", func() bool {
		_, err := s.try(s.URL(), tickwire.DialOptions{Transport: tickwire.WebSocket})
		return err == nil
	})
	s.playAt(s.URL())
	s.play(early, 6)
}

func TestItWorksBehindATLSProxy(t *testing.T) {
	s := serve(t, host.Options{})
	inner, err := url.Parse(s.URL())
	check(t, err)
	proxy := httptest.NewTLSServer(http.StripPrefix("/arcade", &httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(inner)
			r.SetXForwarded()
		},
	}))
	t.Cleanup(proxy.Close)
	trust(t, proxy.Certificate())
	s.playAt(proxy.URL + "/arcade")
	if _, got := request(t, http.MethodPost, proxy.URL+"/arcade/join", http.Header{"Origin": {proxy.URL}}); got.Ticket == "" {
		t.Errorf("the proxy's own page got %+v", got)
	}
}

func TestAPinnedCertificateMustMatch(t *testing.T) {
	t.Parallel()
	impostor := serve(t, host.Options{})
	s := serve(t, host.Options{PublicAddr: impostor.Addr()})
	_, err := s.try(s.Addr(), tickwire.DialOptions{Transport: tickwire.WebTransport})
	wantError(t, err, "not the one that it named")
}
