// Package js carries the source of the TypeScript client, for package web to bundle.
package js

import "embed"

// Source has the directory src, whose layout may change in any version.
//
//go:embed src
var Source embed.FS
