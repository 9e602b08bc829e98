package secure

import (
	"crypto/ecdh"
	"crypto/subtle"
	"errors"
	"io"
	"slices"

	"github.com/flynn/noise"
)

// noiseConfig is what both ends of Noise_NKpsk0_25519_AESGCM_SHA256 share. The
// static key is nil on the client.
func noiseConfig(static *ecdh.PrivateKey, rand io.Reader, psk, preamble, token []byte) noise.Config {
	dh := &x25519{DHFunc: noise.DH25519}
	config := noise.Config{
		CipherSuite:  noise.NewCipherSuite(dh, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:      noise.HandshakeNK,
		Initiator:    static == nil,
		Random:       rand,
		PresharedKey: psk,
		Prologue:     slices.Concat(preamble, token),
	}
	if static != nil {
		config.StaticKeypair = dh.keep(static)
	}
	return config
}

// x25519 is noise.DH25519 with the private keys kept parsed. Parsing one costs
// a scalar multiplication, so this halves the work of a handshake.
type x25519 struct {
	noise.DHFunc
	keys []*ecdh.PrivateKey
}

func (x *x25519) keep(key *ecdh.PrivateKey) noise.DHKey {
	x.keys = append(x.keys, key)
	return noise.DHKey{Private: key.Bytes(), Public: key.PublicKey().Bytes()}
}

func (x *x25519) GenerateKeypair(rand io.Reader) (noise.DHKey, error) {
	var secret [keySize]byte
	if err := fill(rand, secret[:]); err != nil {
		return noise.DHKey{}, err
	}
	key, err := ecdh.X25519().NewPrivateKey(secret[:])
	if err != nil {
		return noise.DHKey{}, err
	}
	return x.keep(key), nil
}

func (x *x25519) DH(private, public []byte) ([]byte, error) {
	peer, err := ecdh.X25519().NewPublicKey(public)
	if err != nil {
		return nil, err
	}
	for _, key := range x.keys {
		if subtle.ConstantTimeCompare(key.Bytes(), private) == 1 {
			return key.ECDH(peer)
		}
	}
	return nil, errors.New("private key is not one of this handshake's")
}
