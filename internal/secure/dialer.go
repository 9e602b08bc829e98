package secure

import (
	"encoding/binary"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"time"

	"github.com/flynn/noise"
)

const (
	// firstRetry is the wait before a hello is repeated. Each wait is a quarter
	// longer than the last, up to maxRetry, give or take a fifth so that a
	// crowd spreads out.
	firstRetry = 100 * time.Millisecond
	maxRetry   = 500 * time.Millisecond
)

// Dialer is the client's end of one connection. One goroutine at a time may
// use it. It never gives up by itself: the time-out is the caller's.
type Dialer struct {
	channel  channel
	answered bool // a data packet has arrived
	err      error
	drops    Drops

	dial      dialID
	state     *noise.HandshakeState // nil once ready
	mac       macKey
	hello     []byte
	hasCookie bool
	due, wait time.Duration
	jitter    *mathrand.PCG
	reply     [ClientHeader + challengeSize + TagSize]byte
}

// NewDialer prepares a handshake. It reads rand only now.
func NewDialer(t Ticket, rand io.Reader) (*Dialer, error) {
	if t.token == "" {
		return nil, fmt.Errorf("%w: it is empty", ErrTicketInvalid)
	}
	d := &Dialer{mac: newMACKey(t.psk), wait: firstRetry}
	var seed [8]byte
	if err := fill(rand, d.dial[:], seed[:]); err != nil {
		return nil, err
	}
	d.jitter = mathrand.NewPCG(binary.BigEndian.Uint64(seed[:]), 0)

	hello := appendPreamble(nil, kindHello, d.dial)
	config := noiseConfig(nil, rand, t.psk[:], hello, []byte(t.token))
	config.PeerStatic = t.server[:]
	var err error
	if d.state, err = noise.NewHandshakeState(config); err == nil {
		hello, _, _, err = d.state.WriteMessage(append(hello, make([]byte, cookieSize)...), nil)
	}
	if err != nil {
		return nil, fmt.Errorf("start the handshake: %w", err)
	}
	d.hello = d.mac.sign(append(hello, t.token...))
	return d, nil
}

// Handshake returns the datagram that is due now, or nil. Call it every few
// milliseconds until Ready or Err. now is monotonic and not negative. The
// datagram is valid until the next call on d and must not be changed.
func (d *Dialer) Handshake(now time.Duration) []byte {
	if d.Ready() || d.err != nil || now < d.due {
		return nil
	}
	d.due = now + d.wait*4/5 + time.Duration(d.jitter.Uint64()%uint64(d.wait*2/5))
	d.wait = min(d.wait*5/4, maxRetry)
	return d.hello
}

// Ready says that keys are agreed. The server opens the session on the first
// data packet, so send those until one is answered.
func (d *Dialer) Ready() bool { return d.state == nil }

// Err returns the server's refusal, if there has been one. It is final, and
// may come after Ready but not after a data packet.
func (d *Dialer) Err() error { return d.err }

// Drops returns how many datagrams have been discarded.
func (d *Dialer) Drops() Drops { return d.drops }

// Seal is [Session.Seal] for a payload at buf[ClientHeader:ClientHeader+n]. It
// also returns 0 before Ready.
func (d *Dialer) Seal(buf []byte, n int) int {
	if !d.Ready() {
		return 0
	}
	return d.channel.seal(typeData, buf, ClientHeader, n)
}

// Receive takes one datagram and decrypts it in place. ok says that payload is
// a data packet's. reply, unless nil, is to be sent at once; it is valid until
// the next call on d and must not be changed.
func (d *Dialer) Receive(now time.Duration, datagram []byte) (payload, reply []byte, ok bool) {
	switch {
	case d.err != nil:
		d.drops.Refused++
	case len(datagram) > 0 && typeOf(datagram) == typeHandshake:
		reply = d.receiveHandshake(now, datagram)
	case !validSealed(datagram, ServerHeader):
		d.drops.Malformed++
	case !d.Ready():
		d.drops.Forged++
	default:
		return d.receiveSealed(datagram)
	}
	return nil, reply, false
}

func (d *Dialer) receiveSealed(datagram []byte) (payload, reply []byte, ok bool) {
	payload, _, ok = d.channel.open(datagram, ServerHeader, &d.drops)
	switch {
	case !ok:
	case typeOf(datagram) == typeData:
		d.answered = true
		return payload, nil, true
	case typeOf(datagram) == typePath:
		reply = d.channel.sealCopy(typePath, d.reply[:], ClientHeader, payload)
	case d.answered:
		d.drops.Malformed++
	default:
		d.err = refusalError(reason(payload[0]), Version)
	}
	return nil, reply, false
}

func (d *Dialer) receiveHandshake(now time.Duration, datagram []byte) []byte {
	dial, ok := parsePreamble(datagram)
	switch kind := datagram[0]; {
	case !ok:
		d.drops.Malformed++
	case dial != d.dial:
		d.drops.Forged++
	case d.Ready():
		// Even a refusal: it answers a stray copy of a hello that succeeded.
		d.drops.Replayed++
	case kind == kindRefusal && len(datagram) == refusalSize:
		d.err = refusalError(reason(datagram[preambleSize]), datagram[versionAt])
	case datagram[versionAt] != Version:
		d.drops.Malformed++
	case kind == kindCookie && len(datagram) == preambleSize+cookieSize:
		return d.receiveCookie(now, datagram[preambleSize:])
	case kind == kindWelcome && len(datagram) == welcomeSize:
		d.receiveWelcome(datagram)
	default:
		d.drops.Malformed++
	}
	return nil
}

// receiveCookie answers only the first cookie at once. Later ones wait for the
// timer, or a server that kept rejecting them would set off a storm.
func (d *Dialer) receiveCookie(now time.Duration, cookie []byte) []byte {
	copy(d.hello[preambleSize:], cookie)
	d.hello = d.mac.sign(d.hello[:len(d.hello)-macSize])
	if d.hasCookie {
		return nil
	}
	d.hasCookie, d.due, d.wait = true, now, firstRetry
	return d.Handshake(now)
}

func (d *Dialer) receiveWelcome(welcome []byte) {
	// The MAC also shields the Noise state, which some bad messages corrupt.
	if !d.mac.verify(welcome) {
		d.drops.Forged++
		return
	}
	id, toServer, fromServer, err := d.state.ReadMessage(nil, welcome[preambleSize:welcomeSize-macSize])
	if err != nil {
		d.drops.Forged++
		return
	}
	d.channel = newChannel(binary.BigEndian.Uint32(id), toServer, fromServer)
	d.state, d.hello, d.mac = nil, nil, nil
}

func refusalError(why reason, serverVersion byte) error {
	switch why {
	case reasonVersion:
		return fmt.Errorf("%w: the server speaks version %d, this client version %d", ErrVersion, serverVersion, Version)
	case reasonExpired:
		return ErrTicketExpired
	case reasonSpent:
		return ErrTicketSpent
	case reasonInvalid:
		return ErrTicketInvalid
	case reasonFull:
		return ErrFull
	case reasonNoRoom:
		return ErrNoRoom
	}
	return fmt.Errorf("server refused the connection with unknown reason %d", why)
}
