// Package scene reads and writes scene files: a world's entities, with their
// kinds, names, fields and references, in YAML or JSON. docs/scenes.md has the format.
//
// Scenes are a server's business. In a browser's build this package does nothing,
// and links no parser.
package scene
