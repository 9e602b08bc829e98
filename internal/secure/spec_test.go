package secure

import (
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flynn/noise"
)

// These tests follow docs/wire-udp.md with none of the package's own helpers or
// constants, so that the page and the code cannot drift apart unnoticed.

func specKDF(secret, salt []byte, label string) []byte {
	return must(hkdf.Key(sha256.New, secret, salt, "tickwire 1 "+label, 32))
}

func specGCM(key []byte) noise.Cipher { return noise.CipherAESGCM.Cipher([32]byte(key)) }

func specTicket(key, id, psk []byte) []byte {
	public := must(noise.DH25519.DH(specKDF(key, nil, "static"), append([]byte{9}, make([]byte, 31)...)))
	times := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, 1_800_000_000e9), 1_800_000_030e9)
	header := slices.Concat([]byte{1}, id)
	sealed := specGCM(specKDF(specKDF(key, nil, "tickets"), id, "token")).Encrypt(nil, 0, header, slices.Concat(times, psk, []byte("\x03adaplaza")))
	return slices.Concat([]byte{1}, public, psk, header, sealed)
}

func TestDocumentedTicketIsWhatMintMakes(t *testing.T) {
	key, id, psk := strings.Repeat("\x01", 32), strings.Repeat("\x02", 16), strings.Repeat("\x03", 32)
	want := base64.RawURLEncoding.EncodeToString(specTicket([]byte(key), []byte(id), []byte(psk)))
	if got := must(Mint(Key([]byte(key)), testClaims, testStart, testTTL, strings.NewReader(id+psk))).String(); got != want {
		t.Errorf("Mint = %s, want %s", got, want)
	}
	if !strings.Contains(string(must(os.ReadFile("../../docs/wire-udp.md"))), want) {
		t.Errorf("the page's example should be %s", want)
	}
}

func TestDocumentedClientConnectsAndMoves(t *testing.T) {
	r := newRig(t)
	ticket := specTicket(testKey[:], make([]byte, 16), []byte(strings.Repeat("k", 32)))
	psk, token := ticket[33:65], ticket[65:]
	preamble := []byte("\xc0tw\x01sixteen byte id.")
	state := must(noise.NewHandshakeState(noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:     noise.HandshakeNK, Initiator: true, Random: seeded(3),
		PeerStatic: ticket[1:33], PresharedKey: psk, Prologue: slices.Concat(preamble, token),
	}))
	message, _, _, err := state.WriteMessage(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	sign := func(b []byte) []byte {
		mac := hmac.New(sha256.New, specKDF(psk, nil, "mac"))
		mac.Write(b)
		return slices.Concat(b, mac.Sum(nil)[:16])
	}
	expect := func(got []byte, prefix string, size int) []byte {
		t.Helper()
		if len(got) != size || !strings.HasPrefix(string(got), prefix) {
			t.Fatalf("got %x, want %d bytes starting %x", got, size, prefix)
		}
		return got
	}
	cookie := expect(r.toGate(home, sign(slices.Concat(preamble, make([]byte, 16), message, token))).Reply, "\xc1"+string(preamble[1:]), 36)
	welcome := expect(r.toGate(home, sign(slices.Concat(preamble, cookie[20:], message, token))).Reply, "\xc2"+string(preamble[1:]), 88)
	expect(welcome, string(sign(welcome[:72])), 88)
	id, first, second, err := state.ReadMessage(nil, welcome[20:72])
	if err != nil {
		t.Fatal(err)
	}
	up, down := first.Cipher(), second.Cipher()

	header := slices.Concat([]byte{0, 1, 2}, id)
	result := r.toGate(away, up.Encrypt(slices.Clone(header), 0x102, header, []byte("input")))
	expect(result.Payload, "input", 5)
	challenge := expect(result.Reply, "\x40\x00\x00", 23)
	header = slices.Concat([]byte{0x40, 1, 3}, id)
	r.toGate(away, up.Encrypt(slices.Clone(header), 0x103, header, must(down.Decrypt(nil, 0, challenge[:3], challenge[3:]))))
	r.wantAddr(result.Session, away)
	data := expect(serverPacket(result.Session, "state"), "\x00\x00\x01", 24)
	expect(must(down.Decrypt(nil, 1, data[:3], data[3:])), "state", 5)
}
