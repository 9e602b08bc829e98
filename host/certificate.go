package host

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"os"
	"sync"
	"time"
)

// certificates is a source of the server's TLS certificate. It is safe for concurrent use.
type certificates interface {
	get(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// hashes returns those to pin, or none if an authority vouches for it.
	hashes() []string
}

const (
	day = 24 * time.Hour
	// A browser pins only a P-256 certificate that lasts under 14 days. Ours starts
	// early and ends late, for clients whose clocks are wrong.
	backdate, lifetime, renewAfter = 2 * day, 11 * day, 5 * day
	// overlap is how long a new certificate is announced before it is served.
	overlap = time.Hour
	// reloadGap is the least time between two looks at the certificate's files.
	reloadGap = time.Second
)

// pinned makes its own certificates, and renews them as they are asked for.
type pinned struct {
	now func() time.Time

	mu sync.Mutex
	// held has the one being served, and its successor once there is one.
	held []*tls.Certificate
}

func (p *pinned) renew() ([]*tls.Certificate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.now()
	age := func(i int) time.Duration { return now.Sub(p.held[i].Leaf.NotBefore) - backdate }
	// Nobody may have asked for weeks, or the clock may have been set back.
	for len(p.held) > 0 && (age(0) > lifetime-backdate || age(0) < -overlap || len(p.held) > 1 && age(1) > overlap) {
		p.held = p.held[1:]
	}
	if len(p.held) == 0 || len(p.held) == 1 && age(0) > renewAfter {
		fresh, err := selfSigned(now)
		if err != nil {
			return nil, err
		}
		p.held = append(p.held, fresh)
	}
	return p.held, nil
}

func (p *pinned) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	held, err := p.renew()
	if err != nil {
		return nil, err
	}
	return held[0], nil
}

func (p *pinned) hashes() (hashes []string) {
	held, _ := p.renew() // with none, clients fall back to WebSocket
	for _, c := range held {
		sum := sha256.Sum256(c.Leaf.Raw)
		hashes = append(hashes, hex.EncodeToString(sum[:]))
	}
	return hashes
}

func selfSigned(now time.Time) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "tickwire"}, NotBefore: now.Add(-backdate), NotAfter: now.Add(lifetime),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// certificateFiles reads a certificate again when its files have changed.
type certificateFiles struct {
	certFile, keyFile string
	now               func() time.Time

	mu        sync.Mutex
	current   *tls.Certificate
	checkedAt time.Time
	// tried is the content of both files when they were last read.
	tried string
}

func loadCertificate(certFile, keyFile string, now func() time.Time) (*certificateFiles, error) {
	if certFile == "" || keyFile == "" {
		return nil, errors.New("give both CertFile and KeyFile, or neither")
	}
	f := &certificateFiles{certFile: certFile, keyFile: keyFile, now: now}
	return f, f.reload()
}

// reload reports each bad state of the files once.
func (f *certificateFiles) reload() error {
	cert, certErr := os.ReadFile(f.certFile)
	key, keyErr := os.ReadFile(f.keyFile)
	content := fmt.Sprintf("%s\x00%s", cert, key)
	if f.checkedAt = f.now(); content == f.tried {
		return nil
	}
	f.tried = content
	if err := errors.Join(certErr, keyErr); err != nil {
		return fmt.Errorf("read the certificate: %w", err)
	}
	pair, err := tls.X509KeyPair(withoutMark(cert), withoutMark(key))
	if err != nil {
		return fmt.Errorf("load the certificate %s with the key %s: %w", f.certFile, f.keyFile, err)
	}
	f.current = &pair
	return nil
}

// withoutMark drops the byte-order mark that an editor may have added.
func withoutMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

func (f *certificateFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.now().Sub(f.checkedAt) >= reloadGap {
		if err := f.reload(); err != nil {
			log.Printf("tickwire: %v; the last good one stays in use", err)
		}
	}
	return f.current, nil
}

func (f *certificateFiles) hashes() []string { return nil }
