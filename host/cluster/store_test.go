package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/storetest"
)

func (n *node) count(t *testing.T, pattern string) int {
	t.Helper()
	keys, _, err := n.session.Load().values.keys(t.Context(), pattern)
	must(t, err)
	return len(keys)
}

func TestStore(t *testing.T) {
	nats := listening(t)
	n := connected(t, Options{URL: nats.URL()})
	storetest.Run(t, mesh.Of(nats.Cluster()).Store(), n.Store())

	keys, _, err := n.session.Load().values.keys(t.Context(), valuePrefix+">")
	must(t, err)
	for _, key := range keys {
		key = slashed(strings.TrimPrefix(key, valuePrefix))
		_, revision, err := n.Store().Get(t.Context(), key)
		must(t, errors.Join(err, n.Store().Delete(t.Context(), key, revision)))
	}
	if left := n.count(t, ">"); left != 0 {
		t.Errorf("an empty store has %d keys in NATS", left)
	}
}

func TestRacingUploadsLeaveOneValue(t *testing.T) {
	n := connected(t, Options{URL: listening(t).URL()})
	results := make(chan error)
	for range 4 {
		go func() {
			_, err := n.Store().Put(t.Context(), "a", make([]byte, 2*chunkSize), 0)
			results <- err
		}()
	}
	lost := 0
	for range 4 {
		if errors.Is(<-results, store.ErrConflict) {
			lost++
		}
	}
	if keys := n.count(t, ">"); lost != 3 || keys != 3 {
		t.Errorf("%d lost and %d keys are left, want 3, and a head with 2 chunks", lost, keys)
	}
}

func TestADeadWritersChunksAreCleared(t *testing.T) {
	n := connected(t, Options{URL: listening(t).URL()})
	s, ctx := n.session.Load(), t.Context()
	old, fresh := storetest.Noise(chunkSize), storetest.Noise(chunkSize-1)
	die := func(key string, committed bool) {
		h, err := s.head(ctx, key)
		must(t, err)
		plan := intent{ID: newID(), Key: key, Revision: h.revision, Old: h.chunked.ID}
		where := chunked{plan.ID, len(fresh)}
		_, err = s.values.put(ctx, intentKey(plan.ID), encode(nil, plan))
		must(t, errors.Join(err, n.upload(ctx, s, where, fresh)))
		if committed {
			_, err = s.commit(ctx, key, encode([]byte{chunkedTag}, where), h.revision)
			must(t, err)
		}
	}
	storetest.Put(t, n.Store(), "before", old, 0)
	storetest.Put(t, n.Store(), "after", old, 0)
	die("before", false)
	die("after", true)
	die("first", false)

	must(t, s.sweep(abandonedAfter))
	if chunks := n.count(t, "chunk.>"); chunks != 4 {
		t.Errorf("%d chunks, want those of two values, and of two writes that may yet commit", chunks)
	}
	must(t, s.sweep(0))
	if keys := n.count(t, ">"); keys != 4 {
		t.Errorf("%d keys, want two heads and two chunks", keys)
	}
	storetest.Holds(t, n.Store(), "before", old)
	storetest.Holds(t, n.Store(), "after", fresh)
}

func TestAHalfDoneDeletionIsFinished(t *testing.T) {
	n := connected(t, Options{URL: listening(t).URL()})
	_, err := n.session.Load().commit(t.Context(), "a/b", nil, storetest.Put(t, n.Store(), "a/b", nil, 0))
	must(t, err)
	_, _, err = n.Store().Get(t.Context(), "a/b")
	if keys, _ := n.Store().List(t.Context(), "a/"); !errors.Is(err, store.ErrNotFound) || len(keys) != 0 {
		t.Errorf("Get: %v; List: %q", err, keys)
	}
}

func TestDamageIsReportedByKey(t *testing.T) {
	n := connected(t, Options{URL: listening(t).URL()})
	s := n.session.Load()
	storetest.Put(t, n.Store(), "rooms/a", make([]byte, chunkSize), 0)
	must(t, s.values.purge(t.Context(), "chunk.>", 0))
	_, err := s.values.put(t.Context(), valueKey("rooms/b"), []byte(`c{"id":">","size":-1}`))
	must(t, err)
	for _, key := range []string{"rooms/a", "rooms/b"} {
		_, _, err := n.Store().Get(t.Context(), key)
		says(t, err, key+" in NATS: it is damaged")
	}
}

// replicas runs on a NATS cluster of three, and stops the store's leader.
func replicas(t *testing.T) {
	// The first needs a route to start with, and learns the real ones when the others connect.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = silent.Close() }()
	seed := silent.Addr().String()
	var servers []*server.Server
	var urls []string
	for i := range 3 {
		s := natsServer(t, &server.Options{
			JetStream: true, ServerName: fmt.Sprint("n", i), Routes: []*url.URL{{Scheme: "nats", Host: seed}},
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: server.RANDOM_PORT},
		})
		servers, urls = append(servers, s), append(urls, s.ClientURL())
		seed = servers[0].ClusterAddr().String()
	}
	eventually(t, "they have a leader", func() bool {
		return slices.ContainsFunc(servers, func(s *server.Server) bool { return len(s.JetStreamClusterPeers()) == 3 })
	})
	var views []store.Store
	for _, url := range urls {
		options := Options{URL: url, Replicas: 3, Logger: quiet}
		eventually(t, "the buckets are there", func() bool {
			ctx, cancel := context.WithTimeout(t.Context(), leaseLength)
			defer cancel()
			c, err := Connect(ctx, options)
			return err == nil && c.Close() == nil
		})
		views = append(views, connected(t, options).Store())
	}
	storetest.Run(t, views...)

	a, b := joined(t, Options{URL: strings.Join(urls, ",")}), joined(t, Options{URL: strings.Join(urls, ",")})
	value := storetest.Noise(1 << 20)
	storetest.Put(t, a.Store(), "save", value, 0)
	for _, s := range servers {
		if s.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, "KV_"+a.name+"-store") {
			s.Shutdown()
			break
		}
	}
	a.Publish("after", []byte("1"))
	eventually(t, "the directory works", b.has(map[string]string{"after": "1"}))
	eventually(t, "the save can be read", func() bool {
		got, _, err := b.Store().Get(t.Context(), "save")
		return err == nil && slices.Equal(got, value)
	})
}

func BenchmarkStore(b *testing.B) {
	st := connected(b, Options{URL: listening(b).URL()}).Store()
	for _, size := range []int{1 << 10, 1 << 20, 300 << 20} {
		key, value := fmt.Sprint("k", size), storetest.Noise(size)
		var revision uint64
		b.Run(fmt.Sprint("put/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				var err error
				revision, err = st.Put(b.Context(), key, value, revision)
				must(b, err)
			}
		})
		b.Run(fmt.Sprint("get/", size), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				if got, _, err := st.Get(b.Context(), key); err != nil || !slices.Equal(got, value) {
					b.Fatal("another value came back: ", err)
				}
			}
		})
	}
}
