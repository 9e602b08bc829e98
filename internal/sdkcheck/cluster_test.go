package sdkcheck

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/mesh"
	"github.com/tickwire/tickwire/internal/mesh/meshtest"
)

func TestAgainstCluster(t *testing.T) {
	eachScript(t, "test/cluster", func(t *testing.T, script string) {
		t.Log(run(t, patience, script, serveCluster(t)...))
	})
}

// serveCluster starts two nodes of the ring, near and far.
// It returns the URL of the routes that steer them, and then theirs.
func serveCluster(t *testing.T) []string {
	t.Helper()
	network, ring := meshtest.New(), newRing()
	listen := func(node *meshtest.Node) *host.Server {
		server, err := host.Listen(ring, host.Options{
			Addr: "127.0.0.1:0", Cluster: mesh.Wrap[host.Cluster](node), Logger: slog.New(slog.DiscardHandler),
			Hosting: host.Hosting{Created: &host.RoomOptions{Capacity: 8, Spectators: 2}},
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Close() }) // a node that was cut off cannot save
		return server
	}
	doomed := network.Node()
	near, far := listen(network.Node()), listen(doomed)

	routes := http.NewServeMux()
	for name, act := range map[string]func(argument string) error{
		"open-near": func(id string) error {
			_, err := near.Open(t.Context(), host.RoomOptions{ID: id, Idle: patience})
			return err
		},
		"open-far": func(id string) error {
			_, err := far.Open(t.Context(), host.RoomOptions{ID: id, Idle: patience})
			return err
		},
		// On a loaded machine the player may be resuming, so the script asks until they have gone.
		"move": func(player string) error {
			return far.Room("old").Do(func(w *tickwire.World) {
				if p := w.Player(player); p != nil {
					p.Move("young", func(_ *tickwire.Tick, err error) { t.Log(err) })
				}
			})
		},
		"save": func(id string) error { return far.Room(id).Save(t.Context()) },
		"kill": func(string) error { //nolint:unparam // the table has one type
			doomed.Cut()
			_ = far.Close()
			return nil
		},
	} {
		routes.HandleFunc("POST /test/"+name, func(w http.ResponseWriter, r *http.Request) {
			argument, err := io.ReadAll(r.Body)
			if err = errors.Join(err, act(string(argument))); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			_, _ = io.WriteString(w, "null")
		})
	}
	control := httptest.NewServer(routes)
	t.Cleanup(control.Close)
	return []string{control.URL, near.URL(), far.URL()}
}
