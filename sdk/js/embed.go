// Package js carries the source of the TypeScript client, for package web to bundle. It has no Go API.
package js

import (
	"embed"

	"github.com/tickwire/tickwire/internal/sdkhook"
)

//go:embed src
var source embed.FS

func init() { sdkhook.Source = source }
