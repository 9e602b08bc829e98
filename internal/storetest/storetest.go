// Package storetest checks that a store keeps the promises of its interface.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/host/store"
)

// Run checks an empty store. Several stores must be views of one, such as those of a cluster's nodes.
func Run(t *testing.T, views ...store.Store) {
	s := &rotation{views: views}
	t.Run("revisions", func(t *testing.T) { revisions(t, s) })
	t.Run("values", func(t *testing.T) { values(t, s) })
	t.Run("listing", func(t *testing.T) { listing(t, s) })
	t.Run("refusals", func(t *testing.T) { refusals(t, s) })
	t.Run("racing writers", func(t *testing.T) { racingWriters(t, s) })
	t.Run("racing reader", func(t *testing.T) { racingReader(t, s) })
	t.Run("racing neighbours", func(t *testing.T) { racingNeighbours(t, s) })
}

// rotation gives each call to the next view, so that one reads what another wrote.
type rotation struct {
	views []store.Store
	calls atomic.Uint32
}

func (r *rotation) next() store.Store { return r.views[int(r.calls.Add(1))%len(r.views)] }

// Put writes a value, or ends the test.
func Put(t *testing.T, s store.Store, key string, value []byte, revision uint64) uint64 {
	t.Helper()
	next, err := s.Put(t.Context(), key, value, revision)
	if err != nil || next == 0 {
		t.Fatalf("Put(%q) at revision %d = %d, %v", key, revision, next, err)
	}
	return next
}

// Holds checks a key's value, and returns its revision.
func Holds(t *testing.T, s store.Store, key string, want []byte) uint64 {
	t.Helper()
	got, revision, err := s.Get(t.Context(), key)
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("Get(%q) = %d bytes %.20q, %v; want %d bytes %.20q", key, len(got), got, err, len(want), want)
	}
	return revision
}

// Noise returns bytes that depend on their number, and do not repeat.
func Noise(size int) []byte {
	value := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size), byte(size >> 8), byte(size >> 16)}).Read(value)
	return value
}

func is(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("%s: %v, want %v", what, got, want)
	}
}

func revisions(t *testing.T, s *rotation) {
	const key = "revisions/a"
	ctx, value := t.Context(), []byte("the same each time")
	var past []uint64
	refusesPast := func() {
		for _, stale := range past {
			_, err := s.next().Put(ctx, key, nil, stale)
			is(t, "Put at a past revision", err, store.ErrConflict)
			is(t, "Delete at a past revision", s.next().Delete(ctx, key, stale), store.ErrConflict)
		}
	}
	for range 3 {
		_, _, err := s.next().Get(ctx, key)
		is(t, "Get of nothing", err, store.ErrNotFound)
		is(t, "Delete of nothing", s.next().Delete(ctx, key, 0), store.ErrConflict)
		refusesPast()
		var revision uint64
		for range 2 {
			revision = Put(t, s.next(), key, value, revision)
			if slices.Contains(past, revision) {
				t.Fatalf("revision %d came twice", revision)
			}
			_, err = s.next().Put(ctx, key, nil, 0)
			is(t, "a second first Put", err, store.ErrConflict)
			is(t, "Delete at revision zero", s.next().Delete(ctx, key, 0), store.ErrConflict)
			refusesPast()
			if got := Holds(t, s.next(), key, value); got != revision {
				t.Fatalf("Get gave revision %d, and Put %d", got, revision)
			}
			past = append(past, revision)
		}
		is(t, "Delete", s.next().Delete(ctx, key, revision), nil)
	}
}

func values(t *testing.T, s *rotation) {
	longest := strings.Repeat("a", 200) + "/" + strings.Repeat("_-", 100) + "/" + strings.Repeat("9", 110)
	var revision uint64
	for _, size := range []int{0, 1, 256<<10 - 1, 256 << 10, 256<<10 + 1, 3<<20 + 7, 1 << 20, 5} {
		value := Noise(size)
		revision = Put(t, s.next(), longest, value, revision)
		clear(value)
		got, _, _ := s.next().Get(t.Context(), longest)
		clear(got)
		Holds(t, s.next(), longest, Noise(size))
	}
}

func listing(t *testing.T, s *rotation) {
	for _, key := range []string{"list/a", "list/b/c", "list/b/d/e", "list/bb/f", "lists/g", "top"} {
		Put(t, s.next(), key, nil, 0)
	}
	Put(t, s.next(), "list/big", Noise(1<<20), 0)
	gone := Put(t, s.next(), "list/gone/h", nil, 0)
	is(t, "Delete", s.next().Delete(t.Context(), "list/gone/h", gone), nil)
	for prefix, want := range map[string][]string{
		"list/":      {"list/a", "list/b/c", "list/b/d/e", "list/bb/f", "list/big"},
		"list/b/":    {"list/b/c", "list/b/d/e"},
		"list/gone/": nil,
		"lis/":       nil,
	} {
		got, err := s.next().List(t.Context(), prefix)
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("List(%q) = %q, %v; want %q", prefix, got, err, want)
		}
	}
}

func refusals(t *testing.T, s *rotation) {
	all := func(ctx context.Context, key string) []error {
		_, _, get := s.next().Get(ctx, key)
		_, put := s.next().Put(ctx, key, nil, 0)
		_, list := s.next().List(ctx, key+"/")
		return []error{get, put, list, s.next().Delete(ctx, key, 1)}
	}
	for _, key := range []string{
		"", "/a", "a/", "a//b", "../a", "a.b", "A", "a b", `a\b`, "a/*", "a/>", "é", "a\r\n",
		strings.Repeat("a", 201), strings.Repeat("a/", 256) + "a",
	} {
		for _, err := range all(t.Context(), key) {
			if err == nil || !strings.HasPrefix(err.Error(), "bad ") {
				t.Errorf("key %q: %v, want it called bad", key, err)
			}
		}
	}
	if _, err := s.next().List(t.Context(), "list"); err == nil {
		t.Error("List took a prefix that does not end with a slash")
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, err := range all(ended, "late/a") {
		is(t, "after the context's end", err, context.Canceled)
	}
}

// racingWriters counts in a value. A lost update, or a stale read, shows in the count.
func racingWriters(t *testing.T, s *rotation) {
	const key, writers, each = "race/count", 4, 10
	var group sync.WaitGroup
	var finished atomic.Int64
	for range writers {
		group.Go(func() {
			for added := 0; added < each; {
				least := finished.Load()
				value, revision, err := s.next().Get(t.Context(), key)
				count, _ := strconv.ParseInt(string(value), 10, 64)
				if err != nil && !errors.Is(err, store.ErrNotFound) || count < least {
					t.Errorf("read %d, %v after %d writes", count, err, least)
					return
				}
				_, err = s.next().Put(t.Context(), key, fmt.Append(nil, count+1), revision)
				if err == nil {
					added++
					finished.Add(1)
				} else if !errors.Is(err, store.ErrConflict) {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	Holds(t, s.next(), key, fmt.Append(nil, writers*each))
}

func racingReader(t *testing.T, s *rotation) {
	const key, size, last = "race/large", 600 << 10, 8
	revision := Put(t, s.next(), key, make([]byte, size), 0)
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		for fill := range byte(last) {
			var err error
			if revision, err = s.next().Put(t.Context(), key, bytes.Repeat([]byte{fill + 1}, size), revision); err != nil {
				t.Error(err)
				return
			}
		}
	})
	for seen := byte(0); seen < last && !t.Failed(); {
		value, _, err := s.next().Get(t.Context(), key)
		if err != nil || len(value) != size || bytes.Count(value, value[:1]) != size || value[0] < seen {
			t.Fatalf("read a torn or old value of %d bytes, %v", len(value), err)
		}
		seen = value[0]
	}
}

// racingNeighbours empties and refills one prefix from several sides.
func racingNeighbours(t *testing.T, s *rotation) {
	var group sync.WaitGroup
	for neighbour := range 3 {
		group.Go(func() {
			key := fmt.Sprint("street/house/", neighbour)
			for range 10 {
				revision, put := s.next().Put(t.Context(), key, nil, 0)
				keys, list := s.next().List(t.Context(), "street/")
				if err := errors.Join(put, list, s.next().Delete(t.Context(), key, revision)); err != nil || !slices.Contains(keys, key) {
					t.Errorf("%s among %q: %v", key, keys, err)
					return
				}
			}
		})
	}
	group.Wait()
}
