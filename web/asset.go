package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"mime"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/meta"
	"github.com/tickwire/tickwire/internal/ship"
)

const (
	// maxAsset is the largest file that is held in memory. Larger ones are streamed as they are.
	maxAsset = ship.MaxHeld
	// maxAssets bounds the bytes of all that are held.
	maxAssets = 128 << 20
	// Below minZipped bytes, gzip saves less than its headers cost.
	minZipped = 256
)

// asset is a file that is ready to send.
type asset struct {
	hash          string
	plain, zipped []byte // zipped may be nil
}

func newAsset(name string, plain []byte) *asset {
	a := &asset{hash: hashOf(plain), plain: plain}
	if len(plain) < minZipped || !compressible(contentType(name)) {
		return a
	}
	var zipped bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&zipped, gzip.BestCompression) // only the level could be wrong
	// A buffer does not fail.
	_, _ = zipper.Write(plain)
	if _ = zipper.Close(); zipped.Len() < len(plain) {
		a.zipped = zipped.Bytes()
	}
	return a
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

// contentTypes come before the system's, which may be missing or wrong.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".txt": "text/plain; charset=utf-8",
	".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8",
	".json": "application/json", ".map": "application/json", ".webmanifest": "application/manifest+json",
	".wasm": "application/wasm", ".svg": "image/svg+xml", ".woff2": "font/woff2",
	".gltf": "model/gltf+json", ".glb": "model/gltf-binary",
}

func contentType(name string) string {
	extension := strings.ToLower(path.Ext(name))
	if known := contentTypes[extension]; known != "" {
		return known
	}
	if known := mime.TypeByExtension(extension); known != "" {
		return known
	}
	return "application/octet-stream"
}

func compressible(contentType string) bool {
	class, _, _ := strings.Cut(contentType, "/")
	return class == "text" || class == "application" || class == "model" || contentType == "image/svg+xml"
}

// assetCache holds the static files that have been asked for.
type assetCache struct {
	// overlay has pages ask for it.
	overlay bool

	mu    sync.Mutex
	held  map[string]*heldAsset
	bytes int64
}

type heldAsset struct {
	stamp
	load func() (*asset, error)
}

func (c *assetCache) get(f files, name string, info fs.FileInfo) (*asset, error) {
	now := stampOf(info, time.Now())
	c.mu.Lock()
	held := c.held[name]
	if held == nil || !held.holds(now) {
		held = &heldAsset{now, sync.OnceValues(func() (*asset, error) {
			plain, err := fs.ReadFile(f.FS, name)
			if zipped := ship.Gzipped(f.FS, name); zipped != nil {
				return &asset{hashOf(plain), plain, zipped}, err
			}
			if c.overlay {
				plain = meta.Add(name, plain, "overlay", "on")
			}
			return newAsset(name, plain), err
		})}
		c.put(name, held)
	}
	c.mu.Unlock()
	a, err := held.load()
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.drop(name)
	}
	return a, err
}

// cost allows for a gzipped copy, and for the entry itself.
func (h *heldAsset) cost() int64 { return 2*h.size + 1024 }

func (c *assetCache) put(name string, held *heldAsset) {
	if c.drop(name); c.held == nil {
		c.held = map[string]*heldAsset{}
	}
	for other := range c.held {
		if c.bytes+held.cost() <= maxAssets {
			break
		}
		c.drop(other)
	}
	c.held[name], c.bytes = held, c.bytes+held.cost()
}

func (c *assetCache) drop(name string) {
	if held := c.held[name]; held != nil {
		c.bytes -= held.cost()
		delete(c.held, name)
	}
}
