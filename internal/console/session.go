// Package console runs Lua against a room's world, for the inspector and `tickwire console`.
//
// A script runs on its caller's goroutine, never the tick's. It borrows the world for a
// few milliseconds at a time, so a short one falls between two ticks and a long one stalls none.
package console

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/console/sandbox"
)

const (
	maxOutput = 64 << 10
	// maxSpawns bounds how far one run can grow the world, by whatever means.
	maxSpawns = 10_000
)

var errClosed = errors.New("the console session is closed")

// Session keeps Lua's globals between runs. Its methods may be called from any goroutine.
type Session struct {
	do           func(func(w *tickwire.World)) error
	limit, slice time.Duration
	open         context.Context
	close        context.CancelFunc

	// running guards the rest.
	running sync.Mutex
	box     *sandbox.Box
	loan    *loan
	output  strings.Builder
	spawns  int
}

// New returns a session that reaches its world through do, which is a room's Do.
func New(do func(func(w *tickwire.World)) error) *Session {
	s := &Session{do: do, limit: 5 * time.Second, slice: 4 * time.Millisecond}
	s.open, s.close = context.WithCancel(context.Background())
	return s
}

// Run returns what code printed, with the value of an expression, even if it then failed.
// What it changed before an error stays changed.
func (s *Session) Run(ctx context.Context, code string) (output string, err error) {
	if s.open.Err() != nil {
		return "", errClosed
	}
	if !s.running.TryLock() {
		return "", errors.New("the session is still running another script")
	}
	defer s.running.Unlock()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(s.open, func() { stop(errClosed) })()
	if s.box == nil {
		s.box = sandbox.New()
		s.openGlobals()
	}
	s.spawns = 0
	err = s.box.Run(ctx, code, s.limit, s.printResults)
	s.giveBack()
	if heavy := s.box.Overweight(); heavy != nil {
		s.box, err = nil, errors.Join(err, heavy)
	}
	if output = s.output.String(); len(output) > maxOutput {
		output = output[:maxOutput] + fmt.Sprintf("\n… the output is cut at %d KiB\n", maxOutput>>10)
	}
	s.output.Reset()
	return strings.ToValidUTF8(output, "\uFFFD"), err
}

// Close stops a script that is running, and refuses more.
func (s *Session) Close() { s.close() }

func (s *Session) println(line string) {
	if s.output.Len() <= maxOutput {
		s.output.WriteString(line + "\n")
	}
}

func (s *Session) print(l *lua.LState) int {
	return s.printArguments(l, s.text)
}

// printResults is print, but for entities, which it shows in full.
func (s *Session) printResults(l *lua.LState) int {
	if l.GetTop() == 0 {
		return 0
	} else if l.Get(1).Type() == lua.LTFunction && l.Get(1) == l.G.Global.RawGetString("help") {
		return s.help(l) // its brackets were left out
	}
	return s.printArguments(l, func(l *lua.LState, v lua.LValue) string {
		if r, ok := v.(ref); ok && r.whole() {
			return s.showWhole(l, r)
		}
		return s.text(l, v)
	})
}

func (s *Session) printArguments(l *lua.LState, show func(*lua.LState, lua.LValue) string) int {
	var parts []string
	for i, size := 1, s.output.Len(); i <= l.GetTop() && size <= maxOutput; i++ {
		parts = append(parts, show(l, l.Get(i)))
		size += len(parts[i-1]) + 1
	}
	s.println(strings.Join(parts, "\t"))
	return 0
}
