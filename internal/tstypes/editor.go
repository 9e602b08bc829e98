package tstypes

import (
	"io/fs"
	"strings"

	"github.com/tickwire/tickwire/internal/schema"
	"github.com/tickwire/tickwire/internal/sdkhook"
	_ "github.com/tickwire/tickwire/sdk/js" // sets sdkhook.Source
)

// FileName is that of a game's types, beside its pages.
const FileName = "game.d.ts"

// EditorFiles returns, by their paths, what an editor needs beside a game's pages
// to check them with nothing installed: the types, and a copy of the client.
func EditorFiles(s *schema.Schema) map[string][]byte {
	files := map[string][]byte{FileName: []byte(Print(s)), ".tickwire/.gitignore": []byte("*\n")}
	// What is embedded can always be read.
	_ = fs.WalkDir(sdkhook.Source, "src", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[".tickwire"+strings.TrimPrefix(name, "src")], err = sdkhook.Source.ReadFile(name)
		}
		return err
	})
	return files
}
