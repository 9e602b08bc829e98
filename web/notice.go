package web

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

// status is how a build stands, as notice.ts shows it.
type status struct {
	State  state  `json:"state"`
	Title  string `json:"title,omitempty"`
	Detail string `json:"detail,omitempty"`
}

type state string

const (
	ready    state = "ready"
	stale    state = "stale"
	building state = "building"
	failed   state = "failed"
)

var gravity = map[state]int{stale: 1, building: 2, failed: 3}

func statusOf(err error) status {
	if err == nil {
		return status{State: ready}
	}
	title, detail, _ := strings.Cut(err.Error(), "\n")
	return status{failed, strings.TrimSuffix(title, ":"), detail}
}

func gravest(programs []*program) status {
	worst := status{State: ready}
	for _, p := range programs {
		if s := p.status(); gravity[s.State] > gravity[worst.State] {
			worst = s
		}
	}
	return worst
}

//go:embed notice.ts
var noticeSource string

var noticeScript = sync.OnceValue(func() *asset {
	return newAsset("notice.js", api.Transform(noticeSource, api.TransformOptions{Loader: api.LoaderTS, Target: target}).Code)
})

// serveNotice answers the two queries that a built script has, and reports whether this was one.
func serveNotice(w download, r *http.Request, current func() status) bool {
	switch r.URL.RawQuery {
	case "tickwire-notice":
		w.send(r, "notice.js", noticeScript())
	case "tickwire-status":
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(current()) // the page has gone
	default:
		return false
	}
	return true
}

// noticeCall is a statement for the script of a name, be it a module or not, that has a page show its status.
func noticeCall(name string, broken bool) []byte {
	module := jsString("./" + url.PathEscape(path.Base(name)) + "?tickwire-notice")
	return fmt.Appendf(nil, "\nif (globalThis.document) import(%s).then((notice) => notice.watch(%t));\n", module, broken)
}

// brokenScript stands in for one that could not be built. A browser would not run it if it came with an error's status.
func brokenScript(name string, err error) []byte {
	return fmt.Appendf(noticeCall(name, true), "throw new Error(%s);\n", jsString(err.Error()))
}

func jsString(text string) []byte {
	quoted, _ := json.Marshal(text) // any string will do
	return quoted
}
