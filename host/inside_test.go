package host

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPinnedCertificatesAreRenewedInTime(t *testing.T) {
	now, random := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), rand.New(rand.NewPCG(1, 2))
	p, served := &pinned{now: func() time.Time { return now }}, map[string]bool{}
	gaps := []time.Duration{time.Minute, 59 * time.Minute, 7 * time.Hour, 7 * time.Hour, 3 * day, 40 * day, -30 * day}
	for range 1000 {
		now = now.Add(gaps[random.IntN(len(gaps))])
		announced := p.hashes()
		now = now.Add(30 * time.Second)
		leaf := must(p.get(nil)).Leaf
		sum := sha256.Sum256(leaf.Raw)
		hash := hex.EncodeToString(sum[:])
		key, _ := leaf.PublicKey.(*ecdsa.PublicKey)
		if served[hash] = true; !slices.Contains(announced, hash) || len(announced) > 2 || key == nil || key.Params().Name != "P-256" ||
			leaf.NotAfter.Sub(leaf.NotBefore) >= 14*day || leaf.NotAfter.Sub(now) < day || now.Sub(leaf.NotBefore) < day {
			t.Fatalf("at %v it served one from %v to %v, and had announced %d", now, leaf.NotBefore, leaf.NotAfter, len(announced))
		}
	}
	if len(served) < 100 || len(served) > 600 {
		t.Errorf("it served %d certificates", len(served))
	}
}

func TestHalfWrittenCertificateFilesChangeNothing(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	certFile, keyFile := filepath.Join(dir, "cert"), filepath.Join(dir, "key")
	// As an editor on Windows would save it.
	write := func(name, kind string, der []byte) {
		text := "\ufeff" + string(bytes.ReplaceAll(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), []byte("\n"), []byte("\r\n")))
		must(0, os.WriteFile(name, []byte(text), 0o600))
	}
	first, second := must(selfSigned(now)), must(selfSigned(now))
	write(certFile, "CERTIFICATE", first.Leaf.Raw)
	write(keyFile, "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(first.PrivateKey)))
	files := must(loadCertificate(certFile, keyFile, func() time.Time { return now }))
	serves := func(want *x509.Certificate) {
		t.Helper()
		if now = now.Add(reloadGap); !must(files.get(nil)).Leaf.Equal(want) {
			t.Error("it serves the wrong certificate")
		}
	}
	write(certFile, "CERTIFICATE", second.Leaf.Raw)
	serves(first.Leaf)
	must(0, os.Remove(keyFile))
	serves(first.Leaf)
	write(keyFile, "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(second.PrivateKey)))
	serves(second.Leaf)
}

func TestANewStrangerDisplacesTheOldestButNoPlayer(t *testing.T) {
	l := &lobby{Listener: must(net.Listen("tcp", "127.0.0.1:0")), limit: 2}
	defer func() { _ = l.Close() }()
	var visitors []net.Conn
	for i := range 4 {
		near := must(net.Dial("tcp", l.Addr().String()))
		defer func() { _ = near.Close() }()
		if visitors = append(visitors, must(l.Accept())); i == 0 {
			visitors[0].(*visitor).admit()
		}
	}
	for i, v := range visitors {
		if _, err := io.WriteString(v, "hello"); (err != nil) != (i == 1) {
			t.Errorf("writing to visitor %d gave %v", i, err)
		}
		_ = v.Close()
	}
	if l.strangers.Len() != 0 {
		t.Errorf("%d strangers are left", l.strangers.Len())
	}
}

func TestACrowdIsAcceptedAtAPaceAndALoneVisitorAtOnce(t *testing.T) {
	var l lobby
	now := time.Hour
	for range 1000 {
		now += l.charge(now)
	}
	if took := now - time.Hour; took != (1000-acceptBurst)*acceptGap {
		t.Errorf("a thousand took %v", took)
	}
	if wait := l.charge(now + acceptGap); wait != 0 {
		t.Errorf("the next had to wait %v", wait)
	}
}
