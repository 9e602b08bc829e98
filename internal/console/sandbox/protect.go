package sandbox

import (
	"errors"

	lua "github.com/yuin/gopher-lua"
)

// maxThreads bounds how deep pcall nests, since each has a stack of its own.
const maxThreads = 20

// protect calls a function on a new thread, and returns its results or what it raised. An error
// in gopher-lua detaches closures from all the locals of its thread, even those that outlive it.
func (b *Box) protect(call []lua.LValue) (results []lua.LValue, raised lua.LValue) {
	if len(b.threads) == maxThreads {
		return nil, lua.LString("stack overflow")
	}
	thread, _ := b.State.NewThread()
	thread.SetContext(stepper{b.ctx.Done, b.ctx.Err, b.step})
	b.threads = append(b.threads, thread)
	defer func() {
		last := len(b.threads) - 1
		b.threads[last], b.threads = nil, b.threads[:last]
	}()
	err := thread.CallByParam(lua.P{Fn: call[0], NRet: lua.MultRet, Protect: true}, call[1:]...)
	if failure, ok := errors.AsType[*lua.ApiError](err); ok {
		return nil, failure.Object
	}
	return stackOf(thread), nil
}

func stackOf(l *lua.LState) []lua.LValue {
	values := make([]lua.LValue, l.GetTop())
	for i := range values {
		values[i] = l.Get(i + 1)
	}
	return values
}

func (b *Box) pcall(l *lua.LState) int {
	l.CheckAny(1)
	results, raised := b.protect(stackOf(l))
	return pushOutcome(l, results, raised)
}

func (b *Box) xpcall(l *lua.LState) int {
	handler := l.CheckFunction(2)
	results, raised := b.protect([]lua.LValue{l.Get(1)})
	if raised != nil {
		if results, raised = b.protect([]lua.LValue{handler, raised}); raised == nil {
			raised = append(results, lua.LNil)[0]
		}
	}
	return pushOutcome(l, results, raised)
}

func pushOutcome(l *lua.LState, results []lua.LValue, raised lua.LValue) int {
	if l.Push(lua.LBool(raised == nil)); raised != nil {
		results = []lua.LValue{raised}
	}
	for _, result := range results {
		l.Push(result)
	}
	return 1 + len(results)
}
