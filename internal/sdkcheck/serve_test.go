package sdkcheck

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/geom"
	"github.com/tickwire/tickwire/host"
)

// serve starts a zoo, with routes under /test/ through which scripts steer it and learn the truth. It returns its URL.
func serve(t *testing.T, tickRate int) string {
	t.Helper()
	z := newZoo(tickwire.Config{TickRate: tickRate})
	z.OnProblem(func(err error) { t.Errorf("the game has a problem: %v", err) })
	routes := http.NewServeMux()
	server, err := host.Listen(z.Game, host.Options{Addr: "127.0.0.1:0", Handler: routes, Authenticate: authenticate})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if dropped := server.Stats().Dropped; dropped.Malformed > 0 {
			t.Errorf("the server dropped packets: %+v", dropped)
		}
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := server.Add(newRing(), host.Hosting{}); err != nil {
		t.Fatal(err)
	}

	for name, answer := range z.answers() {
		routes.HandleFunc("POST /test/"+name, func(response http.ResponseWriter, r *http.Request) {
			var result any
			argument, err := io.ReadAll(r.Body)
			if err = errors.Join(err, server.Do(func(w *tickwire.World) { result = answer(w, string(argument)) })); err != nil {
				http.Error(response, err.Error(), http.StatusInternalServerError)
				return
			}
			// A script whose answer is cut short asks again, or fails.
			_ = json.NewEncoder(response).Encode(plain(result))
		})
	}
	return server.URL()
}

// authenticate takes the token as the player's name.
func authenticate(r *http.Request) (string, error) {
	name, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		return "", errors.New("who are you?")
	}
	return name, nil
}

//nolint:unparam // the table has one type, and some entries have nothing to say
func (z *zoo) answers() map[string]func(w *tickwire.World, argument string) any {
	return map[string]func(w *tickwire.World, argument string) any{
		"churn": func(_ *tickwire.World, on string) any {
			z.churning = on == "on"
			return nil
		},
		"world": z.worldOf,
		"past": func(_ *tickwire.World, keys string) any {
			found := tickwire.Fields{}
			for key := range strings.SplitSeq(keys, ",") {
				found[key] = z.past[key]
			}
			return found
		},
		"forget": func(w *tickwire.World, _ string) any {
			clear(z.past)
			for _, e := range z.herd {
				z.note(w, e)
			}
			return nil
		},
		"drops": func(_ *tickwire.World, player string) any { return z.drops[player] },
		"connected": func(w *tickwire.World, player string) any {
			if p := w.Player(player); p != nil {
				return p.Connected()
			}
			return nil
		},
		// The despawn frees an index, so that the balls' order is not that of their spawning or of their generations.
		"balls": func(w *tickwire.World, _ string) any {
			w.Spawn(z.balls.With(Ball{Height: 5}), tickwire.PredictedByAll)
			w.Despawn(w.Spawn())
			w.Spawn(z.balls.With(Ball{Height: 2}), tickwire.PredictedByAll)
			return nil
		},
		"shove": func(w *tickwire.World, player string) any {
			z.ships.Edit(w, w.Player(player).Controlled()).Vel.Y = 5
			return nil
		},
	}
}

// worldOf gives all that is in a player's scope, with the fields that they may not see too.
func (z *zoo) worldOf(w *tickwire.World, player string) any {
	p := w.Player(player)
	entities := tickwire.Fields{}
	for e := range w.Entities() {
		if p.Sees(e) && e != z.pacer {
			owned := w.Owner(e) == p
			entities[e.String()] = tickwire.Fields{
				"kind": w.Kind(e), "parent": w.Parent(e), "owned": owned, "friendly": owned || w.Team(e) == p.Team(), "state": w.Inspect(e),
			}
		}
	}
	return tickwire.Fields{"entities": entities, "globals": w.InspectGlobals(), "weapons": w.InspectConstants("Weapon")}
}

// plain turns what Inspect gives into JSON that loses nothing. sdk/js/test/server/truth.ts reads it.
func plain(value any) any {
	switch v := value.(type) {
	case int64, uint64:
		if digits := fmt.Sprint(v); len(digits) > 15 {
			return map[string]string{"$int": digits}
		}
	case float32:
		return plain(float64(v))
	case geom.Angle:
		return plain(float64(v))
	case float64:
		return map[string]string{"$float": strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "Inf", "Infinity", 1)}
	case []byte:
		return map[string]string{"$bytes": hex.EncodeToString(v)}
	case tickwire.Entity:
		if v == (tickwire.Entity{}) {
			return ""
		}
		return v.String()
	case geom.Vec2:
		return plain(tickwire.Fields{"X": v.X, "Y": v.Y})
	case geom.Vec3:
		return plain(tickwire.Fields{"X": v.X, "Y": v.Y, "Z": v.Z})
	case geom.Quat:
		return plain(tickwire.Fields{"X": v.X, "Y": v.Y, "Z": v.Z, "W": v.W})
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item)
		}
		return items
	case map[any]any:
		entries := []any{}
		for key, item := range v {
			entries = append(entries, []any{plain(key), plain(item)})
		}
		return map[string]any{"$map": entries}
	case map[string]tickwire.Fields:
		return plainFields(v)
	case tickwire.Fields:
		return plainFields(v)
	}
	return value
}

func plainFields[T any](fields map[string]T) map[string]any {
	result := make(map[string]any, len(fields))
	for name, field := range fields {
		result[name] = plain(field)
	}
	return result
}
