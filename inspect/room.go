package inspect

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/host"
	"github.com/tickwire/tickwire/internal/edit"
)

const maxListedRooms = 2000

var errReadOnly = errors.New("a replay cannot be changed")

// room is a world that someone has looked at. It is live, or else a playback.
type room struct {
	id       string
	game     *tickwire.Game
	declared *edit.Catalog
	live     *host.Room
	playback *playback
	index    index
	recorder recorder
}

// world is a room's, while it is ours.
type world struct {
	*tickwire.World
	editor edit.Editor
}

func newRoom(id string, game *tickwire.Game) (*room, error) {
	declared, err := edit.CatalogOf(game)
	return &room{id: id, game: game, declared: declared}, err
}

// look runs a function that changes nothing, between two ticks.
func (r *room) look(run func(w world) error) error {
	if r.live == nil {
		return visit(r.playback.look, run)
	}
	return visit(r.live.Look, run)
}

// change is look for one that may.
func (r *room) change(run func(w world) error) error {
	if r.live == nil {
		return errReadOnly
	}
	defer r.index.outdate()
	return visit(r.live.Do, run)
}

// visit keeps a panic, as from a game's method, from crashing the room.
func visit(enter func(func(*tickwire.World)) error, run func(w world) error) (err error) {
	closed := enter(func(w *tickwire.World) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %.1000v", cause)
			}
		}()
		err = run(world{w, edit.Of(w)})
	})
	if closed != nil {
		return closed
	}
	return err
}

func (i *Inspector) room(id string) (*room, error) {
	live := i.server.Room(id)
	i.mu.Lock()
	defer i.mu.Unlock()
	if at := slices.IndexFunc(i.replays, func(r *room) bool { return r.id == id }); at >= 0 {
		return i.replays[at], nil
	}
	if live == nil {
		return nil, missing(fmt.Sprintf("there is no room %.128q on this node", id))
	}
	if i.live[live] == nil {
		r, err := newRoom(id, live.Game())
		if err != nil {
			return nil, err
		}
		r.live, i.live[live] = live, r
	}
	return i.live[live], nil
}

func (i *Inspector) opened() []*room {
	i.mu.Lock()
	defer i.mu.Unlock()
	return append(slices.Collect(maps.Values(i.live)), i.replays...)
}

func (i *Inspector) forgetIfEnded(r *room) {
	if r.live == nil {
		return
	}
	select {
	case <-r.live.Done():
		_, _ = r.stopRecording() // it has ended with the room, but may still be writing
		i.mu.Lock()
		defer i.mu.Unlock()
		delete(i.live, r.live)
	default:
	}
}

type listedRoom struct {
	host.RoomInfo
	Local  bool `json:"local"`
	Replay bool `json:"replay"`
}

func (i *Inspector) listRooms(*http.Request) (any, error) {
	var local, others []listedRoom
	node := ""
	for _, r := range i.opened() {
		if r.live == nil {
			local = append(local, listedRoom{host.RoomInfo{ID: r.id, Game: r.game.Name()}, true, true})
		}
	}
	for _, info := range i.server.Rooms() {
		if i.server.Room(info.ID) != nil {
			local, node = append(local, listedRoom{RoomInfo: info, Local: true}), info.Node
		} else {
			others = append(others, listedRoom{RoomInfo: info})
		}
	}
	rooms := append(append([]listedRoom{}, local...), others...)
	return object{
		"node": node, "rooms": rooms[:min(len(rooms), maxListedRooms)],
		"canSave": i.options.Scenes != "", "canRecord": i.options.Replays != "",
	}, nil
}
