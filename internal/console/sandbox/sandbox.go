// Package sandbox runs Lua that can reach only what it is given, within limits of time, stack and memory.
//
// gopher-lua can be stopped only between instructions, and does not count what it allocates.
// So no instruction or library function here may run long or make much, and what a script can
// reach is weighed whenever the process has allocated enough for that to have grown.
package sandbox

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// The limits, in bytes where they are sizes.
const (
	MaxCode   = 64 << 10
	maxText   = 256 << 10
	maxMemory = 64 << 20
	maxKept   = 16 << 20
	maxIndex  = 1 << 19
	maxCalls  = 200
	maxValues = 1 << 16

	// The process's allocations are read after this many instructions, or bytes that are known of.
	stepsPerLook = 256
	bytesPerLook = 1 << 20
	// bytesPerWeighing is also how far a script can overshoot.
	bytesPerWeighing = 16 << 20
)

var errMemory = fmt.Errorf("the script was stopped for using over %d MiB of memory", maxMemory>>20)

// Box keeps globals between runs. It is not safe for concurrent use.
type Box struct {
	// State is for adding globals. Scripts run on threads of it, which leave no stack behind.
	State *lua.LState

	// threads has the script's, and one for each pcall that is under way.
	threads       []*lua.LState
	ctx           context.Context
	stop          context.CancelCauseFunc
	steps, unseen int
	allocated     [1]metrics.Sample
	weighedAt     uint64
}

// New returns a box with the safe part of Lua's library, but for print.
func New() *Box {
	b := &Box{State: lua.NewState(lua.Options{
		SkipOpenLibs: true, CallStackSize: maxCalls, RegistrySize: 256, RegistryMaxSize: maxValues, RegistryGrowStep: 2048,
	})}
	b.allocated[0].Name = "/gc/heap/allocs:bytes"
	b.openLibrary()
	return b
}

// Run runs code, which may be an expression, and then finish, whose arguments are the code's results.
func (b *Box) Run(ctx context.Context, code string, limit time.Duration, finish lua.LGFunction) error {
	proto, err := compile(code)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the script was stopped after %v", limit))
	defer cancel()
	b.ctx, b.stop = context.WithCancelCause(ctx)
	defer b.stop(nil)
	b.weighedAt = b.allocations()

	_, raised := b.protect([]lua.LValue{b.State.NewFunction(func(l *lua.LState) int {
		l.Push(l.NewFunction(finish))
		l.Push(l.NewFunctionFromProto(proto))
		l.Push(l.NewFunction(b.passText))
		l.Push(l.NewFunction(b.passKey))
		l.Call(2, lua.MultRet)
		l.Call(l.GetTop()-1, 0)
		return 0
	})})
	switch {
	case b.ctx.Err() != nil:
		return context.Cause(b.ctx)
	case raised != nil:
		return fmt.Errorf("%.2000s", raised.String())
	}
	return nil
}

// Overweight returns an error if the globals hold too much to be kept between runs.
func (b *Box) Overweight() error {
	if weigh(b.State, maxKept) > maxKept {
		return fmt.Errorf("the session's variables held over %d MiB, and have been forgotten", maxKept>>20)
	}
	return nil
}

// Context ends when the running script is to stop.
func (b *Box) Context() context.Context { return b.ctx }

// Stop ends the running script in a way that pcall cannot catch. It does not return.
func (b *Box) Stop(why error) {
	b.stop(why)
	b.threads[len(b.threads)-1].RaiseError("%v", why)
}

// Step is for loops in Go. It does not return if the script is to stop.
func (b *Box) Step() {
	if b.step(); b.ctx.Err() != nil {
		b.Stop(context.Cause(b.ctx))
	}
}

func (b *Box) step() {
	if b.steps++; b.steps%stepsPerLook == 0 {
		b.look()
	}
}

// Charge tells of bytes that may have been allocated at once.
func (b *Box) Charge(bytes int) {
	if b.unseen += bytes; b.unseen >= bytesPerLook {
		b.look()
	}
}

func (b *Box) look() {
	if b.unseen = 0; b.allocations()-b.weighedAt < bytesPerWeighing {
		return
	}
	if weigh(b.threads, maxMemory) > maxMemory {
		b.stop(errMemory)
	}
	b.weighedAt = b.allocations()
}

func (b *Box) allocations() uint64 {
	metrics.Read(b.allocated[:])
	return b.allocated[0].Value.Uint64()
}

// stepper is a hook: the interpreter asks its context for Done before each instruction.
// It has only functions, which weigh does not follow.
type stepper struct {
	done func() <-chan struct{}
	err  func() error
	step func()
}

func (s stepper) Done() <-chan struct{}     { s.step(); return s.done() }
func (s stepper) Err() error                { return s.err() }
func (stepper) Deadline() (time.Time, bool) { return time.Time{}, false }
func (stepper) Value(any) any               { return nil }

func (b *Box) checkText(l *lua.LState, size int) {
	if size > maxText {
		l.RaiseError("a string may have at most %d KiB", maxText>>10)
	}
}

func (b *Box) passText(l *lua.LState) int {
	if text, ok := l.Get(1).(lua.LString); ok {
		b.checkText(l, len(text))
		b.Charge(len(text))
	}
	return 1
}

// checkKey is needed because a table fills the gap up to a whole number that it is given as a key.
func (b *Box) checkKey(l *lua.LState, key lua.LValue) {
	if n, ok := key.(lua.LNumber); ok && n > 0 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n)) {
		if n > maxIndex {
			l.RaiseError("a list may have at most %d places; make the key %v a string", maxIndex, n)
		}
		b.Charge(int(n) * valueSize)
	}
}

func (b *Box) passKey(l *lua.LState) int {
	b.checkKey(l, l.Get(1))
	return 1
}
