package secure

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/netip"
)

// Key is a server's secret. Whoever holds it can mint tickets for that server
// and pose as it. It must be random; the zero Key is refused.
type Key [32]byte

// serverKeys is what a Key expands to.
type serverKeys struct {
	static  *ecdh.PrivateKey
	tickets []byte
}

func (k Key) expand() (serverKeys, error) {
	if k == (Key{}) {
		return serverKeys{}, errors.New("server key is all zeros: use 32 random bytes")
	}
	static, err := ecdh.X25519().NewPrivateKey(derive(k[:], nil, "tickwire 1 static"))
	if err != nil {
		return serverKeys{}, fmt.Errorf("derive the static key: %w", err)
	}
	return serverKeys{static: static, tickets: derive(k[:], nil, "tickwire 1 tickets")}, nil
}

// must unwraps calls that fail only on a wrong key size, which is constant here.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func derive(secret, salt []byte, label string) []byte {
	return must(hkdf.Key(sha256.New, secret, salt, label, keySize))
}

func newAEAD(key []byte) cipher.AEAD {
	return must(cipher.NewGCM(must(aes.NewCipher(key))))
}

func fill(rand io.Reader, buffers ...[]byte) error {
	if rand == nil {
		return errors.New("no source of randomness")
	}
	for _, b := range buffers {
		if _, err := io.ReadFull(rand, b); err != nil {
			return fmt.Errorf("read random bytes: %w", err)
		}
	}
	return nil
}

// macKey signs hellos and welcomes. Noise checks the psk only after a
// Diffie-Hellman; this lets either side turn a forgery away before one.
type macKey []byte

func newMACKey(psk [keySize]byte) macKey { return derive(psk[:], nil, "tickwire 1 mac") }

func (k macKey) sum(message []byte) []byte {
	h := hmac.New(sha256.New, k)
	h.Write(message)
	return h.Sum(nil)[:macSize]
}

func (k macKey) sign(message []byte) []byte { return append(message, k.sum(message)...) }

func (k macKey) verify(datagram []byte) bool {
	end := len(datagram) - macSize
	return hmac.Equal(datagram[end:], k.sum(datagram[:end]))
}

// prover makes cookies and path challenges: values that a peer can know only
// by receiving at an address. It keeps no state per address.
type prover struct {
	mac     hash.Hash
	scratch [64]byte
}

// proof is valid until the next call.
func (p *prover) proof(purpose byte, epoch uint64, dial dialID, addr netip.AddrPort) []byte {
	ip := addr.Addr().As16()
	b := append(p.scratch[:0], purpose)
	b = binary.BigEndian.AppendUint64(b, epoch)
	b = append(b, dial[:]...)
	b = append(b, ip[:]...)
	b = binary.BigEndian.AppendUint16(b, addr.Port())
	p.mac.Reset()
	p.mac.Write(b)
	return p.mac.Sum(p.scratch[:0])
}
