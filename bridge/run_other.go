//go:build !js

package bridge

import "github.com/tickwire/tickwire"

func run(*tickwire.Game, []func(*tickwire.Client)) {
	panic("bridge.Run is the main of a browser's client; build it with GOOS=js GOARCH=wasm, as package web does")
}
