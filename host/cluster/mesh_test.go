package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/storetest"
)

func TestEntries(t *testing.T) {
	url := listening(t).URL()
	a, stranger := joined(t, Options{URL: url}), joined(t, Options{URL: url, Name: "other"})
	b := joined(t, Options{URL: url})
	a.Publish("rooms/x", []byte("1"))
	a.Publish("empty", []byte{})
	a.Publish("Bad Key", []byte("dropped"))
	a.Publish("rooms/y", []byte("2"))
	eventually(t, "b has all", b.has(map[string]string{"rooms/x": "1", "rooms/y": "2", "empty": ""}))
	for i := range 1000 {
		a.Publish("rooms/x", fmt.Append(nil, i))
	}
	a.Publish("rooms/y", nil)
	want := map[string]string{"rooms/x": "999", "empty": ""}
	eventually(t, "b has the newest", b.has(want))
	if !joined(t, Options{URL: url}).has(want)() {
		t.Error("Join returned before the entries were heard")
	}
	if !a.has(nil)() || !stranger.has(nil)() {
		t.Error("entries reached their own node, or another cluster")
	}

	must(t, a.Close())
	if !b.finds(a.id, false)() {
		t.Error("a node that has left is not known to be gone")
	}
	eventually(t, "its entries are gone", b.has(nil))
	_, err := a.Alive(t.Context(), b.id)
	says(t, err, "has left")
}

func TestCallsAndMessages(t *testing.T) {
	url := listening(t).URL()
	a, b := joined(t, Options{URL: url}), joined(t, Options{URL: url})
	for _, request := range [][]byte{nil, storetest.Noise(mesh.MaxMessage)} {
		if answer, err := a.Call(t.Context(), b.id, request); err != nil || !bytes.Equal(answer, request) {
			t.Errorf("a call of %d bytes gave %d, %v", len(request), len(answer), err)
		}
	}
	_, err := a.Call(t.Context(), b.id, []byte("too much"))
	says(t, err, "its answer is longer")
	_, err = a.Call(t.Context(), "nobody", nil)
	says(t, err, "nobody")
	says(t, a.Send(b.id, make([]byte, mesh.MaxMessage+1)), "longer")
	says(t, a.Send("*", nil), "not a node's id")
	says(t, a.Join(t.Context(), a), "connect once for each")

	ctx, cancel := context.WithCancel(t.Context())
	var waiting sync.WaitGroup
	for range maxAnswers {
		waiting.Go(func() { _, _ = a.Call(ctx, b.id, []byte("wait")) })
	}
	eventually(t, "b is busy", func() bool { return len(b.answers) == maxAnswers })
	_, err = a.Call(t.Context(), b.id, nil)
	says(t, err, "too busy")
	cancel()
	waiting.Wait()

	var sent []string
	for i := range 2000 {
		sent = append(sent, strconv.Itoa(i))
		must(t, a.Send(b.id, []byte(sent[i])))
	}
	must(t, a.Close())
	eventually(t, "all have come in order", b.check(func() bool { return slices.Equal(b.messages, sent) }))
}

// These mostly wait for leases, so they run at once however few cores there are.
func TestFailures(t *testing.T) {
	var group sync.WaitGroup
	for name, test := range map[string]func(*testing.T){
		"a node dies":    nodeDies,
		"a node freezes": nodeFreezes,
		"NATS restarts":  natsRestarts,
		"NATS freezes":   natsFreezes,
		"nothing fails":  nothingFails,
		"replicas":       replicas,
	} {
		group.Go(func() { t.Run(name, test) })
	}
	group.Wait()
}

func (n *node) directoryKeys(t *testing.T, pattern string) []string {
	keys, _, err := n.session.Load().directory.keys(t.Context(), pattern)
	if err != nil {
		return []string{err.Error()}
	}
	return keys
}

func nodeDies(t *testing.T) {
	url := listening(t).URL()
	network := relayTo(t, url)
	dying, other := joined(t, Options{URL: network.url}), joined(t, Options{URL: url})
	dying.Publish("a", []byte("1"))
	eventually(t, "its entry is there", other.has(map[string]string{"a": "1"}))
	network.point("")
	died := time.Now()
	eventually(t, "its entry is gone", other.has(nil))
	t.Logf("its entry went after %v", time.Since(died))
	eventually(t, "it is dead", other.finds(dying.id, false))
	eventually(t, "NATS has nothing of it", func() bool { return len(other.directoryKeys(t, dying.id+".>")) == 0 })
	eventually(t, "it is still dead", other.finds(dying.id, false))
}

func nodeFreezes(t *testing.T) {
	url := listening(t).URL()
	network := relayTo(t, url)
	frozen, other := joined(t, Options{URL: network.url}), joined(t, Options{URL: url})
	frozen.Publish("kept", []byte("1"))
	frozen.Publish("removed", []byte("2"))
	eventually(t, "its entries are there", other.has(map[string]string{"kept": "1", "removed": "2"}))
	network.frozen.Lock()
	frozen.Publish("removed", nil)
	_, err := other.Call(t.Context(), frozen.id, nil)
	network.frozen.Unlock()
	if !errors.Is(err, errNoNode) {
		t.Errorf("the call ended with %v, not with the lease", err)
	}
	other.Publish("new", []byte("3"))
	frozen.Publish("after", []byte("4"))
	eventually(t, "it is back", other.has(map[string]string{"kept": "1", "after": "4"}))
	eventually(t, "it has caught up", frozen.has(map[string]string{"new": "3"}))
	eventually(t, "it is alive", other.finds(frozen.id, true))
}

func (n *node) offline() bool {
	_, err := n.online()
	return err != nil
}

// outlive checks that a node is not taken for dead while it needs a second longer to come back.
func outlive(t *testing.T, first, late *member, letBack func()) {
	eventually(t, "the first is back", first.finds(first.id, true))
	back := time.Now()
	for time.Since(back) < time.Second {
		if first.finds(late.id, false)() && time.Since(back) < leaseLength-time.Second {
			t.Fatal("a node was called dead before it had time to renew")
		}
		time.Sleep(50 * time.Millisecond)
	}
	letBack()
	eventually(t, "the other is back", first.finds(late.id, true))
}

func natsRestarts(t *testing.T) {
	const secret = "hunter2"
	log := new(journal)
	options := EmbedOptions{Addr: "127.0.0.1:0", Dir: t.TempDir(), Token: secret, Logger: log.logger()}
	nats := embed(t, options)
	var members []*member
	var networks []*relay
	for i := range 3 {
		networks = append(networks, relayTo(t, nats.URL()))
		url := strings.Replace(networks[i].url, "//", "//"+secret+"@", 1)
		members = append(members, joined(t, Options{URL: url, Logger: log.logger()}))
	}
	first, late, dead := members[0], members[1], members[2]
	late.Publish("kept", []byte("1"))
	late.Publish("removed", []byte("2"))
	dead.Publish("orphan", []byte("3"))
	before := map[string]string{"kept": "1", "removed": "2", "orphan": "3"}
	eventually(t, "the entries are there", first.has(before))
	value := storetest.Noise(1 << 20)
	revision := storetest.Put(t, first.Store(), "save", value, 0)

	for _, network := range networks {
		network.point("")
	}
	must(t, nats.Close())
	eventually(t, "they notice", func() bool { return first.offline() && late.offline() })
	_, put := first.Store().Put(t.Context(), "save", nil, revision)
	_, alive := first.Alive(t.Context(), late.id)
	_, call := first.Call(t.Context(), late.id, nil)
	for _, err := range []error{put, alive, call, first.Send(late.id, []byte("stale"))} {
		says(t, err, "no connection to NATS")
	}
	late.Publish("removed", nil)
	for i := range 100 {
		late.Publish(fmt.Sprint("brief/", i), []byte("4"))
		late.Publish(fmt.Sprint("brief/", i), nil)
	}
	late.own.mu.Lock()
	if len(late.own.all) > 2 || len(late.own.dirty) > 2 {
		t.Errorf("%d entries have piled up", len(late.own.all))
	}
	late.own.mu.Unlock()
	if !first.has(before)() {
		t.Error("the outage emptied the directory")
	}

	nats = embed(t, options)
	networks[0].point(nats.URL())
	outlive(t, first, late, func() { networks[1].point(nats.URL()) })
	eventually(t, "the directory is right", first.has(map[string]string{"kept": "1"}))
	eventually(t, "the one that stayed away is dead", first.finds(dead.id, false))
	if storetest.Holds(t, late.Store(), "save", value) != revision || !late.check(func() bool { return late.messages == nil })() {
		t.Error("something was sent after the outage")
	}
	if text := log.String(); strings.Contains(text, secret) || !strings.Contains(text, "lost NATS") || !strings.Contains(text, "NATS is back") {
		t.Errorf("the log:\n%s", text)
	}
}

// natsFreezes keeps the leases, and lets them grow old.
func natsFreezes(t *testing.T) {
	url := listening(t).URL()
	near, far := relayTo(t, url), relayTo(t, url)
	first, late := joined(t, Options{URL: near.url}), joined(t, Options{URL: far.url})
	near.frozen.Lock()
	far.point("")
	_, _, err := first.Store().Get(t.Context(), "a")
	time.Sleep(leaseLength - 2*renewEvery)
	near.frozen.Unlock()
	says(t, err, "no connection to NATS")
	outlive(t, first, late, func() { far.point(url) })
}

func nothingFails(t *testing.T) {
	url := listening(t).URL()
	began := time.Now()
	a, b := joined(t, Options{URL: url}), joined(t, Options{URL: url})
	if a.finds("nobody", false)() && time.Since(began) < leaseLength {
		t.Error("a new node was sure that another is dead")
	}
	for i := range 200 {
		a.Publish(fmt.Sprint("rooms/", i), []byte("idle"))
	}
	eventually(t, "all are there", b.check(func() bool { return len(b.entries) == 200 }))
	a.Publish("rooms/0", nil)
	eventually(t, "one is gone", b.check(func() bool { return len(b.entries) == 199 }))
	s, began := a.session.Load(), time.Now()
	sent := s.conn.Stats().OutMsgs
	time.Sleep(keepRemovals)
	if sent, most := s.conn.Stats().OutMsgs-sent, uint64(time.Since(began)/renewEvery)+5; sent > most {
		t.Errorf("idle rooms cost %d messages, want at most %d", sent, most)
	}
	eventually(t, "the removal has left no mark", func() bool { return len(a.directoryKeys(t, entryKey(a.id, ">"))) == 199 })
	eventually(t, "a stranger is dead", a.finds("nobody", false))
}
