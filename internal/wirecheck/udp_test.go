package wirecheck

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/flynn/noise"
)

func kdf(secret, salt []byte, label string) []byte {
	return must(hkdf.Key(sha256.New, secret, salt, "tickwire 1 "+label, 32))
}

func withMAC(psk, datagram []byte) []byte {
	mac := hmac.New(sha256.New, kdf(psk, nil, "mac"))
	mac.Write(datagram)
	return slices.Concat(datagram, mac.Sum(nil)[:16])
}

func gcm(key []byte) cipher.AEAD { return must(cipher.NewGCM(must(aes.NewCipher(key)))) }

func nonce(n int) []byte { return binary.BigEndian.AppendUint64(make([]byte, 4), uint64(n)) }

func fetchTicket(addr string) string {
	response, err := http.Post("http://"+addr+"/join", "", nil)
	expect(err == nil, "%v", err)
	defer func() { _ = response.Body.Close() }()
	var answer map[string]any
	expect(json.NewDecoder(response.Body).Decode(&answer) == nil && answer["version"] == 1.0, "/join: %s", response.Status)
	return answer["ticket"].(string)
}

func mint(key []byte, issued time.Time, life time.Duration, player, room string) string {
	ticketID, psk := bytes.Repeat([]byte{2}, 16), bytes.Repeat([]byte{3}, 32) // as in the document's example
	public := must(ecdh.X25519().NewPrivateKey(kdf(key, nil, "static"))).PublicKey().Bytes()
	header := slices.Concat([]byte{1}, ticketID)
	times := binary.BigEndian.AppendUint64(nil, uint64(issued.UnixNano()))
	times = binary.BigEndian.AppendUint64(times, uint64(issued.Add(life).UnixNano()))
	grant := slices.Concat(times, psk, []byte{byte(len(player))}, []byte(player+room))
	sealed := gcm(kdf(kdf(key, nil, "tickets"), ticketID, "token")).Seal(nil, nonce(0), grant, header)
	return base64.RawURLEncoding.EncodeToString(slices.Concat([]byte{1}, public, psk, header, sealed))
}

type session struct {
	socket         net.Conn
	connection     []byte
	out, in        cipher.AEAD
	sent, expected int
}

func (s *session) read(wait time.Duration) []byte {
	buffer := make([]byte, 2048)
	_ = s.socket.SetReadDeadline(time.Now().Add(wait))
	n, _ := s.socket.Read(buffer) // an error is a loss
	expect(n <= 1200, "a datagram of %d bytes", n)
	return buffer[:n]
}

func (s *session) shake(text string) {
	ticket := must(base64.RawURLEncoding.DecodeString(text))
	psk, token := ticket[33:65], ticket[65:]
	preamble := []byte("\xc0tw\x01" + rand.Text()[:16])
	state := must(noise.NewHandshakeState(noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:     noise.HandshakeNK, Initiator: true, PeerStatic: ticket[1:33], PresharedKey: psk,
		Prologue: slices.Concat(preamble, token),
	}))
	first, _, _, err := state.WriteMessage(nil, nil)
	expect(err == nil && ticket[0] == 1, "ticket of version %d: %v", ticket[0], err)
	cookie := make([]byte, 16)
	for range 120 {
		must(s.socket.Write(withMAC(psk, slices.Concat(preamble, cookie, first, token))))
		switch reply := s.read(500 * time.Millisecond); {
		case len(reply) < 20 || !bytes.Equal(reply[1:20], preamble[1:]):
		case reply[0] == 0xC1 && len(reply) == 36:
			cookie = reply[20:]
		default:
			expect(reply[0] == 0xC2 && bytes.Equal(reply, withMAC(psk, reply[:72])), "no welcome: % x", reply)
			connection, out, in, err := state.ReadMessage(nil, reply[20:72])
			expect(err == nil, "%v", err)
			outKey, inKey := out.UnsafeKey(), in.UnsafeKey()
			s.connection, s.out, s.in = connection, gcm(outKey[:]), gcm(inKey[:])
			return
		}
	}
	panic("no answer to a hello")
}

func (s *session) seal(payload []byte) {
	header := slices.Concat([]byte{byte(s.sent >> 16 & 63), byte(s.sent >> 8), byte(s.sent)}, s.connection)
	must(s.socket.Write(slices.Concat(header, s.out.Seal(nil, nonce(s.sent), payload, header))))
	s.sent++
}

// open leaves replays to the link, which drops old packets.
func (s *session) open(datagram []byte) []byte {
	counter := s.expected + signed(int(binary.BigEndian.Uint32(datagram)>>8)-s.expected, 22)
	s.expected = max(s.expected, counter+1)
	return must(s.in.Open(nil, nonce(counter), datagram[3:], datagram[:3]))
}
