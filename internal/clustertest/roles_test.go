package clustertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/host/cluster"
	"github.com/tickwire/tickwire/host/store"
	"github.com/tickwire/tickwire/internal/mesh"
)

const childVariable = "TICKWIRE_CLUSTERTEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	go func() {
		role := map[string]func(context.Context, []string) error{"nats": runNATS, "node": runNode, "saver": runSaver}[os.Args[1]]
		if err := role(context.Background(), os.Args[2:]); err != nil {
			fmt.Println("failed", err)
			os.Exit(1)
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// runNATS takes an address and a folder.
func runNATS(ctx context.Context, args []string) error {
	nats, err := cluster.Embed(ctx, cluster.EmbedOptions{Addr: args[0], Dir: args[1]})
	if err == nil {
		fmt.Println("ready", nats.URL())
	}
	return err
}

// runNode takes its name, the URL of NATS, and the rooms to open.
func runNode(ctx context.Context, args []string) error {
	joined, err := cluster.Connect(ctx, cluster.Options{URL: args[1]})
	if err != nil {
		return err
	}
	game := newPasture(args[0])
	game.OnRestore(func(w *tickwire.World) { fmt.Println("restored", w.Room().ID()) })
	server, err := host.Listen(game.Game, host.Options{
		Addr: "127.0.0.1:0", Node: args[0], Cluster: mesh.Wrap[host.Cluster](reportingMesh{mesh.Of(joined)}),
		Hosting: host.Hosting{NoMain: true}, SaveEvery: time.Second / 2, NoWebTransport: true,
	})
	if err != nil {
		return err
	}
	for _, id := range args[2:] {
		if _, err := server.Open(ctx, host.RoomOptions{ID: id}); err != nil {
			return err
		}
		go func() {
			for server.Room(id) != nil {
				time.Sleep(50 * time.Millisecond)
			}
			fmt.Println("closed", id)
		}()
	}
	fmt.Println("ready", server.URL())
	return nil
}

type reportingMesh struct{ mesh.Mesh }

func (m reportingMesh) Store() store.Store { return reportingStore{m.Mesh.Store()} }

// reportingStore tells of each write that NATS has taken.
type reportingStore struct{ store.Store }

func (s reportingStore) Put(ctx context.Context, key string, value []byte, revision uint64) (uint64, error) {
	next, err := s.Store.Put(ctx, key, value, revision)
	if err == nil {
		fmt.Println("wrote", key, next)
	}
	return next, err
}

const counters = 300

// runSaver takes a folder, and saves a world there as fast as it can. Each entity holds the number of the save.
func runSaver(ctx context.Context, args []string) error {
	folder, err := store.OpenFolder(args[0])
	if err != nil {
		return err
	}
	game := tickwire.NewGame("saver", tickwire.Config{TickRate: 128})
	counts := tickwire.Saved[Count](game)
	game.OnStart(func(w *tickwire.World) {
		for range counters {
			w.Spawn(counts.With(Count{}))
		}
	})
	server, err := host.Listen(game, host.Options{Addr: "127.0.0.1:0", Store: folder, NoWebTransport: true})
	if err != nil {
		return err
	}
	room, found := server.Room(game.Name()), map[int64]int{}
	if room == nil {
		return errors.New("the room is not there")
	}
	var n int64
	err = room.Do(func(w *tickwire.World) {
		for _, count := range counts.All(w) {
			n = count.N
			found[n]++
		}
	})
	if err != nil || found[n] != counters {
		return errors.Join(err, fmt.Errorf("the world is torn: %v", found))
	}
	fmt.Println("began", n)
	for {
		n++
		err := room.Do(func(w *tickwire.World) {
			for _, count := range counts.EditAll(w) {
				count.N = n
			}
		})
		if err := errors.Join(err, room.Save(ctx)); err != nil {
			return err
		}
		fmt.Println("saved", n)
	}
}
