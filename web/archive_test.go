package web

import (
	"archive/zip"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/ship"
)

func TestAnArchivesCompressionIsPassedOn(t *testing.T) {
	const wasm = "\x00asm" // too short for the site to compress
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	check(t, w.AddFS(texts{"game.wasm": wasm}.inMemory()))
	check(t, w.Close())
	response := open(t, Options{Files: must(ship.Open(archive.String()))}).get("/game.wasm", "Accept-Encoding", "gzip")
	unzipper, err := gzip.NewReader(response.Body)
	check(t, err)
	if plain := string(must(io.ReadAll(unzipper))); plain != wasm {
		t.Errorf("unzipped, it is %q", plain)
	}
}
