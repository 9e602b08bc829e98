// Package bridge joins rules in Go to drawing in TypeScript. The game's Go client
// runs in the page as wasm, predicting with the server's own step function, and
// "tickwire/wasm" shows it to TypeScript through the types that package web prints.
//
// The whole of such a client is a main, built for js/wasm, that calls [Run].
package bridge

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/driver"
	"github.com/tickwire/tickwire/internal/schema"
)

// Export lets the page call a Go function by name, for logic that it should not
// write a second time. Declare it with the rest of the game, so that its types are printed too.
//
// A and R are structs that could be a component's, or struct{}. Their values are not
// quantised or cut short. The page gets the result at once, or the error as an exception.
// Like the game's hooks, the function must not wait, or the page hangs.
func Export[A, R any](game *tickwire.Game, name string, call func(c *tickwire.Client, args A) (R, error)) {
	if call == nil {
		game.AddError(errors.New("an exported function is nil"))
	}
	run := func(client any, set func(args unsafe.Pointer) error) (unsafe.Pointer, error) {
		var args A
		if err := set(unsafe.Pointer(&args)); err != nil {
			return nil, err
		}
		result, err := call(client.(*tickwire.Client), args)
		return unsafe.Pointer(&result), err
	}
	driver.DeclareCall(game, schema.Call{Name: name, Run: run}, reflect.TypeFor[A](), reflect.TypeFor[R]())
}

// Run joins the game as the page's connect asks, and serves that page for good. It
// calls each setup with the client before the first Poll, for hooks of its own.
// It panics anywhere but in a browser, or in Node, under "tickwire/wasm".
func Run(game *tickwire.Game, setup ...func(c *tickwire.Client)) { run(game, setup) }
