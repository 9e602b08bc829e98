package secure

import (
	"crypto/cipher"
	"encoding/binary"

	"github.com/flynn/noise"
)

const (
	// maxPackets is how many packets one key seals before its session is
	// exhausted. It keeps AES-GCM within the margin that QUIC sets for packets
	// under 2 KiB, and lasts 25 days at 120 packets a second.
	maxPackets = 1 << 28
	// replayWindow is how many of the newest counters are told apart; a packet
	// older than that is dropped.
	replayWindow = 1024

	counterBits = 8*ServerHeader - 2
	counterSpan = 1 << counterBits
	nonceSize   = 12
)

// channel seals and opens one connection's packets:
//
//	type (2 bits), counter (22 bits), connection id (from clients), ciphertext, tag
type channel struct {
	sealer, opener cipher.AEAD
	sent           uint32
	id             uint32
	// Locals would escape through cipher.AEAD.
	sealNonce, openNonce [nonceSize]byte
	window               window
}

func newChannel(id uint32, send, receive *noise.CipherState) channel {
	sendKey, receiveKey := send.UnsafeKey(), receive.UnsafeKey()
	return channel{id: id, sealer: newAEAD(sendKey[:]), opener: newAEAD(receiveKey[:])}
}

// seal encrypts the n bytes after the header in place and returns the
// datagram's length, or 0 if it cannot.
func (c *channel) seal(t packetType, buf []byte, header, n int) int {
	if c.sent >= maxPackets || uint(n) > MaxPayload || cap(buf) < header+n+TagSize {
		return 0
	}
	buf = buf[:header+n+TagSize]
	bits := uint32(t)<<counterBits | c.sent%counterSpan
	buf[0], buf[1], buf[2] = byte(bits>>16), byte(bits>>8), byte(bits)
	if header == ClientHeader {
		binary.BigEndian.PutUint32(buf[ServerHeader:], c.id)
	}
	binary.BigEndian.PutUint32(c.sealNonce[nonceSize-4:], c.sent)
	c.sent++
	c.sealer.Seal(buf[header:header], c.sealNonce[:], buf[header:header+n], buf[:header])
	return len(buf)
}

// sealCopy seals a control packet into buf; it returns nil once exhausted.
func (c *channel) sealCopy(t packetType, buf []byte, header int, payload []byte) []byte {
	if n := c.seal(t, buf, header, copy(buf[header:], payload)); n > 0 {
		return buf[:n]
	}
	return nil
}

// validSealed says whether a sealed packet has a size that suits its type.
func validSealed(datagram []byte, header int) bool {
	n := len(datagram) - header - TagSize
	if n < 0 {
		return false
	}
	switch typeOf(datagram) {
	case typePath:
		return n == challengeSize
	case typeRefusal:
		return n == 1
	}
	return n <= MaxPayload
}

// open decrypts a datagram that passed validSealed in place, or counts why
// not. newest says that no later packet has been opened.
func (c *channel) open(datagram []byte, header int, drops *Drops) (payload []byte, newest, ok bool) {
	bits := uint32(datagram[0])<<16 | uint32(datagram[1])<<8 | uint32(datagram[2])
	counter := expandCounter(bits%counterSpan, c.window.next)
	if c.window.seen(counter) {
		drops.Replayed++
		return nil, false, false
	}
	binary.BigEndian.PutUint32(c.openNonce[nonceSize-4:], counter)
	payload, err := c.opener.Open(datagram[header:header], c.openNonce[:], datagram[header:], datagram[:header])
	if err != nil || counter >= maxPackets {
		drops.Forged++
		return nil, false, false
	}
	newest = counter >= c.window.next
	c.window.mark(counter)
	return payload, newest, true
}

// expandCounter returns the counter nearest to expected that ends in truncated.
func expandCounter(truncated, expected uint32) uint32 {
	counter := expected&^(counterSpan-1) | truncated
	switch {
	case counter+counterSpan/2 <= expected:
		return counter + counterSpan
	case counter > expected+counterSpan/2 && counter >= counterSpan:
		return counter - counterSpan
	}
	return counter
}

// window remembers which of the newest counters were opened.
type window struct {
	next uint32 // one past the highest
	ring [replayWindow / 64]uint64
}

func (w *window) bit(counter uint32) (word *uint64, mask uint64) {
	return &w.ring[counter%replayWindow/64], 1 << (counter % 64)
}

func (w *window) seen(counter uint32) bool {
	if counter >= w.next {
		return false
	}
	word, mask := w.bit(counter)
	return w.next-counter > replayWindow || *word&mask != 0
}

func (w *window) mark(counter uint32) {
	if counter >= w.next+replayWindow {
		*w = window{next: counter}
	}
	for ; w.next <= counter; w.next++ {
		word, mask := w.bit(w.next)
		*word &^= mask
	}
	word, mask := w.bit(counter)
	*word |= mask
}
