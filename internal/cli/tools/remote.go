package tools

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/cli"
)

const maxAnswer, answerTime = 16 << 20, 30 * time.Second

// remote is a console session in a room of a server. All text that it returns is printable.
type remote struct{ base, token, room, session string }

type answer struct{ Output, Error string }

func connect(ctx context.Context, addr, room string) (*remote, error) {
	r := &remote{base: strings.TrimSuffix(addr, "/"), token: strings.TrimSpace(os.Getenv(cli.AdminTokenVariable)), room: room, session: rand.Text()}
	if r.token == "" {
		return nil, fmt.Errorf("set %s to the admin token, which the server prints at its start", cli.AdminTokenVariable)
	}
	if !strings.Contains(addr, "://") {
		r.base = "http://" + addr
	}
	var list struct {
		Rooms []struct {
			ID, Game      string
			Local, Replay bool
		}
	}
	if err := r.call(ctx, http.MethodGet, "", nil, &list); err != nil {
		return nil, err
	}
	var ids, standing []string
	for _, listed := range list.Rooms {
		if listed.Local && !listed.Replay {
			if ids = append(ids, listed.ID); listed.ID == listed.Game {
				standing = append(standing, listed.ID)
			}
		}
	}
	choices := fmt.Sprintf("%.400s", printable(strings.Join(ids, ", ")))
	switch {
	case len(ids) == 0:
		return nil, errors.New("the server has no room open")
	case slices.Contains(ids, room):
	case room != "":
		return nil, fmt.Errorf("the server has no room %q; it has %s", room, choices)
	case len(ids) == 1:
		r.room = ids[0]
	case len(standing) == 1:
		r.room = standing[0]
	default:
		return nil, fmt.Errorf("choose a room with --room: %s", choices)
	}
	return r, nil
}

func (r *remote) run(ctx context.Context, code string) (answer, error) {
	var got answer
	body, err := json.Marshal(map[string]string{"session": r.session, "code": code})
	if err == nil {
		err = r.call(ctx, http.MethodPost, "/"+url.PathEscape(r.room)+"/console", body, &got)
	}
	return answer{printable(got.Output), printable(got.Error)}, err
}

func (r *remote) call(ctx context.Context, method, path string, body []byte, into any) error {
	request, err := http.NewRequestWithContext(ctx, method, r.base+"/inspect/api/rooms"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+r.token)
	request.Header.Set("Content-Type", "application/json")
	// The token goes only where the user said.
	client := http.Client{Timeout: answerTime, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("cannot reach %s: %s", r.base, printable(errors.Unwrap(err).Error())))
	}
	defer func() { _ = response.Body.Close() }()
	decoder := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	var refusal answer
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%s is not the admin token of %s", cli.AdminTokenVariable, r.base)
	case status == http.StatusOK && decoder.Decode(into) == nil:
		return nil
	case status != http.StatusOK && decoder.Decode(&refusal) == nil && refusal.Error != "":
		return fmt.Errorf("the server refused: %.400s", printable(refusal.Error))
	default:
		return fmt.Errorf("%s has no inspector (status %d); start the server with --inspect", r.base, status)
	}
}
