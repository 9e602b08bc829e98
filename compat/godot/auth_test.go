package godot

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

func password(_ context.Context, a *Auth) error {
	if err := a.Send([]byte{0xcc}); err != nil {
		return err
	}
	token, err := a.Receive()
	switch a.Identity = string(token); {
	case err != nil:
		return err
	case string(token) == "boom\x00":
		panic("boom")
	case string(token) != "ok\x00":
		return errors.New("wrong password")
	}
	return nil
}

func TestPendingPeersCanOnlyAuthenticate(t *testing.T) {
	withRig(t, Options{Authenticate: password}, func(r *rig) {
		a, b := r.join(2), r.join(3)
		a.says("0700 'ok'", "0700")
		a.got("0700cc", "0700")
		b.says("0700 'ok'")
		b.got("0700cc", "0700")

		b.says("03aa", "0703 02000000 03aa", "0703 00000000 0700", "01"+anySum+"01000000 'Game'")
		a.says("0703 03000000 03bb", "0703 ffffffff 03bb")
		must(t, r.SendBytes(-2, []byte{1}, Reliable, 0))
		a.got()
		b.got()
		if _, ok := r.Peer(3); ok || len(r.Peers()) != 1 {
			t.Fatal("a pending peer is listed")
		}

		b.says("0700", "03dd")
		a.got("0701 03000000")
		b.got("0701 02000000")
		time.Sleep(time.Minute)
		r.saw("bytes 3 dd")
		if info, _ := r.Peer(3); info.Identity != "ok\x00" {
			t.Fatalf("%+v", info)
		}
	})
}

func TestFailedAuthentication(t *testing.T) {
	withRig(t, Options{Authenticate: password, Limits: Limits{MaxPending: 1}}, func(r *rig) {
		for why, messages := range map[string][]string{
			"wrong password": {"0700 'no'", "0700"}, "EOF": {"0700"}, "panicked": {"0700 'boom'"}, "JoinTimeout": {},
			"longer than": {"0700" + strings.Repeat("aa", maxAuthMessage+1)},
		} {
			p := r.join(2)
			p.got("0700cc")
			if _, err := r.try(3, "127.0.0.1:1"); !errors.Is(err, ErrLimit) {
				t.Fatalf("a second pending peer got %v", err)
			}
			p.says(messages...)
			time.Sleep(3 * time.Second)
			p.got("closed")
			r.warned(why)
			r.saw()
		}
	})
}
