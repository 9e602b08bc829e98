package secure_test

import (
	"crypto/rand"
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/tickwire/tickwire/internal/secure"
)

func Example() {
	var key secure.Key
	if _, err := rand.Read(key[:]); err != nil {
		log.Fatal(err)
	}
	gate, err := secure.NewGate(secure.GateConfig{Key: key, Rand: rand.Reader, Clock: time.Now})
	if err != nil {
		log.Fatal(err)
	}
	ticket, err := secure.Mint(key, secure.Claims{Player: "ada", Room: "plaza"}, time.Now(), time.Minute, rand.Reader)
	if err != nil {
		log.Fatal(err)
	}
	dialer, err := secure.NewDialer(ticket, rand.Reader)
	if err != nil {
		log.Fatal(err)
	}

	from := netip.MustParseAddrPort("127.0.0.1:5000")
	for hello := dialer.Handshake(0); hello != nil; {
		_, hello, _ = dialer.Receive(0, gate.Receive(0, from, hello).Reply)
	}

	buf := make([]byte, secure.MaxDatagram)
	n := dialer.Seal(buf, copy(buf[secure.ClientHeader:], "hello"))
	got := gate.Receive(0, from, buf[:n])
	fmt.Printf("%v %v %s\n", got.Opened, got.Session.Claims, got.Payload)
	// Output: true {ada plaza} hello
}
