package proof_test

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/ledger"
	"github.com/tickwire/tickwire/internal/proof"
	"github.com/tickwire/tickwire/internal/secure"
)

func TestTheLongestPassFitsAndCannotBeChanged(t *testing.T) {
	name, secret := strings.Repeat("n", secure.MaxName), []byte("secret")
	ticket, err := secure.Mint(secure.Key{1}, secure.Claims{Player: name, Room: name}, time.Now(), time.Second, rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	seat := proof.Seat{Player: name, Room: name, Node: ledger.NewID(), Run: ledger.NewID(), Build: proof.Build(name, "1"), Spectator: true}
	pass := ticket.String() + "." + proof.Sign(secret, seat)
	if got, ok := proof.Check(secret, pass); !ok || got != seat || len(pass) > 1024 {
		t.Fatalf("a pass of %d bytes gave %+v, %v", len(pass), got, ok)
	}
	if _, ok := proof.Check([]byte("other"), pass); ok {
		t.Error("another cluster took it")
	}
	for i := len(ticket.String()); i < len(pass)-1; i++ {
		_, cut := proof.Check(secret, pass[:i])
		if _, changed := proof.Check(secret, pass[:i]+string(pass[i]^1)+pass[i+1:]); cut || changed {
			t.Fatalf("it was taken when cut, or changed, at %d", i)
		}
	}
}
