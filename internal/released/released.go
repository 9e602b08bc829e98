// Package released holds what the command in a release archive has and other builds lack:
// the sample games' wasm, which they compile as they start.
package released

import (
	"io/fs"

	"github.com/tickwire/tickwire/internal/ship"
)

var archive string

// Embed is called, before main runs, by a file that package release adds to the command.
func Embed(wasmArchive string) { archive = wasmArchive }

// Is reports whether this program is from a release archive.
func Is() bool { return archive != "" }

// Wasm returns each game's wasm file, and the wasm_exec.js beside it.
func Wasm() (fs.FS, error) { return ship.Open(archive) }
